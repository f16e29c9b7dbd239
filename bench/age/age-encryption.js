// age-encryption's streams behind the few arguments of the command that the benchmark uses.
import { createReadStream, createWriteStream, readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Decrypter, Encrypter } from 'age-encryption';

const [verb, , keyFile, , to, from] = process.argv.slice(2);
const key = readFileSync(keyFile, 'utf8').trim();
const input = /** @type {ReadableStream} */ (Readable.toWeb(createReadStream(from)));

function start() {
  if (verb === 'encrypt') {
    const encrypter = new Encrypter();
    encrypter.addRecipient(key);
    return encrypter.encrypt(input);
  }
  const decrypter = new Decrypter();
  decrypter.addIdentity(key);
  return decrypter.decrypt(input);
}

await pipeline(await start(), createWriteStream(to));
