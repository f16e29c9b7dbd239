// `pqmagic inspect`: what a file is. It shows only what is public.

import { createHash, X509Certificate } from 'node:crypto';
import { isArmored, unarmor } from '../age/armor.ts';
import { HeaderReader } from '../age/header.ts';
import { encodeRecipient } from '../age/key-text.ts';
import { explain } from '../encoding/refusal.ts';
import { ml_kem768_x25519 } from '../index.ts';
import { aligned, command } from './command.ts';
import {
  type AnyKey,
  ageKeys,
  isSecret,
  plainKey,
  publicKeyOf,
  readSmallFile,
  roleOf,
  type SmallFile,
  sortOf,
  unlockKey,
} from './key-input.ts';
import { print } from './output.ts';
import { PASSPHRASE_FILE } from './passphrase.ts';
import { escapeLine, escapeText } from './terminal.ts';

type Facts = Record<string, string | boolean | string[]>;

/** Short, so that little past the header is looked at. */
const PIECE_BYTES = 64;

function ofAgeFile({ name, contents }: SmallFile): Facts {
  const reader = new HeaderReader();
  const sink = unarmor({ write: (piece) => void reader.read(piece), end() {} });
  try {
    for (let at = 0; at < contents.length && !reader.header; at += PIECE_BYTES) {
      sink.write(contents.subarray(at, at + PIECE_BYTES));
    }
    return { type: 'age file', armored: isArmored(contents), stanzas: reader.whole().stanzas.map(({ type }) => type) };
  } catch (error) {
    throw explain(name, error);
  }
}

const rawPublicKey = (key: AnyKey) => publicKeyOf(key).export('raw');
const fingerprintOf = (key: AnyKey) => createHash('sha256').update(rawPublicKey(key)).digest('hex');

function ofKeys(type: string, keys: AnyKey[]): Facts {
  const [{ algorithm, kind }] = keys;
  const use = kind === 'signing' || kind === 'verifying' ? 'signatures' : 'key encapsulation';
  const facts: Facts = { type, algorithm, use, fingerprints: keys.map(fingerprintOf) };
  if (algorithm === ml_kem768_x25519.name) facts.recipients = keys.map((key) => encodeRecipient(rawPublicKey(key)));
  return facts;
}

/** Undefined unless the key came from a certificate. */
function certificateOf(contents: Buffer, key: AnyKey): X509Certificate | undefined {
  try {
    const certificate = new X509Certificate(contents);
    return certificate.raw.includes(Buffer.from(rawPublicKey(key))) ? certificate : undefined;
  } catch {
    return undefined;
  }
}

async function ofKeyFile(file: SmallFile, passphraseFile: string | undefined): Promise<Facts> {
  const plain = plainKey(file);
  if (!plain && passphraseFile === undefined) return { type: 'secret key', encrypted: true };
  const key = plain ?? (await unlockKey(file, passphraseFile));
  if (isSecret(key)) return { ...ofKeys('secret key', [key]), encrypted: !plain };
  const certificate = certificateOf(file.contents, key);
  if (!certificate) return ofKeys('public key', [key]);
  const { subject = '', issuer = '', validFrom, validTo } = certificate;
  const oneLine = (name: string) => name.replaceAll('\n', ', ');
  return { ...ofKeys('certificate', [key]), subject: oneLine(subject), issuer: oneLine(issuer), validFrom, validTo };
}

async function factsOf(file: SmallFile, passphraseFile: string | undefined): Promise<Facts> {
  const sort = sortOf(file);
  if (sort === 'age file') return ofAgeFile(file);
  const role = roleOf(sort);
  if (!role) return ofKeyFile(file, passphraseFile);
  return ofKeys(`age ${sort}`, ageKeys(file.name, role, file.contents.toString()));
}

function table(facts: Facts): string {
  const rows = Object.entries(facts).flatMap(([name, fact]) => {
    const values = typeof fact === 'boolean' ? [fact ? 'yes' : 'no'] : [fact].flat();
    const label = name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
    return values.map((value, index) => [index === 0 ? label : '', escapeLine(value)] as const);
  });
  return aligned(rows);
}

export const inspect = command({
  name: 'inspect',
  summary: 'Say what a key, certificate or age file is, without showing a secret',
  usage: '[--json] [FILE]',
  options: { json: { help: 'write JSON' }, 'passphrase-file': PASSPHRASE_FILE },
  takesFile: true,
  notes: 'A fingerprint is the SHA-256 of the raw public key. Nothing is verified.',
  example: 'pqmagic inspect release.pub',
  async run(options, path) {
    const facts = await factsOf(await readSmallFile(path), options['passphrase-file']);
    await print(options.json ? `${escapeText(JSON.stringify(facts, null, 2))}\n` : table(facts));
  },
});
