import type { Bytes } from '../types.ts';

/** Zeros that can be wiped for good. A short array made the usual way lives in the heap, where it is copied about. */
export function allocate(length: number): Bytes {
  return new Uint8Array(new ArrayBuffer(length));
}
