// Compiled, never run, by types.interop.ts: keys pass between pqmagic, the platform and jose.

import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { subtle } from '../../dist/webcrypto.js';
import { pair, sharedKey } from './usage.mjs';

const data = new Uint8Array(1);
await subtle.encrypt({ name: 'AES-GCM', iv: data }, sharedKey, data);
await crypto.subtle.sign('HMAC', sharedKey, data);
await subtle.digest('SHA-256', data);
await new SignJWT().sign(pair.privateKey);

const { privateKey } = await generateKeyPair('ML-DSA-65');
await subtle.sign('ML-DSA-65', privateKey, data);
await subtle.importKey('jwk', await exportJWK(privateKey), 'ML-DSA-65', false, ['sign']);

const curve = await subtle.generateKey({ name: 'ECDSA', namedCurve: 'P-256' }, true, ['sign']);
export const x: string | undefined = (await subtle.exportKey('jwk', curve.publicKey)).x;
