// The answer to native/core/selftest.c, worked out by an independent implementation.
import { createHash } from 'node:crypto';
import { ml_dsa44, ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';
import { ml_kem512, ml_kem1024 } from '@noble/post-quantum/ml-kem.js';
import { rows } from './ring.ts';

export function files(): Record<string, string> {
  const seed = new Uint8Array(64);
  const digest = seed.subarray(0, 32);
  const statuses = new Uint8Array(4);
  const secrets = new Uint8Array(64);
  const text = new Uint8Array(3309);
  const secretKey = new Uint8Array(4032);
  const fold = (): void => {
    const results = Buffer.concat([digest, statuses, secrets, text, secretKey]);
    digest.set(createHash('shake128', { outputLength: 32 }).update(results).digest());
  };

  for (const kem of [ml_kem512, ml_kem1024]) {
    const keys = kem.keygen(seed);
    const { cipherText, sharedSecret } = kem.encapsulate(keys.publicKey, digest);
    secretKey.set(keys.secretKey);
    text.set(cipherText);
    secrets.set([...sharedSecret, ...sharedSecret]);
    fold();
  }
  for (const dsa of [ml_dsa44, ml_dsa65]) {
    const keys = dsa.keygen(digest);
    secretKey.set(keys.secretKey);
    text.set(dsa.internal.sign(seed, keys.secretKey, { extraEntropy: digest }));
    fold();
  }
  return { 'native/core/generated/selftest.inc': rows([...digest], 16) };
}
