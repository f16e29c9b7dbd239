// `pqmagic/utils.js`, which stands in for the entry point of that name in @noble/post-quantum.

import { allocate, checkBytes, checkLength, copyInto, copyOf, equalBytes as sameBytes } from './checks/bytes.ts';
import { callError, describe, wrongType } from './checks/errors.ts';
import type { Bytes } from './checks/value-types.ts';
import type { Hash } from './noble/noble-types.ts';
import { readHash } from './noble/prehash.ts';
import { randomBytes as freshBytes } from './platform/random.ts';
import { prefixOf } from './schemes/dsa-items.ts';

export type { CryptoKeys, KEM, Signer, SigOpts, VerOpts } from './noble/noble-types.ts';

/** Noble's limit. */
const MOST_RANDOM_BYTES = 65536;

/**
 * An array of no bytes.
 *
 * @example
 * ml_dsa65.sign(message, secretKey, { context: EMPTY });
 */
export const EMPTY: Bytes = /* @__PURE__ */ new Uint8Array(0);

/**
 * Gives back `value`, or throws unless it is a Uint8Array, of this length if one is given. `title` names it in the
 * error.
 *
 * @example
 * abytes(seed, 32, 'seed');
 */
export function abytes(value: Uint8Array, length?: number, title = 'value'): Bytes {
  if (length === undefined) checkBytes('abytes', title, value);
  else checkLength('abytes', title, value, length);
  return value as Bytes;
}

/**
 * Gives up to 65,536 random bytes, from the source that pqmagic's own keys come from.
 *
 * @example
 * const seed = randomBytes(32);
 */
export function randomBytes(length = 32): Bytes {
  if (!Number.isInteger(length) || length < 0 || length > MOST_RANDOM_BYTES) {
    const [code, got] =
      typeof length === 'number' ? (['ERR_PQ_LENGTH', length] as const) : (['ERR_PQ_TYPE', describe(length)] as const);
    throw callError(code, 'randomBytes', `length must be an integer from 0 to ${MOST_RANDOM_BYTES}, got ${got}`);
  }
  return freshBytes('randomBytes', length);
}

/**
 * Joins arrays of bytes into a new one.
 *
 * @example
 * concatBytes(header, body);
 */
export function concatBytes(...parts: Uint8Array[]): Bytes {
  const lengths = parts.map((part) => checkBytes('concatBytes', 'each part', part));
  const whole = allocate(lengths.reduce((sum, length) => sum + length, 0));
  parts.reduce((at, part, index) => copyInto('concatBytes', whole, at, part, lengths[index]), 0);
  return whole;
}

/**
 * Gives a copy of an array of bytes, in memory of its own.
 *
 * @example
 * const kept = copyBytes(secretKey);
 */
export const copyBytes = (bytes: Uint8Array): Bytes => copyOf(bytes, checkBytes('copyBytes', 'bytes', bytes));

/**
 * Whether two arrays hold the same bytes. It takes the same time wherever two of one length differ.
 *
 * @example
 * equalBytes(sharedSecret, received); // true
 */
export function equalBytes(a: Uint8Array, b: Uint8Array): boolean {
  checkBytes('equalBytes', 'a', a);
  checkBytes('equalBytes', 'b', b);
  return sameBytes(a, b);
}

type Numbers = ArrayBufferView & { fill(value: number): unknown };

/**
 * Fills typed arrays, and lists of them, with zeros.
 *
 * @example
 * cleanBytes(secretKey, sharedSecret);
 */
export function cleanBytes(...arrays: (Numbers | Numbers[])[]): void {
  for (const array of arrays.flat()) {
    if (typeof array?.fill !== 'function') throw wrongType('cleanBytes', 'each array', 'a typed array', array);
    array.fill(0);
  }
}

/**
 * Frames a message as M', which `internal.sign` must get to sign as `sign` does.
 *
 * @example
 * ml_dsa65.internal.sign(getMessage(message, context), secretKey);
 */
export function getMessage(message: Uint8Array, context?: Uint8Array): Bytes {
  checkBytes('getMessage', 'message', message);
  return concatBytes(prefixOf('getMessage', context), message);
}

/**
 * Hashes a message and frames it as M', which `internal.sign` must get to sign as `prehash(hash).sign` does.
 *
 * @example
 * ml_dsa65.internal.sign(getMessagePrehash(sha512, message), secretKey);
 */
export function getMessagePrehash(hash: Hash, message: Uint8Array, context?: Uint8Array): Bytes {
  const call = 'getMessagePrehash';
  const { oid, digest } = readHash(call, hash, 0);
  return concatBytes(prefixOf(call, context, oid), digest(call, message));
}

/**
 * Throws ERR_PQ_OPTION unless `prehash` takes this hash at a security level of `strength` bits.
 *
 * @example
 * checkHash(sha512, 192);
 */
export function checkHash(hash: Hash, strength = 0): void {
  readHash('checkHash', hash, strength);
}

// noble's own code.
export {
  aarray,
  aobject,
  astring,
  type BytesCoder,
  type BytesCoderLen,
  baswap64If,
  byteSwap64,
  type Coder,
  checkOptKeys,
  getMask,
  SIG_OPT_KEYS,
  splitCoder,
  type TArg,
  type TRet,
  type TypedArg,
  type TypedRet,
  VER_OPT_KEYS,
  validateOpts,
  validateSigOpts,
  validateVerOpts,
  vecCoder,
} from '@noble/post-quantum/utils.js';
