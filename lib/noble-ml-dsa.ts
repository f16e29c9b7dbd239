// `pqmagic/ml-dsa.js`, which stands in for the entry point of that name in @noble/post-quantum.

import { adapt } from './noble/adapter.ts';
import type { DSA } from './noble/noble-types.ts';
import { nobleSigner } from './noble/signers.ts';
import { mlDsa } from './schemes/ml-dsa.ts';

export type { DSA, DSAInternal, DSAInternalOpts } from './noble/noble-types.ts';

export const ml_dsa44: DSA = /* @__PURE__ */ adapt(mlDsa, 'ML-DSA-44', nobleSigner);
export const ml_dsa65: DSA = /* @__PURE__ */ adapt(mlDsa, 'ML-DSA-65', nobleSigner);
export const ml_dsa87: DSA = /* @__PURE__ */ adapt(mlDsa, 'ML-DSA-87', nobleSigner);

export type DSAParam = Record<'K' | 'L' | 'D' | 'GAMMA1' | 'GAMMA2' | 'TAU' | 'ETA' | 'OMEGA', number>;

/** FIPS 204, Table 1, by security category. Nothing here reads it. */
export const PARAMS: Record<string, DSAParam> = {
  2: { K: 4, L: 4, D: 13, GAMMA1: 131072, GAMMA2: 95232, TAU: 39, ETA: 2, OMEGA: 80 },
  3: { K: 6, L: 5, D: 13, GAMMA1: 524288, GAMMA2: 261888, TAU: 49, ETA: 4, OMEGA: 55 },
  5: { K: 8, L: 7, D: 13, GAMMA1: 524288, GAMMA2: 261888, TAU: 60, ETA: 2, OMEGA: 75 },
};
