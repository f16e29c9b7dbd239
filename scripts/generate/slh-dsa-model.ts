// SLH-DSA (FIPS 205), one hash at a time over node:crypto, for any parameters. Libraries have only the standard's
// twelve sets, and the self-test needs the answers for smaller ones. It is slow, and not for secrets.
import { createHash, createHmac } from 'node:crypto';
import { range } from './ring.ts';

/** Table 2. `height` is h′. */
export type Parameters = Record<'n' | 'd' | 'height' | 'a' | 'k' | 'm', number> & { sha2: boolean };

const Type = { wotsHash: 0, wotsKey: 1, tree: 2, forsTree: 3, forsRoots: 4, wotsPrf: 5, forsPrf: 6 };

const toBytes = (x: number | bigint, size: number) => Buffer.from(x.toString(16).padStart(2 * size, '0'), 'hex');
const toInt = (bytes: Buffer) => BigInt(`0x${bytes.toString('hex')}`);

function hash(name: string, parts: Uint8Array[], outputLength?: number): Buffer {
  return createHash(name, { outputLength }).update(Buffer.concat(parts)).digest();
}

/** The keys of a seed, and the signature that they give to M′. */
export function keysAndSignature(p: Parameters, seed: Buffer, message: Buffer, optRand: Buffer) {
  const { n, d, height, a, k, m, sha2 } = p;
  const [secretSeed, prfKey, publicSeed] = range(3).map((i) => seed.subarray(i * n, (i + 1) * n));
  const wide = n > 16 ? 'sha512' : 'sha256';

  /** The hashes of one XMSS tree, and of the FORS keys below it. */
  function within(layer: number, tree: bigint) {
    function tweak(type: number, words: number[], nodes: Buffer[]): Buffer {
      const tail = words.map((word) => toBytes(word, 4));
      const address = [
        toBytes(layer, sha2 ? 1 : 4),
        toBytes(tree, sha2 ? 8 : 12),
        toBytes(type, sha2 ? 1 : 4),
        ...tail,
      ];
      if (!sha2) return hash('shake256', [publicSeed, ...address, ...nodes], n);
      const name = nodes.length > 1 ? wide : 'sha256';
      const padding = Buffer.alloc((name === 'sha256' ? 64 : 128) - n);
      return hash(name, [publicSeed, padding, ...address, ...nodes]).subarray(0, n);
    }
    const chain = (pair: number, i: number, steps: number) =>
      range(steps).reduce(
        (value, step) => tweak(Type.wotsHash, [pair, i, step], [value]),
        tweak(Type.wotsPrf, [pair, i, 0], [secretSeed]),
      );
    const xmssLeaf = (pair: number) =>
      tweak(
        Type.wotsKey,
        [pair, 0, 0],
        range(2 * n + 3).map((i) => chain(pair, i, 15)),
      );
    /** The root over 2^levels leaves that include `index`, and the authentication path of that one. */
    function merkle(type: number, pair: number, levels: number, index: number, leaf: (i: number) => Buffer) {
      const path: Buffer[] = [];
      function node(z: number, i: number): Buffer {
        const value = z === 0 ? leaf(i) : tweak(type, [pair, z, i], [node(z - 1, 2 * i), node(z - 1, 2 * i + 1)]);
        if (i === ((index >> z) ^ 1)) path[z] = value;
        return value;
      }
      return { root: node(levels, index >> levels), path };
    }
    return { tweak, chain, merkle, xmss: (index: number) => merkle(Type.tree, 0, height, index, xmssLeaf) };
  }

  const publicKey = Buffer.concat([publicSeed, within(d - 1, 0n).xmss(0).root]);
  const r = sha2
    ? createHmac(wide, prfKey).update(optRand).update(message).digest().subarray(0, n)
    : hash('shake256', [prfKey, optRand, message], n);
  const mask = (counter: number) =>
    hash(wide, [r, publicSeed, hash(wide, [r, publicKey, message]), toBytes(counter, 4)]);
  const digest = sha2 ? Buffer.concat([mask(0), mask(1)]) : hash('shake256', [r, publicKey, message], m);

  let offset = 0;
  const take = (bits: number) => {
    const start = offset;
    offset += Math.ceil(bits / 8);
    return toInt(digest.subarray(start, offset));
  };
  const indices = take(k * a) >> BigInt(-(k * a) & 7);
  let tree = BigInt.asUintN(height * (d - 1), take(height * (d - 1)));
  let pair = Number(BigInt.asUintN(height, take(height)));

  const signature = [r];
  const { tweak, merkle } = within(0, tree);
  const forsSecret = (i: number) => tweak(Type.forsPrf, [pair, 0, i], [secretSeed]);
  const forsRoots = range(k).map((i) => {
    const index = (i << a) + Number(BigInt.asUintN(a, indices >> BigInt((k - 1 - i) * a)));
    const { root, path } = merkle(Type.forsTree, pair, a, index, (j) =>
      tweak(Type.forsTree, [pair, 0, j], [forsSecret(j)]),
    );
    signature.push(forsSecret(index), ...path);
    return root;
  });
  let node = tweak(Type.forsRoots, [pair, 0, 0], forsRoots);
  for (const layer of range(d)) {
    const { chain, xmss } = within(layer, tree);
    const digits = [...node].flatMap((byte) => [byte >> 4, byte & 15]);
    const checksum = digits.reduce((sum, digit) => sum + 15 - digit, 0);
    const { root, path } = xmss(pair);
    digits.push(checksum >> 8, (checksum >> 4) & 15, checksum & 15);
    signature.push(...digits.map((digit, i) => chain(pair, i, digit)), ...path);
    [node, pair, tree] = [root, Number(BigInt.asUintN(height, tree)), tree >> BigInt(height)];
  }
  return { publicKey, secretKey: Buffer.concat([secretSeed, prfKey, publicKey]), signature: Buffer.concat(signature) };
}
