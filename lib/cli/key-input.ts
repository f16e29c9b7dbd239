// Whatever file a user gives as a key, as key objects.

import { IDENTITY, MAX_KEY_TEXT, noIdentity, RECIPIENT, type Role, readKeys, wipeKeys } from '../age/key-text.ts';
import { SEQUENCE } from '../encoding/der.ts';
import { decryptSecretKey, importKey, ml_kem768_x25519 } from '../index.ts';
import { codeOf, Failure, withoutCall } from './failure.ts';
import { openInput, startOf } from './input.ts';
import { askPassphrase, readPassphrase } from './passphrase.ts';

export type AnyKey = ReturnType<typeof importKey>;

export interface SmallFile {
  name: string;
  /** Only its start, if it is longer than any key file. */
  contents: Buffer;
}

export async function readSmallFile(path: string | undefined): Promise<SmallFile> {
  const input = openInput(path);
  return { name: input.name, contents: await startOf(input, MAX_KEY_TEXT) };
}

/** Which reader a file is meant for. Zero bytes are left out, so that UTF-16 reaches the reader that explains it. */
export function sortOf({ contents }: SmallFile): 'age file' | 'identities' | 'key file' | 'recipients' | 'unknown' {
  const text = contents.toString('latin1').replaceAll('\0', '');
  if (/^\W*(age-encryption\.org\/|BEGIN AGE ENCRYPTED FILE)/.test(text)) return 'age file';
  if (/^[^\w#\r\n]*AGE-(SECRET-KEY|PLUGIN)-/im.test(text)) return 'identities';
  if (contents[0] === SEQUENCE || /-----BEGIN|^[^\w#]*\{/.test(text)) return 'key file';
  return /^[^\w#\r\n]*(age1|ssh-)/im.test(text) ? 'recipients' : 'unknown';
}

/** Undefined for what is left to `importKey`. */
export const roleOf = (sort: ReturnType<typeof sortOf>): Role | undefined =>
  sort === 'identities' ? IDENTITY : sort === 'recipients' ? RECIPIENT : undefined;

export const isSecret = (key: AnyKey) => 'publicKey' in key;
export const publicKeyOf = (key: AnyKey) => (isSecret(key) ? key.publicKey : key);
export const describeKey = (key: AnyKey) => `an ${key.algorithm} ${isSecret(key) ? 'secret' : 'public'} key`;

/** `name` starts each message. */
export function ageKeys(name: string, role: Role, text: string): AnyKey[] {
  const raw = readKeys(name, role, text);
  if (raw.length === 0) throw noIdentity(name);
  try {
    return raw.map((key) => ml_kem768_x25519[role === IDENTITY ? 'importSecretKey' : 'importPublicKey'](key));
  } catch (error) {
    throw new Failure(`${name}: ${withoutCall(error)}`);
  } finally {
    wipeKeys(raw);
  }
}

/** Undefined for an encrypted key. */
export function plainKey({ name, contents }: SmallFile): AnyKey | undefined {
  try {
    return importKey({ contents });
  } catch (error) {
    if (codeOf(error) === 'ERR_PQ_PASSPHRASE') return undefined;
    throw new Failure(`${name}: ${withoutCall(error)}`);
  }
}

/** Read once, however many keys it opens. */
let passphraseOfFile: Promise<Uint8Array> | undefined;

export async function unlockKey({ name, contents }: SmallFile, passphraseFile: string | undefined): Promise<AnyKey> {
  if (passphraseFile !== undefined) passphraseOfFile ??= readPassphrase(passphraseFile);
  const passphrase = await (passphraseOfFile ?? askPassphrase(name));
  try {
    return await decryptSecretKey({ contents }, passphrase);
  } catch (error) {
    const spaced = codeOf(error) === 'ERR_PQ_PASSPHRASE' && /^[ \t]|[ \t]$/.test(Buffer.from(passphrase).toString());
    const advice = spaced ? ' White space at either end counts as part of the passphrase.' : '';
    throw new Failure(`${name}: ${withoutCall(error)}${advice}`);
  }
}

export interface Keys {
  name: string;
  /** At least one, and more only in age's own format. */
  keys: AnyKey[];
  inAgeFormat: boolean;
}

/** `wanted` is how to read a file of age's keys. Without it, they are read as what they are. */
export async function loadKeys(path: string | undefined, passphraseFile?: string, wanted?: Role): Promise<Keys> {
  const file = await readSmallFile(path);
  const { name, contents } = file;
  const sort = sortOf(file);
  if (sort === 'age file') throw new Failure(`${name} is an encrypted age file, not a key`);
  if (contents.length > MAX_KEY_TEXT) throw new Failure(`${name} is past the limit of 4 MiB for a file of keys`);
  const role = sort === 'key file' ? undefined : (wanted ?? roleOf(sort));
  if (role) return { name, keys: ageKeys(name, role, contents.toString()), inAgeFormat: true };
  return { name, keys: [plainKey(file) ?? (await unlockKey(file, passphraseFile))], inAgeFormat: false };
}
