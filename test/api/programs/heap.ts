// One process uses short secrets and wipes them as a careful caller would. Another searches its memory after each use,
// and prints the uses that left a copy.
import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, readSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { encrypt } from '../../../lib/age.ts';
import { ml_dsa44_ed25519 } from '../../../lib/composite.ts';
import { seal } from '../../../lib/hpke.ts';
import { ml_dsa44, ml_kem768, ml_kem768_x25519, slh_dsa_sha2_128f } from '../../../lib/index.ts';
import { concatBytes, copyBytes, equalBytes } from '../../../lib/noble-utils.ts';
import { subtle } from '../../../lib/webcrypto.ts';

const MASK = 0x5a;
/** A collection during a use moves its secret too, but does not come each time. */
const TRIES = 3;

/** Gives `use` a secret in an ordinary array, which lies in the heap. */
const lending = (length, use) => async () => {
  const secret = new Uint8Array(length).map(() => 1 + 255 * Math.random());
  await use(secret);
  return secret;
};

async function seedOf(pending) {
  const key = await pending;
  const seed = key.exportSeed();
  key.destroy();
  return seed;
}

function wipe({ secretKey, seed }) {
  secretKey.fill(0);
  seed.fill(0);
}

const DER_START = ml_dsa44.generateKey().export('der').slice(0, -32);
const message = new Uint8Array(1);
const hybrid = ml_kem768_x25519.keygen();
const { cipherText } = ml_kem768_x25519.encapsulate(hybrid.publicKey);
const kept = ml_kem768_x25519.generateKey();
const web = await subtle.generateKey('ML-KEM-768', false, ['encapsulateBits', 'encapsulateKey', 'decapsulateBits']);

/** After these, a CryptoKey holds one copy. */
const HELD = ['exportKey', 'encapsulateKey'];

/** Each gives the secret to be wiped and sought. */
const USES = {
  'a planted view': lending(32, (secret) => secret.subarray(1)),
  'a raw hybrid key': lending(32, (key) => ml_kem768_x25519.decapsulate(cipherText, key).fill(0)),
  'a raw hybrid key in a batch': lending(32, (key) => ml_kem768_x25519.decapsulateBatchAsync([cipherText], key)),
  'an imported hybrid key': lending(32, (key) => ml_kem768_x25519.importSecretKey(key).destroy()),
  'a raw SLH-DSA key'() {
    const { secretKey, seed } = slh_dsa_sha2_128f.keygen();
    seed.fill(0);
    slh_dsa_sha2_128f.sign(message, secretKey, { extraEntropy: false });
    return secretKey;
  },
  'a shared secret': () => ml_kem768.encapsulate(ml_kem768.keygen().publicKey).sharedSecret,
  encapsulateBits: async () => new Uint8Array((await subtle.encapsulateBits('ML-KEM-768', web.publicKey)).sharedKey),
  decapsulateBits: async () =>
    new Uint8Array(
      await subtle.decapsulateBits('ML-KEM-768', web.privateKey, new Uint8Array(1088).fill(256 * Math.random())),
    ),
  "hpke's shared secret": () => kept.decapsulate(seal(kept.publicKey, message).slice(0, cipherText.length)),
  'entropy for a long SLH-DSA message': lending(16, (extraEntropy) =>
    slh_dsa_sha2_128f.generateKey().sign(new Uint8Array(600_000), { extraEntropy }),
  ),
  async exportKey() {
    const { privateKey } = await subtle.generateKey('ML-DSA-44', true, ['sign']);
    return new Uint8Array(await subtle.exportKey('raw-seed', privateKey));
  },
  async encapsulateKey() {
    const { ciphertext } = await subtle.encapsulateKey('ML-KEM-768', web.publicKey, 'AES-GCM', false, ['encrypt']);
    return new Uint8Array(await subtle.decapsulateBits('ML-KEM-768', web.privateKey, ciphertext));
  },
  'hpke seal': lending(32, (secret) => seal(kept.publicKey, secret)),
  'the seed of a composite key'() {
    const key = ml_dsa44_ed25519.generateKey();
    const raw = key.export('raw');
    key.destroy();
    return raw;
  },
  'a DER file that holds a seed': lending(32, (seed) => {
    const der = new Uint8Array(DER_START.length + seed.length);
    der.set(DER_START);
    der.set(seed, DER_START.length);
    ml_dsa44.importSecretKey({ der }).destroy();
    der.fill(0);
  }),
  'age encrypt': lending(32, (secret) => encrypt(secret, [kept.publicKey])),
  copyBytes: lending(32, (secret) => copyBytes(secret).fill(0)),
  concatBytes: lending(32, (secret) => concatBytes(secret, message).fill(0)),
  equalBytes: lending(32, (secret) => equalBytes(secret, secret)),
};
for (const scheme of [ml_kem768, ml_kem768_x25519, ml_dsa44, slh_dsa_sha2_128f]) {
  const { name, lengths } = scheme;
  USES[`${name} keygen`] = lending(lengths.seed, (seed) => wipe(scheme.keygen(seed)));
  USES[`${name} importSecretKey`] = lending(lengths.seed, (seed) => scheme.importSecretKey({ seed }).destroy());
  USES[`${name} generateKey`] = () => seedOf(scheme.generateKey());
  if ('sign' in scheme) USES[`${name} generateKeyAsync`] = () => seedOf(scheme.generateKeyAsync());
}

async function useSecrets() {
  for (const [name, use] of Object.entries(USES)) {
    for (let round = 0; round < TRIES; round++) {
      globalThis.gc();
      const secret = await use();
      const masked = Array.from({ length: 16 }, (_, i) => secret[i] ^ MASK);
      secret.fill(0);
      writeSync(1, `${JSON.stringify([name, masked])}\n`);
      readSync(0, Buffer.alloc(1));
    }
  }
}

function countCopies(pid, secret) {
  const memory = openSync(`/proc/${pid}/mem`);
  const regions = [...readFileSync(`/proc/${pid}/maps`, 'utf8').matchAll(/^(\w+)-(\w+) rw/gm)];
  let count = 0;
  for (const [, from, to] of regions) {
    const region = Buffer.alloc(Number(`0x${to}`) - Number(`0x${from}`));
    try {
      readSync(memory, region, 0, region.length, Number(`0x${from}`));
    } catch (error) {
      // The collector's own threads may have just unmapped it.
      if (error.code !== 'EIO') throw error;
    }
    for (let at = region.indexOf(secret); at >= 0; at = region.indexOf(secret, at + 1)) count++;
  }
  closeSync(memory);
  return count;
}

async function search() {
  const user = spawn(process.execPath, [...process.execArgv, process.argv[1], 'use'], { stdio: ['pipe', 'pipe', 2] });
  user.on('exit', (status) => (process.exitCode = status ?? 1));
  const leaks = {};
  for await (const line of createInterface(user.stdout)) {
    const [name, masked] = JSON.parse(line);
    const copies = countCopies(user.pid, Buffer.from(masked.map((byte) => byte ^ MASK)));
    if (copies > (HELD.includes(name) ? 1 : 0)) leaks[name] = (leaks[name] ?? 0) + 1;
    if (leaks[name] === TRIES) console.log(name);
    user.stdin.write('.');
  }
}

await (process.argv[2] === 'use' ? useSecrets() : search());
