import * as exported from '@panva/hpke-noble';
import { CipherSuite } from 'hpke';

export const SUITES = ['MLKEM768_X25519', 'MLKEM768_P256', 'MLKEM1024_P384', 'ML_KEM_768', 'ML_KEM_512', 'ML_KEM_1024'];

const noble = { ...exported };
const suiteOf = (kem) => new CipherSuite(noble[`KEM_${kem}`], noble.KDF_HKDF_SHA256, noble.AEAD_ChaCha20Poly1305);

export async function listen(kem) {
  const suite = suiteOf(kem);
  const pair = await suite.GenerateKeyPair();
  return {
    address: await suite.SerializePublicKey(pair.publicKey),
    open: ({ encapsulatedSecret, ciphertext }) => suite.Open(pair, encapsulatedSecret, ciphertext),
  };
}

export async function send(kem, address, message) {
  const suite = suiteOf(kem);
  return suite.Seal(await suite.DeserializePublicKey(address), message);
}
