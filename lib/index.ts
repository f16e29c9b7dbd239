// The public API, on every platform. Whatever is exported here is kept for good.

import { backends } from './engine/backends.ts';
import { createAlgorithms } from './schemes/algorithms.ts';
import type { Algorithms, BackendInfo, BackendName, Dsa, Kem } from './schemes/scheme-types.ts';

export { PqError } from './checks/errors.ts';
export { decryptSecretKey, encryptSecretKey, importKey } from './schemes/any-key.ts';
export type {
  Abortable,
  Algorithms,
  BackendName,
  ByteStream,
  Bytes,
  DecapsulationKey,
  Dsa,
  Encapsulation,
  EncapsulationKey,
  Encoded,
  HashName,
  Jwk,
  Kem,
  Key,
  KeyPair,
  SecretKey,
  SignedBy,
  SigningKey,
  SignOptions,
  VerifyingKey,
  VerifyOptions,
} from './schemes/scheme-types.ts';

const algorithms = createAlgorithms(() => backends.chosen());

export const ml_kem512: Kem = algorithms.ml_kem512;
export const ml_kem768: Kem = algorithms.ml_kem768;
export const ml_kem1024: Kem = algorithms.ml_kem1024;
/** X-Wing. Its secret key is its 32-byte seed. A low-order X25519 point, which is public, throws ERR_PQ_KEY. */
export const ml_kem768_x25519: Kem = algorithms.ml_kem768_x25519;
export const ml_dsa44: Dsa = algorithms.ml_dsa44;
export const ml_dsa65: Dsa = algorithms.ml_dsa65;
export const ml_dsa87: Dsa = algorithms.ml_dsa87;

/** The back end behind the exports above: the fastest that runs here, or PQMAGIC_BACKEND. */
export function backend(): BackendInfo {
  return backends.describe();
}

const byBackend = new Map<BackendName, Algorithms>();

/** The same algorithms on one back end. Throws ERR_PQ_BACKEND if it cannot run here. */
export function withBackend(name: BackendName): Algorithms {
  const engine = backends.named('withBackend', name);
  const found = byBackend.get(name) ?? createAlgorithms(() => engine);
  byBackend.set(name, found);
  return found;
}
