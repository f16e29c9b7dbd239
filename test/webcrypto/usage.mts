// Compiled, never run, by types.interop.ts.

import { type CryptoKey, subtle } from '../../dist/webcrypto.js';

const data = new Uint8Array(1);
export const pair = await subtle.generateKey('ML-DSA-65', true, ['sign', 'verify']);
const signature: ArrayBuffer = await subtle.sign({ name: 'ML-DSA-65', context: data }, pair.privateKey, data);
export const valid: boolean = await subtle.verify('ML-DSA-65', pair.publicKey, signature, data);
export const pub: string | undefined = (await subtle.exportKey('jwk', pair.publicKey)).pub;

const key: CryptoKey = await subtle.importKey('raw-public', data, { name: 'ML-KEM-768' }, true, ['encapsulateKey']);
export const { sharedKey } = await subtle.encapsulateKey('ML-KEM-768', key, { name: 'HMAC', hash: 'SHA-256' }, false, [
  'sign',
]);

// @ts-expect-error: a signature scheme cannot encapsulate.
await subtle.encapsulateBits('ML-DSA-65', key);
