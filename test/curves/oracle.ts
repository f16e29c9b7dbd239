// The curves from node:crypto, and seeded bytes to try them on.
import { createECDH, createHash, createPrivateKey, createPublicKey, diffieHellman } from 'node:crypto';
import type { NistCurve } from './nist-points.ts';
import { encode } from './x25519-points.ts';

export const BASE_POINT = encode(9n);

export const seeded = (label: string, length = 32) =>
  new Uint8Array(createHash('shake256', { outputLength: length }).update(label).digest());

/** Throws where the result is all zeros. */
function derive(scalar: Uint8Array, point: Uint8Array) {
  const der = (prefix: string, key: Uint8Array) => Buffer.concat([Buffer.from(prefix, 'hex'), key]);
  const privateKey = createPrivateKey({
    key: der('302e020100300506032b656e04220420', scalar),
    format: 'der',
    type: 'pkcs8',
  });
  const publicKey = createPublicKey({ key: der('302a300506032b656e032100', point), format: 'der', type: 'spki' });
  return new Uint8Array(diffieHellman({ privateKey, publicKey }));
}

const known = new Map<string, Uint8Array>();

/** Each back end asks the same questions, and Node 20 takes a millisecond or more over each. */
function remembered(parts: Uint8Array[], answer: () => Uint8Array) {
  const question = Buffer.concat(parts).toString('hex');
  if (!known.has(question)) known.set(question, answer());
  return known.get(question);
}

export const x25519 = (scalar: Uint8Array, point = BASE_POINT) =>
  remembered([scalar, point], () => derive(scalar, point));

/** The shared x coordinate, or with no point the whole public key. */
export const ecdh = ({ alias }: NistCurve, scalar: Uint8Array, point?: Uint8Array) =>
  remembered(point ? [scalar, point] : [scalar], () => {
    const party = createECDH(alias);
    party.setPrivateKey(scalar);
    return new Uint8Array(point ? party.computeSecret(point) : party.getPublicKey());
  });

export const range = (length: number) => Array.from({ length }, (_, i) => i);
export const bigEndian = (bytes: Uint8Array) => BigInt(`0x${Buffer.from(bytes).toString('hex')}`);

/** The smallest and the largest, where sums meet equal and opposite points, then runs of ones and of zeros. */
export function edgeScalars({ order, bytes, number }: NistCurve) {
  const small = range(66).map((i) => BigInt(i + 1));
  const powers = range(bytes).map((i) => 2n ** BigInt(8 * i + 7 - (i % 5)));
  const values = [...small, ...powers, ...powers.map((power) => power - 1n), order / 2n, order / 3n];
  return values.flatMap((value) => [number(value), number(order - value)]);
}
