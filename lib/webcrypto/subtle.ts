// The methods of SubtleCrypto. Each serves pqmagic's algorithms and keys, and gives undefined for any other call.

import { outOfHeap } from '../checks/bytes.ts';
import type { Bytes } from '../checks/value-types.ts';
import { LONGEST_DIGEST } from '../engine/shake.ts';
import type { Algorithm } from '../keys/family.ts';
import { own } from '../keys/key-object.ts';
import type { KeyState } from '../keys/key-state.ts';
import { hostGlobal } from '../platform/globals.ts';
import type { DsaAlgorithm } from '../schemes/dsa-operations.ts';
import type { KemAlgorithm } from '../schemes/kem-operations.ts';
import { isDsa, ROWS, type Row } from '../table/algorithms.ts';
import { type BuiltIn, METHODS, type Method, type Methods } from './built-in.ts';
import { fail, isDetached, nameOf, toBytes, toFormat, toUsages } from './idl.ts';
import { isKey, rightsOf } from './key.ts';
import { exportKey, generateKey, getPublicKey, importKey } from './key-data.ts';
import { decapsulate, digest, encapsulate, sign, verify } from './operations.ts';
import type { KeyUsage } from './types.ts';

/** `hpke` derives key pairs with it, so it is served too, in its plain SHAKE256 form. */
export const XOF = 'CSHAKE256';

const ROWS_BY_NAME = new Map(ROWS.map((row) => [nameOf(row), row]));

/** Every name that can be served, in upper case. */
export const NAMES: ReadonlySet<string> = new Set([...ROWS_BY_NAME.keys(), XOF]);

export function rowFor(names: ReadonlySet<string>, algorithm: unknown): Row | undefined {
  const name = nameOf(algorithm);
  return names.has(name) ? ROWS_BY_NAME.get(name) : undefined;
}

export function contextOf(algorithm: unknown): Uint8Array | undefined {
  const { context } = Object(algorithm);
  const bytes = context === undefined ? undefined : toBytes('context', context);
  // Taken as empty, a detached context would silently drop the separation between uses of a key.
  if (bytes?.length === 0 && isDetached(context)) throw new TypeError('context must not be detached.');
  if (bytes && bytes.length > 255) fail('OperationError', `context must be at most 255 bytes, got ${bytes.length}.`);
  return bytes;
}

/** The bytes to give, if this cSHAKE256 is one that pqmagic serves. Any other is left to the platform. */
export function plainDigestBytes(algorithm: unknown): number | undefined {
  const { outputLength, length, functionName, customization } = Object(algorithm);
  // An earlier draft said `length`, and a platform that follows it must still get its calls.
  if (outputLength === undefined && length !== undefined) return undefined;
  const bits = Math.trunc(+outputLength);
  if (!(bits >= 0 && bits < 2 ** 32)) throw new TypeError('outputLength must be a number of bits.');
  if ([functionName, customization].some((part) => part !== undefined && toBytes('customization', part).length > 0))
    return undefined;
  return bits % 8 === 0 ? bits / 8 : undefined;
}

const bufferOf = (bytes: Bytes) => outOfHeap(bytes).buffer;

function plainDigest(builtIn: BuiltIn, algorithm: unknown, data: unknown): unknown {
  const output = plainDigestBytes(algorithm);
  if (output === undefined) return undefined;
  const input = toBytes('data', data);
  if (output > LONGEST_DIGEST) {
    const tooLong = `digest: the output must be at most ${LONGEST_DIGEST} bytes, got ${output}.`;
    return builtIn.forward('digest', [algorithm, data]).catch(() => fail('OperationError', tooLong));
  }
  return digest(input, output).then(bufferOf);
}

function parseJson(bytes: Uint8Array): unknown {
  const decoder = new (hostGlobal('TextDecoder'))('utf-8', { fatal: true });
  try {
    return JSON.parse(decoder.decode(bytes));
  } catch {
    return fail('DataError', 'The unwrapped key is not JSON.');
  }
}

