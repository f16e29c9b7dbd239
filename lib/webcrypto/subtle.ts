// The methods of SubtleCrypto. Each serves pqmagic's algorithms and keys, and gives undefined for any other call.

import { chosenEngine } from '../engine/backends.ts';
import { PIECE_COST } from '../engine/scheduler.ts';
import { LONGEST_DIGEST, shake256 } from '../engine/shake.ts';
import type { DecapsulationKey, EncapsulationKey, SigningKey, VerifyingKey } from '../index.ts';
import { hostGlobal } from '../platform/globals.ts';
import { mlKem } from '../schemes/ml-kem.ts';
import { algorithmNamed, type DsaAlgorithm } from '../table/algorithms.ts';
import { fail, failingAs, isDetached, nameOf, rethrowAs, toBytes, toFormat, toUsages } from './idl.ts';
import { isKey, type KeyObject, stateOf } from './key.ts';
import { exportKey, generateKey, getPublicKey, importKey, isDsa, SCHEMES, type Scheme } from './key-data.ts';
import { METHODS, type Method, type Methods, type Platform } from './platform.ts';
import type { KeyUsage } from './types.ts';

/** `hpke` derives key pairs with it, so it is served too, in its plain SHAKE256 form. */
export const XOF = 'CSHAKE256';

const SCHEMES_BY_NAME = new Map(SCHEMES.map((scheme) => [nameOf(scheme), scheme]));

/** Every name that can be served, in upper case. */
export const NAMES: ReadonlySet<string> = new Set([...SCHEMES_BY_NAME.keys(), XOF]);

