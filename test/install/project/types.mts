import { ml_dsa65, PqError, type SigningKey } from 'pqmagic';
import { subtle } from 'pqmagic/webcrypto';
import { makeKey } from './required.cjs';

const key: SigningKey = makeKey();
export const signature: Uint8Array = key.sign(new Uint8Array(1));
export const code: string = new PqError('ERR_PQ_KEY', '').code;
export const generated = subtle.generateKey('ML-DSA-65', true, ['sign']);
// @ts-expect-error: the types are not `any`.
ml_dsa65.sign('text', signature);
