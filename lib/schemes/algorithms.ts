import type { Engine } from '../engine/engine.ts';
import { createDsa } from './dsa.ts';
import { createKem } from './kem.ts';
import type { Algorithms } from './scheme-types.ts';

/** Every algorithm, over an engine that is not asked for until the first operation. */
export function createAlgorithms(engine: () => Engine): Algorithms {
  return Object.freeze({
    ml_kem512: createKem('ML-KEM-512', engine),
    ml_kem768: createKem('ML-KEM-768', engine),
    ml_kem1024: createKem('ML-KEM-1024', engine),
    ml_kem768_x25519: createKem('MLKEM768-X25519', engine),
    ml_dsa44: createDsa('ML-DSA-44', engine),
    ml_dsa65: createDsa('ML-DSA-65', engine),
    ml_dsa87: createDsa('ML-DSA-87', engine),
  });
}