/** `names` are the algorithms to serve. A key that pqmagic made is served whatever its algorithm. */
export function createSubtle(names: ReadonlySet<string>, builtIn: BuiltIn): Methods {
  /** The state behind `key`, once it is known to allow `usage`. */
  function stateFor<Of extends Algorithm>(usage: KeyUsage, algorithm: unknown, key: unknown): KeyState<Of> | undefined {
    const rights = rightsOf(key);
    const signing = usage === 'sign' || usage === 'verify';
    const row = rowFor(rights ? NAMES : names, algorithm);
    if (!rights && !isKey(key)) throw new TypeError('key must be a CryptoKey.');
    if (!row || isDsa(row) !== signing) return undefined;
    if (signing) contextOf(algorithm);
    const name = rights?.object.algorithm ?? (key as CryptoKey).algorithm.name;
    if (name !== row.name) fail('InvalidAccessError', `The key is for ${name}, not ${row.name}.`);
    if (rights && !rights.usages.includes(usage))
      fail('InvalidAccessError', `The key's usages do not include ${usage}.`);
    return rights && own<Of>(rights.object, usage);
  }

  const served: Partial<Record<Method, (...args: unknown[]) => unknown>> = {
    generateKey(algorithm, extractable, usages) {
      const row = rowFor(names, algorithm);
      return row && generateKey(row, Boolean(extractable), toUsages(usages));
    },
    importKey(format, data, algorithm, extractable, usages) {
      const row = rowFor(names, algorithm);
      return row && importKey(row, toFormat(format), data, Boolean(extractable), toUsages(usages));
    },
    exportKey(format, key) {
      const rights = rightsOf(key);
      return rights && exportKey(toFormat(format), rights);
    },
    getPublicKey(key, usages) {
      const rights = rightsOf(key);
      return rights && getPublicKey(rights, toUsages(usages));
    },
    sign(algorithm, key, data) {
      const state = stateFor<DsaAlgorithm>('sign', algorithm, key);
      return state && sign(state, toBytes('data', data), contextOf(algorithm)).then(bufferOf);
    },
    verify(algorithm, key, signature, data) {
      const state = stateFor<DsaAlgorithm>('verify', algorithm, key);
      return state && verify(state, toBytes('signature', signature), toBytes('data', data), contextOf(algorithm));
    },
    encapsulateBits(algorithm, key) {
      const state = stateFor<KemAlgorithm>('encapsulateBits', algorithm, key);
      if (!state) return undefined;
      return encapsulate(state).then(({ cipherText, sharedSecret }) => ({
        ciphertext: cipherText.buffer,
        sharedKey: bufferOf(sharedSecret),
      }));
    },
    encapsulateKey(algorithm, key, sharedKeyAlgorithm, extractable, keyUsages) {
      const usages = toUsages(keyUsages);
      const state = stateFor<KemAlgorithm>('encapsulateKey', algorithm, key);
      if (!state) return undefined;
      return encapsulate(state).then(async ({ cipherText, sharedSecret }) => ({
        ciphertext: cipherText.buffer,
        sharedKey: await builtIn.importSecret(sharedSecret, sharedKeyAlgorithm, extractable, usages),
      }));
    },
    decapsulateBits(algorithm, key, ciphertext) {
      const bytes = toBytes('ciphertext', ciphertext);
      const state = stateFor<KemAlgorithm>('decapsulateBits', algorithm, key);
      return state && decapsulate(state, bytes).then(bufferOf);
    },
    decapsulateKey(algorithm, key, ciphertext, sharedKeyAlgorithm, extractable, keyUsages) {
      const [usages, bytes] = [toUsages(keyUsages), toBytes('ciphertext', ciphertext)];
      const state = stateFor<KemAlgorithm>('decapsulateKey', algorithm, key);
      if (!state) return undefined;
      return decapsulate(state, bytes).then((secret) =>
        builtIn.importSecret(secret, sharedKeyAlgorithm, extractable, usages),
      );
    },
    wrapKey(format, key, wrappingKey, algorithm) {
      const rights = rightsOf(key);
      if (!rights) return undefined;
      const exported = exportKey(toFormat(format), rights);
      if ('byteLength' in exported) return builtIn.wrap(new Uint8Array(exported), wrappingKey, algorithm);
      // AES-KW takes whole 8-byte blocks, and JSON may end in spaces.
      const json = JSON.stringify(exported);
      const padded = nameOf(algorithm) === 'AES-KW' ? json.padEnd((json.length + 7) & ~7) : json;
      return builtIn.wrap(new (hostGlobal('TextEncoder'))().encode(padded), wrappingKey, algorithm);
    },
    unwrapKey(keyFormat, wrapped, unwrappingKey, unwrapAlgorithm, algorithm, extractable, keyUsages) {
      const row = rowFor(names, algorithm);
      if (!row) return undefined;
      const [format, usages] = [toFormat(keyFormat), toUsages(keyUsages)];
      return builtIn.unwrap(wrapped, unwrappingKey, unwrapAlgorithm).then((bytes) => {
        try {
          return importKey(row, format, format === 'jwk' ? parseJson(bytes) : bytes, Boolean(extractable), usages);
        } finally {
          bytes.fill(0);
        }
      });
    },
    digest: (algorithm, data) =>
      names.has(XOF) && nameOf(algorithm) === XOF ? plainDigest(builtIn, algorithm, data) : undefined,
  };

  const entries = (Object.keys(METHODS) as Method[]).map((method) => [
    method,
    async (...args: unknown[]) => {
      if (args.length < METHODS[method])
        throw new TypeError(`${method} needs ${METHODS[method]} arguments, got ${args.length}.`);
      return served[method]?.(...args) ?? builtIn.forward(method, args);
    },
  ]);
  return Object.fromEntries(entries);
}
