// Seeded keys, ciphertexts and signatures from noble, so that they owe nothing to the code under test.
import { createHash } from 'node:crypto';
import { ml_kem768_x25519 } from '@noble/post-quantum/hybrid.js';
import { ml_dsa44, ml_dsa65, ml_dsa87 } from '@noble/post-quantum/ml-dsa.js';
import { ml_kem512, ml_kem768, ml_kem1024 } from '@noble/post-quantum/ml-kem.js';
import { DSA_LENGTHS, KEM_LENGTHS, randomnessLength } from '../../lib/schemes/table.ts';

export const NOBLE = {
  'ML-KEM-512': ml_kem512,
  'ML-KEM-768': ml_kem768,
  'ML-KEM-1024': ml_kem1024,
  'ML-DSA-44': ml_dsa44,
  'ML-DSA-65': ml_dsa65,
  'ML-DSA-87': ml_dsa87,
  'MLKEM768-X25519': ml_kem768_x25519,
};
export const ALGORITHMS = Object.keys(NOBLE);
export const LENGTHS = { ...KEM_LENGTHS, ...DSA_LENGTHS };
export const isDsa = (algorithm: string) => algorithm in DSA_LENGTHS;

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const shake = (bits, outputLength, ...parts) =>
  new Uint8Array(createHash(`shake${bits}`, { outputLength }).update(Buffer.concat(parts)).digest());

export const bytes = (length, label) => shake(128, length, Buffer.from(`safety ${label}`));

const made = new Map();

function make(algorithm: string, index: number) {
  const scheme = NOBLE[algorithm];
  const seed = bytes(LENGTHS[algorithm].seed, `seed ${index}`);
  const keys = scheme.keygen(seed);
  const randomness = bytes(isDsa(algorithm) ? 32 : randomnessLength(algorithm), `randomness ${index}`);
  const content = bytes(150, `message ${index}`);
  const { cipherText, sharedSecret } = isDsa(algorithm) ? {} : scheme.encapsulate(keys.publicKey, randomness);
  const text = cipherText ?? scheme.sign(content, keys.secretKey, { extraEntropy: randomness });
  // The core takes M', which starts with a domain byte and the context's length.
  return { seed, ...keys, randomness, message: Uint8Array.of(0, 0, ...content), text, sharedSecret };
}

/** A key pair, with the ciphertext or signature (`text`) that its `randomness` gives. */
export function material(algorithm: string, index = 0): ReturnType<typeof make> {
  const name = `${algorithm} ${index}`;
  if (!made.has(name)) made.set(name, make(algorithm, index));
  return made.get(name);
}
