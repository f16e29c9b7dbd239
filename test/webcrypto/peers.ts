// Unmodified `jose` and `hpke` over the global WebCrypto, whichever that is. Node 20, Node 26 and Chromium all run this.

import * as hpke from 'hpke';
import * as jose from 'jose';

export const DSA_NAMES = ['ML-DSA-44', 'ML-DSA-65', 'ML-DSA-87'];

/** A token for each parameter set, with its keys in each form that `jose` writes. */
export function issueTokens() {
  return Promise.all(
    DSA_NAMES.map(async (alg) => {
      const { privateKey, publicKey } = await jose.generateKeyPair(alg, { extractable: true });
      const token = await new jose.SignJWT({ sub: alg }).setProtectedHeader({ alg }).sign(privateKey);
      const [jwk, spki, pkcs8] = await Promise.all([
        jose.exportJWK(publicKey),
        jose.exportSPKI(publicKey),
        jose.exportPKCS8(privateKey),
      ]);
      return { alg, token, jwk, spki, pkcs8 };
    }),
  );
}

export function checkTokens(issued) {
  return Promise.all(
    issued.map(async ({ alg, token, jwk, spki, pkcs8 }) => {
      const subject = (token, key) =>
        jose.jwtVerify(token, key).then(
          ({ payload }) => payload.sub,
          ({ code }) => code,
        );
      const [header, , signature] = token.split('.');
      const forged = [header, jose.base64url.encode('{"sub":"admin"}'), signature].join('.');
      const again = await new jose.SignJWT({ sub: 'again' })
        .setProtectedHeader({ alg })
        .sign(await jose.importPKCS8(pkcs8, alg));
      return Promise.all([
        subject(token, await jose.importSPKI(spki, alg)),
        subject(token, jose.createLocalJWKSet({ keys: [jwk] })),
        subject(again, jwk),
        subject(forged, jwk),
      ]);
    }),
  );
}

export const CHECKED_TOKENS = DSA_NAMES.map((alg) => [alg, alg, 'again', 'ERR_JWS_SIGNATURE_VERIFICATION_FAILED']);

const KEMS = Object.fromEntries(
  Object.entries(hpke).filter(([name]) => /^KEM_(ML_KEM|MLKEM|DHKEM_(X25519|P256))/.test(name)),
);
export const KEM_NAMES = Object.keys(KEMS).sort();

/** A suite, and a key pair that every platform derives alike. */
async function recipient(kem) {
  const suite = new hpke.CipherSuite(KEMS[kem], hpke.KDF_HKDF_SHA256, hpke.AEAD_AES_256_GCM);
  return { suite, pair: await suite.DeriveKeyPair(new Uint8Array(64).fill(7)) };
}

/** The name of each KEM, encrypted under that KEM. */
export function sealMessages() {
  return Promise.all(
    KEM_NAMES.map(async (kem) => {
      const { suite, pair } = await recipient(kem);
      const { encapsulatedSecret, ciphertext } = await suite.Seal(pair.publicKey, new TextEncoder().encode(kem));
      return [encapsulatedSecret, ciphertext].map(jose.base64url.encode);
    }),
  );
}

export function openMessages(sealed) {
  return Promise.all(
    KEM_NAMES.map(async (kem, i) => {
      const { suite, pair } = await recipient(kem);
      return new TextDecoder().decode(await suite.Open(pair, ...sealed[i].map(jose.base64url.decode)));
    }),
  );
}
