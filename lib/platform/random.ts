// The one source of randomness. It asks the kernel wherever that can be reached, and keeps no pool: a clone of a
// running machine would repeat any state that lies in the process, and only the kernel is told that it was cloned.

import { allocate } from '../checks/bytes.ts';
import { callError, PqError, unlessOverflow } from '../checks/errors.ts';
import type { Bytes } from '../checks/value-types.ts';
import type { RandomSource } from './binary.ts';
import { lacking } from './globals.ts';
import { platform } from './node.ts';

const hostRandom: RandomSource = (buffer, offset, length) => {
  if (!globalThis.crypto?.getRandomValues) lacking('crypto.getRandomValues');
  crypto.getRandomValues(new Uint8Array(buffer, offset, length));
  return true;
};

let source: RandomSource | undefined;

/** Fills up to 65,536 bytes of a buffer, which is the most that getRandomValues gives, or throws ERR_PQ_RANDOM. */
export function fillRandom(call: string, buffer: ArrayBuffer, offset: number, length: number): void {
  source ??= platform.kernelRandom?.(hostRandom) ?? hostRandom;
  let cause: Error | undefined;
  // Not `attempt`, whose closures would cost a hundredth of an ML-KEM key pair.
  try {
    if (length === 0 || source(buffer, offset, length)) return;
  } catch (error) {
    if (error instanceof PqError) throw error;
    cause = unlessOverflow(error);
  }
  throw callError('ERR_PQ_RANDOM', call, "the platform's random source failed", undefined, { cause });
}

export function randomBytes(call: string, length: number): Bytes {
  const bytes = allocate(length);
  fillRandom(call, bytes.buffer, 0, length);
  return bytes;
}
