// Checks on the caller's byte strings. They read the runtime's own view of an array, so they accept one from any realm,
// ignore an overridden `length`, and run none of the caller's code.

import { callError, wrongType } from './errors.ts';
import type { Bytes } from './value-types.ts';

const typedArray = Object.getPrototypeOf(Uint8Array.prototype);
const getter = <Value>(name: PropertyKey) =>
  Object.getOwnPropertyDescriptor(typedArray, name)?.get as (this: unknown) => Value;
const tagOf = getter<string | undefined>(Symbol.toStringTag);
const lengthOf = getter<number>('length');
const bufferOf = getter<ArrayBufferLike>('buffer');
const offsetOf = getter<number>('byteOffset');

export const EMPTY = new Uint8Array(0);

export function isBytes(value: unknown): value is Uint8Array {
  return tagOf.call(value) === 'Uint8Array';
}

export function byteLength(bytes: Uint8Array): number {
  return lengthOf.call(bytes);
}

/** A detached or out-of-bounds array claims to be empty, but its methods throw. */
function isDetached(bytes: Uint8Array): boolean {
  try {
    typedArray.at.call(bytes, 0);
    return false;
  } catch (error) {
    if ((error as Error).name !== 'TypeError') throw error;
    return true;
  }
}

/** The length of the argument `name` of `call`, which must be bytes. */
export function checkBytes(call: string, name: string, value: unknown): number {
  if (!isBytes(value)) {
    throw wrongType(
      call,
      name,
      'a Uint8Array',
      value,
      typeof value === 'string' ? 'Encode or decode it first' : undefined,
    );
  }
  const length = byteLength(value);
  if (length === 0 && isDetached(value)) {
    throw callError('ERR_PQ_TYPE', call, `${name} must be a Uint8Array, got one that is detached`);
  }
  return length;
}

/** `value`, which must be exactly `expected` bytes. `order` lists the arguments, where they are easily swapped. */
export function checkLength(call: string, name: string, value: unknown, expected: number, order?: string): Uint8Array {
  const length = checkBytes(call, name, value);
  if (length !== expected) {
    const advice = order && `The arguments are (${order})`;
    throw callError('ERR_PQ_LENGTH', call, `${name} must be ${expected} bytes, got ${length}`, advice);
  }
  return value as Uint8Array;
}

/**
 * A view of fixed length. Unlike `subarray`, it asks no subclass for a constructor. Take no view of a short secret that
 * was not made by `allocate`: the runtime moves its bytes out of the heap, and leaves the old ones where no wipe reaches.
 */
export function viewOf(bytes: Uint8Array, start: number, length: number): Uint8Array {
  return new Uint8Array(bufferOf.call(bytes), offsetOf.call(bytes) + start, length);
}

/** Zeros that can be wiped for good. A short array made the usual way lives in the heap, where it is copied about. */
export function allocate(length: number): Bytes {
  return new Uint8Array(new ArrayBuffer(length));
}

/** A private copy of an array that was found to be `length` bytes. */
export function copyOf(bytes: Uint8Array, length = byteLength(bytes)): Bytes {
  const copy = allocate(length);
  copyInto('pqmagic', copy, 0, bytes, length);
  return copy;
}

/** V8 keeps arrays of up to 64 bytes in its heap, JavaScriptCore up to 1,000, and SpiderMonkey up to 1,024. */
const mayBeInHeap = (bytes: Uint8Array): boolean => byteLength(bytes) <= 1024;

/** Takes over a secret that will be kept or viewed. A short one is moved to where the runtime leaves no copies of it. */
export function outOfHeap<Given extends Uint8Array>(secret: Given): Given | Bytes {
  if (!mayBeInHeap(secret)) return secret;
  const copy = copyOf(secret);
  secret.fill(0);
  return copy;
}

/** Lends `use` the caller's secret, in a form that it may take views of. */
export function viewable<Result>(secret: Uint8Array, use: (bytes: Uint8Array) => Result): Result {
  if (!mayBeInHeap(secret)) return use(secret);
  const copy = copyOf(secret);
  try {
    return use(copy);
  } finally {
    copy.fill(0);
  }
}

/** Shared memory is copied, or another thread could change it between its check and its use. */
export const unshared = (view: Uint8Array): Uint8Array =>
  view.buffer[Symbol.toStringTag] === 'ArrayBuffer' ? view : copyOf(view);

/** A library's result as a plain array that owns its memory. Only one that is part of something larger is copied. */
export const owned = (bytes: Uint8Array): Bytes =>
  bytes.buffer.byteLength === bytes.length ? new Uint8Array(bytes.buffer as ArrayBuffer) : copyOf(bytes);

export const totalLength = (parts: readonly ArrayLike<number>[]): number =>
  parts.reduce((sum, part) => sum + part.length, 0);

/** Joins parts that are pqmagic's own, or views from `viewOf`. */
export function concat(parts: readonly ArrayLike<number>[]): Bytes {
  const whole = allocate(totalLength(parts));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/**
 * Copies an argument that was found to be `length` bytes, and gives where it ends. Another thread can grow shared memory
 * at any moment, so if this throws, it may have written anywhere from `offset` on.
 */
export function copyInto(call: string, target: Uint8Array, offset: number, bytes: Uint8Array, length: number): number {
  if (length === 0) return offset;
  try {
    target.set(bytes, offset);
    if (byteLength(bytes) === length) return offset + length;
  } catch (error) {
    // Otherwise it no longer fits, which is the same fault.
    if (byteLength(bytes) === length) throw error;
  }
  throw callError('ERR_PQ_LENGTH', call, `an argument changed its length during the call`);
}

/** Takes the same time wherever two arrays of one length differ. */
export function equalBytes(a: Uint8Array, b: Uint8Array): boolean {
  const length = byteLength(a);
  if (length !== byteLength(b)) return false;
  let difference = 0;
  for (let i = 0; i < length; i++) difference |= a[i] ^ b[i];
  return difference === 0;
}
