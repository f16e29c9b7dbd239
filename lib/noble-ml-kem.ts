// `pqmagic/ml-kem.js`, which stands in for the entry point of that name in @noble/post-quantum.

import { adapt } from './noble/adapter.ts';
import { nobleMlKem } from './noble/kems.ts';
import type { MLKEM } from './noble/noble-types.ts';
import { mlKem } from './schemes/ml-kem.ts';

export type { KEMPrepared, MLKEM } from './noble/noble-types.ts';

export const ml_kem512: MLKEM = /* @__PURE__ */ adapt(mlKem, 'ML-KEM-512', nobleMlKem);
export const ml_kem768: MLKEM = /* @__PURE__ */ adapt(mlKem, 'ML-KEM-768', nobleMlKem);
export const ml_kem1024: MLKEM = /* @__PURE__ */ adapt(mlKem, 'ML-KEM-1024', nobleMlKem);

export type KEMParam = Record<'N' | 'Q' | 'K' | 'ETA1' | 'ETA2' | 'du' | 'dv' | 'RBGstrength', number>;

/** FIPS 203, Table 2. Nothing here reads it. */
export const PARAMS: Record<string, KEMParam> = {
  512: { N: 256, Q: 3329, K: 2, ETA1: 3, ETA2: 2, du: 10, dv: 4, RBGstrength: 128 },
  768: { N: 256, Q: 3329, K: 3, ETA1: 2, ETA2: 2, du: 10, dv: 4, RBGstrength: 192 },
  1024: { N: 256, Q: 3329, K: 4, ETA1: 2, ETA2: 2, du: 11, dv: 5, RBGstrength: 256 },
};
