// `pqmagic/hpke`: one message to one public key. What is exported here is kept for good.

import { checkBytes, concat, EMPTY, isBytes, unshared, viewable, viewOf } from './checks/bytes.ts';
import { callError, hasCode, wrongType } from './checks/errors.ts';
import { illTyped, readOptions } from './checks/options.ts';
import type { Bytes } from './checks/value-types.ts';
import { openBase, sealBase } from './hpke/base-mode.ts';
import { refuseOtherCopy } from './keys/identify.ts';
import { describeKey, stateOf } from './keys/key-token.ts';
import type { DecapsulationKey, EncapsulationKey } from './keys/key-types.ts';
import { TAG_BYTES } from './symmetric/primitives.ts';
import type { KemRow } from './table/algorithms.ts';

/**
 * The options of `seal` and `open`. A message opens only under the bytes that it was sealed with.
 *
 * @example
 * seal(publicKey, plaintext, { info: Buffer.from('customers.iban v1'), aad: Buffer.from(row.id) });
 */
export interface Options {
  /** Says what the message is for. */
  info?: Uint8Array;
  /** Authenticated, and not encrypted or stored: a row's id, for example. */
  aad?: Uint8Array;
}

const MOST_BYTES = 2 ** 30;

/** A view of the argument `name`, which may be up to `extra` bytes past the limit. */
function bytesOf(call: string, name: string, value: unknown, extra = 0): Uint8Array {
  const length = checkBytes(call, name, value);
  if (length > MOST_BYTES + extra) {
    const advice = 'For more, use the streams of pqmagic/age';
    throw callError('ERR_PQ_LENGTH', call, `${name} must hold at most 1 GiB, got ${length} bytes`, advice);
  }
  return length === 0 ? EMPTY : unshared(viewOf(value as Uint8Array, 0, length));
}

function optionsOf(call: string, options: Options | undefined): Required<Options> {
  readOptions(call, options, ['info', 'aad']);
  const { info = EMPTY, aad = EMPTY } = options ?? {};
  if (!isBytes(info)) throw illTyped(call, 'info', 'a Uint8Array', info);
  if (!isBytes(aad)) throw illTyped(call, 'aad', 'a Uint8Array', aad);
  return { info: bytesOf(call, 'info', info), aad: bytesOf(call, 'aad', aad) };
}

/** Checks a KEM's key object, and gives the length of its ciphertexts. */
function checkKey(call: string, kind: 'secret' | 'public', key: unknown): number {
  const [name, state] = [`${kind}Key`, stateOf(key)];
  if (!state) {
    refuseOtherCopy(call, name, key);
    const advice = `It is the first argument, and import${kind === 'secret' ? 'Secret' : 'Public'}Key makes one`;
    throw wrongType(call, name, 'a key object', key, advice);
  }
  const { algorithm, secret } = state.usable(call);
  const { cipherText } = algorithm.lengths as Partial<KemRow['lengths']>;
  if (cipherText && secret === (kind === 'secret')) return cipherText;
  const got = describeKey(algorithm.name, secret);
  throw callError('ERR_PQ_ALGORITHM', call, `${name} must be the ${kind} key of a KEM, got ${got}`);
}

/**
 * Encrypts one message to a public key of any KEM, by HPKE's base mode with HKDF-SHA256 and ChaCha20-Poly1305. It gives
 * the KEM's ciphertext, followed by the cipher's.
 *
 * @example
 * const sealed = seal(key.publicKey, new TextEncoder().encode('hello'));
 */
export function seal(publicKey: EncapsulationKey, plaintext: Uint8Array, options?: Options): Bytes {
  const call = 'hpke seal';
  const { info, aad } = optionsOf(call, options);
  checkKey(call, 'public', publicKey);
  checkBytes(call, 'plaintext', plaintext);
  const { enc, ct } = viewable(plaintext, (bytes) => sealBase(publicKey, info, aad, bytesOf(call, 'plaintext', bytes)));
  return concat([enc, ...ct]);
}

/**
 * Decrypts what `seal` gave. It throws ERR_PQ_DECRYPT alike for a wrong key, `info` or `aad`, and for bytes that were
 * altered or cut short.
 *
 * @example
 * const plaintext = open(key, sealed);
 */
export function open(secretKey: DecapsulationKey, sealed: Uint8Array, options?: Options): Bytes {
  const call = 'hpke open';
  const { info, aad } = optionsOf(call, options);
  const encBytes = checkKey(call, 'secret', secretKey);
  const bytes = bytesOf(call, 'sealed', sealed, encBytes + TAG_BYTES);
  const [enc, ct] = [bytes.subarray(0, encBytes), bytes.subarray(encBytes)];
  try {
    const plaintext = ct.length >= TAG_BYTES && openBase(enc, secretKey, info, aad, ct);
    if (plaintext) return plaintext;
  } catch (error) {
    if (!hasCode(error, 'ERR_PQ_KEY')) throw error;
  }
  const causes = 'it is for another key, info or aad, or it was altered or cut short';
  throw callError('ERR_PQ_DECRYPT', call, `sealed does not open: ${causes}`);
}
