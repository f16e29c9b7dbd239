// Each file here drives one published package as its README does. `listen` makes a recipient, and `send` writes to
// its address. Only strings and bytes pass between the two, so they can come from different installations.
import { Decrypter, Encrypter, generateHybridIdentity, identityToRecipient } from 'age-encryption';

export const SUITES = ['mlkem768x25519'];

export async function listen() {
  const identity = await generateHybridIdentity();
  const decrypter = new Decrypter();
  decrypter.addIdentity(identity);
  return { address: await identityToRecipient(identity), open: (file) => decrypter.decrypt(file) };
}

export function send(_suite, address, message) {
  const encrypter = new Encrypter();
  encrypter.addRecipient(address);
  return encrypter.encrypt(message);
}
