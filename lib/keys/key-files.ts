// Key files, to and from their parts. `caller` starts each message, as in "ML-KEM-768 importSecretKey".

import { checkBytes, copyOf, isBytes } from '../checks/bytes.ts';
import { describe, describeName, PqError } from '../checks/errors.ts';
import type { Bytes } from '../checks/value-types.ts';
import { characterCodes } from '../encoding/base64.ts';
import { SEQUENCE } from '../encoding/der.ts';
import { checkLimit, explain, refuse } from '../encoding/refusal.ts';
import { ALGORITHMS } from '../table/algorithms.ts';
import { readJwk } from './jwk.ts';
import { isPem, readPem, writePem } from './key-pem.ts';
import { type KeyKind, type KeyParts, type KeyView, kindOf, wipeParts } from './parts.ts';
import { decrypt, encrypt } from './pbes2.ts';
import { encodeDer, labelOf, readDer } from './pkix.ts';

export { encodeJwk } from './jwk.ts';
export { type KeyParts, wipeParts } from './parts.ts';
export { encodeDer } from './pkix.ts';

export interface Wanted {
  kind?: KeyKind;
  algorithm?: string;
}

type Form = 'der' | 'pem' | 'jwk';

const isRecord = (value: unknown): value is object => Object.prototype.toString.call(value) === '[object Object]';

function wrongType(caller: string, name: string, expected: string, value: unknown, advice = ''): never {
  throw new PqError('ERR_PQ_TYPE', `${caller}: ${name} must be ${expected}, got ${describe(value)}.${advice}`);
}

/** The one member of `source`, read once. */
function memberOf(caller: string, source: unknown, forms: Form[]): [Form, unknown] {
  const expected = `one of ${forms.map((form) => `{ ${form} }`).join(', ')}`;
  if (!isRecord(source)) wrongType(caller, 'source', expected, source);
  const members = Object.entries(source).filter(([, value]) => value !== undefined);
  const names = members.map(([name]) => name as Form);
  if (names.length === 1 && forms.includes(names[0])) return [names[0], members[0][1]];
  const advice = forms.includes('jwk') && 'kty' in source ? ' Wrap a JWK as { jwk }.' : '';
  const got = names.slice(0, 6).map(describeName);
  throw new PqError(
    'ERR_PQ_OPTION',
    `${caller}: source must be exactly ${expected}, got { ${got.join(', ')} }.${advice}`,
  );
}

/** A private copy, made after the limit is checked. `encode` is given where a string will do. */
function bytesOf(caller: string, name: string, value: unknown, encode?: (text: string) => Bytes): Bytes {
  if (encode && typeof value === 'string') {
    checkLimit(value.length);
    return encode(value);
  }
  if (encode && !isBytes(value)) wrongType(caller, name, 'a string or a Uint8Array', value);
  const length = checkBytes(caller, name, value);
  checkLimit(length);
  return copyOf(value as Uint8Array, length);
}

function derOf(caller: string, form: Form, value: unknown, kind?: KeyKind): Bytes {
  const bytes = bytesOf(caller, form, value, form === 'pem' ? characterCodes : undefined);
  try {
    if (bytes.length === 0) refuse('is empty');
    if (form === 'pem') return readPem(bytes, kind);
    if (bytes[0] !== SEQUENCE && isPem(bytes)) refuse('is text. Pass it as { pem }');
    const raw = ALGORITHMS.some(({ lengths: set }) =>
      [set.seed, set.publicKey, set.secretKey].some((n) => n === bytes.length),
    );
    if (bytes[0] !== SEQUENCE && raw) refuse('looks like a raw key or seed. Pass the Uint8Array itself, or { seed }');
    return copyOf(bytes);
  } finally {
    bytes.fill(0);
  }
}

function expect(parts: KeyParts, wanted: Wanted): KeyParts {
  const kind = kindOf(parts);
  if ((wanted.algorithm ?? parts.algorithm) === parts.algorithm && (wanted.kind ?? kind) === kind) return parts;
  wipeParts(parts);
  return refuse(`holds an ${parts.algorithm} ${kind} key`, 'ERR_PQ_ALGORITHM');
}

/** The parts are fresh arrays, which the caller keeps or wipes. */
export function decodeKey(caller: string, source: unknown, wanted: Wanted = {}): KeyParts {
  const [form, value] = memberOf(caller, source, ['pem', 'der', 'jwk']);
  let der: Bytes | undefined;
  try {
    if (form === 'jwk') {
      const text = typeof value === 'string' || isBytes(value);
      if (!isRecord(value)) wrongType(caller, form, 'an object', value, text ? ' Parse the JSON first.' : '');
      return expect(readJwk(value), wanted);
    }
    der = derOf(caller, form, value, wanted.kind);
    return expect(readDer(der), wanted);
  } catch (error) {
    throw explain(`${caller}: this ${form.toUpperCase()}`, error);
  } finally {
    der?.fill(0);
  }
}

function passphraseBytes(caller: string, passphrase: unknown): Bytes {
  try {
    return bytesOf(caller, 'passphrase', passphrase, (text) => new TextEncoder().encode(text));
  } catch (error) {
    throw explain(`${caller}: passphrase`, error);
  }
}

/** Copies its inputs before it first waits. A key that is not encrypted is read as it is, as OpenSSL reads it. */
export async function decryptKey(caller: string, source: unknown, passphrase: unknown): Promise<KeyParts> {
  const [form, value] = memberOf(caller, source, ['pem', 'der']);
  const secret = passphraseBytes(caller, passphrase);
  let der: Bytes | undefined;
  try {
    der = derOf(caller, form, value, 'secret');
    if (labelOf(der) === 'ENCRYPTED PRIVATE KEY') der = await decrypt(caller, der, secret);
    return expect(readDer(der), { kind: 'secret' });
  } catch (error) {
    throw explain(`${caller}: this ${form.toUpperCase()}`, error);
  } finally {
    secret.fill(0);
    der?.fill(0);
  }
}

export function encodePem(parts: KeyView): string {
  const der = encodeDer(parts);
  const pem = writePem(kindOf(parts) === 'secret' ? 'PRIVATE KEY' : 'PUBLIC KEY', der);
  der.fill(0);
  return pem;
}

/** Copies its inputs before it first waits. */
export async function encryptKey(caller: string, parts: KeyView, passphrase: unknown): Promise<string> {
  const secret = passphraseBytes(caller, passphrase);
  // Most often an unset variable, and the file would only look protected.
  if (secret.length === 0) throw new PqError('ERR_PQ_PASSPHRASE', `${caller}: passphrase must not be empty.`);
  const der = encodeDer(parts);
  try {
    return writePem('ENCRYPTED PRIVATE KEY', await encrypt(caller, der, secret));
  } finally {
    secret.fill(0);
    der.fill(0);
  }
}
