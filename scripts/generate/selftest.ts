// Each family's answer to native/core/selftest.c, worked out by an independent implementation.
import { createHash } from 'node:crypto';
import * as hybrid from '@noble/post-quantum/hybrid.js';
import * as mlDsa from '@noble/post-quantum/ml-dsa.js';
import * as mlKem from '@noble/post-quantum/ml-kem.js';
import { ALGORITHMS, type Algorithm } from '../../lib/table/algorithms.ts';
import { type Family, HYBRID, ML_DSA, ML_KEM } from '../../lib/table/families.ts';
import { rows } from './ring.ts';

const SEED_BYTES = 160;
const NOBLE: Record<string, unknown> = { ...mlKem, ...mlDsa, ...hybrid };

/** The statuses, the secrets sent and received, the keys, and the ciphertext or signature. */
function roundTrip({ exported, lengths, randomness }: Algorithm, seed: Uint8Array): Uint8Array[] {
  const peer = NOBLE[exported] as typeof mlKem.ml_kem768 | typeof mlDsa.ml_dsa65;
  const { publicKey, secretKey } = peer.keygen(seed.subarray(0, lengths.seed));
  const extraEntropy = seed.subarray(0, randomness);
  const statuses = new Uint8Array(4);
  if ('sign' in peer) {
    return [statuses, new Uint8Array(64), publicKey, secretKey, peer.internal.sign(seed, secretKey, { extraEntropy })];
  }
  const { cipherText, sharedSecret } = peer.encapsulate(publicKey, extraEntropy);
  return [statuses, sharedSecret, sharedSecret, publicKey, secretKey, cipherText];
}

function answer(family: Family): string {
  let seed = Buffer.alloc(SEED_BYTES);
  for (const algorithm of ALGORITHMS.filter((each) => each.family === family)) {
    const results = Buffer.concat([seed, ...roundTrip(algorithm, seed)]);
    seed = Buffer.from(createHash('shake128', { outputLength: SEED_BYTES }).update(results).digest());
  }
  return rows([...seed.subarray(0, 32)], 16);
}

export const files = (): Record<string, string> => ({
  'native/schemes/generated/mlkem_answer.inc': answer(ML_KEM),
  'native/schemes/generated/mldsa_answer.inc': answer(ML_DSA),
  'native/schemes/generated/hybrid_answer.inc': answer(HYBRID),
});
