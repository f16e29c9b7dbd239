// The answer to native/schemes/slhdsa/selftest.c, worked out by an independent implementation.
import { createHash } from 'node:crypto';
import { rows } from './ring.ts';
import { keysAndSignature } from './slh-dsa-model.ts';

const SEED_BYTES = 160;

export function files(): Record<string, string> {
  let seed = Buffer.alloc(SEED_BYTES);
  for (const n of [16, 24, 32]) {
    for (const sha2 of [true, false]) {
      const miniature = { n, d: 2, height: 1, a: 5, k: 2, m: 34, sha2 };
      const { publicKey, secretKey, signature } = keysAndSignature(miniature, seed, seed, seed.subarray(0, n));
      const results = Buffer.concat([seed, publicKey, secretKey, signature]);
      seed = Buffer.from(createHash('shake128', { outputLength: SEED_BYTES }).update(results).digest());
    }
  }
  return { 'native/schemes/slhdsa/generated/answer.inc': rows([...seed.subarray(0, 32)], 16) };
}
