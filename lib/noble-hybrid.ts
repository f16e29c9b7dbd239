// `pqmagic/hybrid.js`, which stands in for the entry point of that name in @noble/post-quantum.

import { adapt } from './noble/adapter.ts';
import { nobleKem } from './noble/kems.ts';
import type { KEM } from './noble/noble-types.ts';
import { hybrid } from './schemes/hybrid.ts';

export const ml_kem768_x25519: KEM = /* @__PURE__ */ adapt(hybrid, 'MLKEM768-X25519', nobleKem);
export const ml_kem768_p256: KEM = /* @__PURE__ */ adapt(hybrid, 'MLKEM768-P256', nobleKem);
export const ml_kem1024_p384: KEM = /* @__PURE__ */ adapt(hybrid, 'MLKEM1024-P384', nobleKem);

// Their names in noble 0.5 and 0.6.
export {
  ml_kem768_p256 as MLKEM768P256,
  ml_kem768_x25519 as MLKEM768X25519,
  ml_kem768_x25519 as XWing,
  ml_kem1024_p384 as MLKEM1024P384,
};
