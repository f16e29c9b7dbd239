// What 0.1.0 offers at run time. It is a record of that release, so it takes nothing from lib/ and never changes.

const words = (text) => text.split(' ');

const kem = (name, seed, publicKey, secretKey, cipherText) => ({
  name,
  lengths: { seed, publicKey, secretKey, cipherText, sharedSecret: 32 },
});
const dsa = (name, publicKey, secretKey, signature) => ({
  name,
  lengths: { seed: 32, publicKey, secretKey, signature },
});

export const KEMS = {
  ml_kem512: kem('ML-KEM-512', 64, 800, 1632, 768),
  ml_kem768: kem('ML-KEM-768', 64, 1184, 2400, 1088),
  ml_kem1024: kem('ML-KEM-1024', 64, 1568, 3168, 1568),
  ml_kem768_x25519: kem('MLKEM768-X25519', 32, 1216, 32, 1120),
};
export const DSAS = {
  ml_dsa44: dsa('ML-DSA-44', 1312, 2560, 2420),
  ml_dsa65: dsa('ML-DSA-65', 1952, 4032, 3309),
  ml_dsa87: dsa('ML-DSA-87', 2592, 4896, 4627),
};

const SCHEME = 'keygen keygenBatch getPublicKey generateKey importSecretKey importPublicKey';
const key = (calls) => [...words(`export destroy ${calls}`), Symbol.dispose];

/** The functions of each kind of object. A key goes by its `kind`. */
export const CALLS = {
  pqmagic: words('PqError backend withBackend importKey encryptSecretKey decryptSecretKey'),
  kem: words(
    `${SCHEME} encapsulate decapsulate encapsulateBatch decapsulateBatch encapsulateBatchAsync decapsulateBatchAsync`,
  ),
  dsa: words(`${SCHEME} sign verify signBatch signBatchAsync assertBatch assertBatchAsync verifyEach verifyEachAsync`),
  decapsulation: key('exportSeed decapsulate'),
  encapsulation: key('encapsulate'),
  signing: key('exportSeed sign signStream signDigest signMu'),
  verifying: key('verify assertStream verifyDigest verifyMu createMu'),
  mu: words('update digest'),
  webcrypto: ['install'],
  subtle: words(
    'encrypt decrypt sign verify digest generateKey deriveKey deriveBits importKey exportKey wrapKey unwrapKey ' +
      'getPublicKey encapsulateBits encapsulateKey decapsulateBits decapsulateKey',
  ),
};

/** The SHA-256 of each file in test/fixtures/0.1.0, by algorithm. */
export const FIXTURES = {
  'ML-DSA-44': '2325921e568377c630bab61e7706c3766b95409bc7c3f4683a796b489fd8c0f1',
  'ML-DSA-65': '109bee07d24b3de5b122e305c3aa5665e2409b57b4e08ca2d169d7e34b4e1c3b',
  'ML-DSA-87': 'ef5b67a7356a5b16ee09927508e2c3990037dcd4e5a6941b7b354d4cd199e064',
  'ML-KEM-1024': 'a57735bd9363cb2c7ca02c063a141f453898e84db63507edba6f464850c42fd1',
  'ML-KEM-512': '03625fc3a04255410b97a9033d9f84e119805ce63b2ef20c553d383f422e3e9b',
  'ML-KEM-768': 'd3b963c6ff327ce241cafe994d847b238ebeb910ee5b434c1f839932e0be4834',
  'MLKEM768-X25519': 'afb7b1dab080767a020181260a62ca639310cfdad5d61eca683d724f8711e67c',
};
