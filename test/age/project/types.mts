import { ml_kem768_x25519 } from 'pqmagic';
import { decrypt, decryptStream, encrypt } from 'pqmagic/age';

const key = ml_kem768_x25519.generateKey();
export const plaintext: Uint8Array = decrypt(encrypt(new Uint8Array(1), [key.publicKey], { armor: true }), [key]);
export const stream = decryptStream([plaintext], ['identity']);
// @ts-expect-error: a secret key is no recipient.
encrypt(plaintext, [key]);
