// What project/probe.js must answer, by a second implementation.
import { ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';
import { ml_kem768 } from '@noble/post-quantum/ml-kem.js';
import { expect } from 'vitest';

const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');
const filled = (length: number, value: number) => new Uint8Array(length).fill(value);

const results = {
  secret: hex(ml_kem768.encapsulate(ml_kem768.keygen(filled(64, 1)).publicKey, filled(32, 4)).sharedSecret),
  signature: hex(ml_dsa65.sign(filled(100, 3), ml_dsa65.keygen(filled(32, 2)).secretKey, { extraEntropy: false })),
  exchanged: true,
  verified: true,
};

export const on = (backend: unknown) => ({ ...results, backend });
export const NATIVE = on(expect.stringMatching(/^(avx512|avx2|neon|rvv|portable)$/));
export const WASM = on('wasm');
