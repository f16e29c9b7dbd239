// The other side of node.interop.ts, which Node 26 runs.

import {
  createPrivateKey,
  createPublicKey,
  decapsulate,
  encapsulate,
  generateKeyPairSync,
  sign,
  verify,
} from 'node:crypto';

const options = (source, type) => {
  const [[format, key]] = Object.entries(source);
  return { format, key, type };
};

/** Opens each file, and gives its public key as SPKI. */
export function openFiles(secretKeys, publicKeys, passphrase) {
  return [
    ...secretKeys.map((source) => createPublicKey(createPrivateKey({ ...options(source, 'pkcs8'), passphrase }))),
    ...publicKeys.map((source) => createPublicKey(options(source, 'spki'))),
  ].map((key) => key.export({ format: 'der', type: 'spki' }));
}

export function writeFiles(algorithm, passphrase) {
  const { privateKey, publicKey } = generateKeyPairSync(algorithm.toLowerCase());
  const files = (key, type, formats, more) =>
    formats.map((format) => ({ [format]: key.export({ format, type, ...more }) }));
  return {
    secretKeys: files(privateKey, 'pkcs8', ['der', 'pem', 'jwk']),
    encryptedKeys: files(privateKey, 'pkcs8', ['der', 'pem'], { cipher: 'aes-256-cbc', passphrase }),
    publicKeys: files(publicKey, 'spki', ['der', 'pem', 'jwk']),
  };
}

export function exchange(cases) {
  return cases.map(({ pem, cipherTexts }) => {
    const key = createPrivateKey(pem);
    return {
      secrets: cipherTexts.map((cipherText) => decapsulate(key, cipherText)),
      ...encapsulate(createPublicKey(key)),
    };
  });
}

export function signAndVerify(cases) {
  return cases.map(({ pem, message, context, signatures }) => {
    const key = createPrivateKey(pem);
    const verdicts = signatures.map((signature) =>
      verify(null, message, { key: createPublicKey(key), context }, signature),
    );
    return { verdicts, signature: sign(null, message, { key, context }) };
  });
}

/** Node has the hybrids in WebCrypto alone. */
export async function exchangeHybrid(cases) {
  const { subtle } = crypto;
  return Promise.all(
    cases.map(async ({ jwk, cipherTexts }) => {
      const name = jwk.alg;
      const key = await subtle.importKey('jwk', jwk, name, true, ['decapsulateBits']);
      const secrets = await Promise.all(cipherTexts.map((cipherText) => subtle.decapsulateBits(name, key, cipherText)));
      const publicKey = await subtle.importKey('jwk', { ...jwk, priv: undefined }, name, true, ['encapsulateBits']);
      return { secrets, jwk: await subtle.exportKey('jwk', key), ...(await subtle.encapsulateBits(name, publicKey)) };
    }),
  );
}
