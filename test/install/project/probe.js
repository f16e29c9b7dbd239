// What every runtime is asked to do with the installed package. It is a global, so that this file is both CommonJS
// and an ES module.
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
const filled = (length, value) => new Uint8Array(length).fill(value);

globalThis.probe = async ({ backend, ml_kem768, ml_dsa65 }, { subtle }) => {
  const receiver = ml_kem768.keygen(filled(64, 1));
  const signer = ml_dsa65.keygen(filled(32, 2));
  const message = filled(100, 3);
  const fresh = ml_kem768.encapsulate(receiver.publicKey);
  const [hedged] = await ml_dsa65.signBatchAsync([message], signer.secretKey);
  const key = await subtle.importKey('raw-public', signer.publicKey, 'ML-DSA-65', true, ['verify']);
  return {
    backend: backend().name,
    reason: backend().fallbackReason,
    secret: hex(ml_kem768.encapsulate(receiver.publicKey, filled(32, 4)).sharedSecret),
    signature: hex(ml_dsa65.sign(message, signer.secretKey, { extraEntropy: false })),
    exchanged: hex(ml_kem768.decapsulate(fresh.cipherText, receiver.secretKey)) === hex(fresh.sharedSecret),
    verified: await subtle.verify('ML-DSA-65', key, hedged, message),
  };
};