export function schemeNamed(names: ReadonlySet<string>, algorithm: unknown): Scheme | undefined {
  const name = nameOf(algorithm);
  return names.has(name) ? SCHEMES_BY_NAME.get(name) : undefined;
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

function digest(platform: Platform, algorithm: unknown, data: unknown): unknown {
  const output = plainDigestBytes(algorithm);
  if (output === undefined) return undefined;
  const input = toBytes('data', data);
  if (output > LONGEST_DIGEST) {
    const tooLong = `digest: the output must be at most ${LONGEST_DIGEST} bytes, got ${output}.`;
    return platform.forward('digest', [algorithm, data]).catch(() => fail('OperationError', tooLong));
  }
  // Any family's core has the hashes, and ML-KEM's is the smallest.
  return failingAs('OperationError', () => chosenEngine(mlKem).runSteps('digest', shake256(input, output)).buffer);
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
export function createSubtle(names: ReadonlySet<string>, platform: Platform): Methods {
  /** The key object behind `key`, once it is known to allow `usage`. */
  function objectFor<Kind extends KeyObject>(usage: KeyUsage, algorithm: unknown, key: unknown): Kind | undefined {
    const state = stateOf(key);
    const signing = usage === 'sign' || usage === 'verify';
    const scheme = schemeNamed(state ? NAMES : names, algorithm);
    if (!state && !isKey(key)) throw new TypeError('key must be a CryptoKey.');
    if (!scheme || isDsa(scheme) !== signing) return undefined;
    if (signing) contextOf(algorithm);
    const name = state?.object.algorithm ?? (key as CryptoKey).algorithm.name;
    if (name !== scheme.name) fail('InvalidAccessError', `The key is for ${name}, not ${scheme.name}.`);
    if (state && !state.usages.includes(usage)) fail('InvalidAccessError', `The key's usages do not include ${usage}.`);
    return state?.object as Kind | undefined;
  }

  function encapsulate(usage: KeyUsage, algorithm: unknown, key: unknown) {
    const object = objectFor<EncapsulationKey>(usage, algorithm, key);
    return object && failingAs('OperationError', () => object.encapsulate());
  }

  function decapsulate(usage: KeyUsage, algorithm: unknown, key: unknown, ciphertext: unknown) {
    const bytes = toBytes('ciphertext', ciphertext);
    const object = objectFor<DecapsulationKey>(usage, algorithm, key);
    return object && failingAs('OperationError', () => object.decapsulate(bytes));
  }

  const served: Partial<Record<Method, (...args: unknown[]) => unknown>> = {
    generateKey(algorithm, extractable, usages) {
      const scheme = schemeNamed(names, algorithm);
      return scheme && generateKey(scheme, Boolean(extractable), toUsages(usages));
    },
    importKey(format, data, algorithm, extractable, usages) {
      const scheme = schemeNamed(names, algorithm);
      return scheme && importKey(scheme, toFormat(format), data, Boolean(extractable), toUsages(usages));
    },
    exportKey(format, key) {
      const state = stateOf(key);
      return state && exportKey(toFormat(format), state);
    },
    getPublicKey(key, usages) {
      const state = stateOf(key);
      return state && getPublicKey(state, toUsages(usages));
    },
    sign(algorithm, key, data) {
      const object = objectFor<SigningKey>('sign', algorithm, key);
      if (!object) return undefined;
      const [message, options] = [toBytes('data', data), { context: contextOf(algorithm) }];
      if (algorithmNamed<DsaAlgorithm>(object.algorithm).cost.sign <= PIECE_COST) {
        return failingAs('OperationError', () => object.sign(message, options).buffer);
      }
      // Signing at once would hold up the event loop.
      return object.signAsync(message, options).then(
        ({ buffer }) => buffer,
        (error) => rethrowAs('OperationError', error),
      );
    },
    verify(algorithm, key, signature, data) {
      const object = objectFor<VerifyingKey>('verify', algorithm, key);
      const verify = () =>
        object?.verify(toBytes('signature', signature), toBytes('data', data), { context: contextOf(algorithm) });
      return failingAs('OperationError', verify);
    },
    encapsulateBits(algorithm, key) {
      const result = encapsulate('encapsulateBits', algorithm, key);
      return result && { ciphertext: result.cipherText.buffer, sharedKey: result.sharedSecret.buffer };
    },
    encapsulateKey(algorithm, key, sharedKeyAlgorithm, extractable, keyUsages) {
      const usages = toUsages(keyUsages);
      const result = encapsulate('encapsulateKey', algorithm, key);
      if (!result) return undefined;
      const imported = platform.importSecret(result.sharedSecret, sharedKeyAlgorithm, extractable, usages);
      return imported.then((sharedKey) => ({ ciphertext: result.cipherText.buffer, sharedKey }));
    },
    decapsulateBits: (algorithm, key, ciphertext) => decapsulate('decapsulateBits', algorithm, key, ciphertext)?.buffer,
    decapsulateKey(algorithm, key, ciphertext, sharedKeyAlgorithm, extractable, keyUsages) {
      const usages = toUsages(keyUsages);
      const secret = decapsulate('decapsulateKey', algorithm, key, ciphertext);
      return secret && platform.importSecret(secret, sharedKeyAlgorithm, extractable, usages);
    },
    wrapKey(format, key, wrappingKey, algorithm) {
      const state = stateOf(key);
      if (!state) return undefined;
      const exported = exportKey(toFormat(format), state);
      if ('byteLength' in exported) return platform.wrap(new Uint8Array(exported), wrappingKey, algorithm);
      // AES-KW takes whole 8-byte blocks, and JSON may end in spaces.
      const json = JSON.stringify(exported);
      const padded = nameOf(algorithm) === 'AES-KW' ? json.padEnd((json.length + 7) & ~7) : json;
      return platform.wrap(new (hostGlobal('TextEncoder'))().encode(padded), wrappingKey, algorithm);
    },
    unwrapKey(keyFormat, wrapped, unwrappingKey, unwrapAlgorithm, algorithm, extractable, keyUsages) {
      const scheme = schemeNamed(names, algorithm);
      if (!scheme) return undefined;
      const [format, usages] = [toFormat(keyFormat), toUsages(keyUsages)];
      return platform.unwrap(wrapped, unwrappingKey, unwrapAlgorithm).then((bytes) => {
        try {
          return importKey(scheme, format, format === 'jwk' ? parseJson(bytes) : bytes, Boolean(extractable), usages);
        } finally {
          bytes.fill(0);
        }
      });
    },
    digest: (algorithm, data) =>
      names.has(XOF) && nameOf(algorithm) === XOF ? digest(platform, algorithm, data) : undefined,
  };

  const entries = (Object.keys(METHODS) as Method[]).map((method) => [
    method,
    async (...args: unknown[]) => {
      if (args.length < METHODS[method])
        throw new TypeError(`${method} needs ${METHODS[method]} arguments, got ${args.length}.`);
      return served[method]?.(...args) ?? platform.forward(method, args);
    },
  ]);
  return Object.fromEntries(entries);
}
