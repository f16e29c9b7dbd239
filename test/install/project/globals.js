// Calls of each kind that may reach for a global, for globals.install.ts.
import { decryptSecretKey, encryptSecretKey, importKey, ml_dsa44, ml_kem512 } from 'pqmagic';
import { subtle } from 'pqmagic/webcrypto';

const message = new Uint8Array(9);
const signer = () => ml_dsa44.importSecretKey({ seed: new Uint8Array(32) });
const aesKey = () => subtle.importKey('raw-secret', new Uint8Array(16), 'AES-KW', false, ['wrapKey', 'unwrapKey']);

globalThis.calls = {
  keygen: () => ml_kem512.keygen(),
  batch: () => ml_dsa44.signBatchAsync(Array(40).fill(message), signer()),
  stream: () => signer().signStream([message]),
  pem: () => importKey({ pem: signer().export('pem') }),
  jwk: () => importKey({ jwk: signer().export('jwk') }),
  encrypted: async () => decryptSecretKey({ pem: await encryptSecretKey(signer(), 'secret') }, 'secret'),
  async webcrypto() {
    const { publicKey } = await subtle.generateKey('ML-DSA-44', true, ['sign']);
    const wrapped = await subtle.wrapKey('jwk', publicKey, await aesKey(), 'AES-KW');
    return subtle.unwrapKey('jwk', wrapped, await aesKey(), 'AES-KW', 'ML-DSA-44', true, []);
  },
};
