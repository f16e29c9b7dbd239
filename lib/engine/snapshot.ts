// The copy that an async call takes of its items' bytes. They lie end to end, with no view for each until its turn
// comes, because many views would keep the garbage collector busy.

import { copyInto, EMPTY, isBytes } from '../checks/bytes.ts';
import { inputBytes } from './batch.ts';
import { Item, type Shape } from './request.ts';

export function snapshotBytes(shape: Shape<unknown>, items: readonly Item[]): number {
  let bytes = 0;
  for (const item of items) bytes += inputBytes(shape, item);
  return bytes;
}

/** Copies to `copy` from `start` on, where it must be unused. If that fails, it is left so. */
export function snapshot(
  call: string,
  shape: Shape<unknown>,
  items: readonly Item[],
  copy: Uint8Array,
  start = 0,
): void {
  let at = start;
  try {
    for (const { key, input, message, messageLength } of items) {
      if (isBytes(key)) {
        copyInto(call, copy, at, key, shape.key);
        at += shape.key;
      }
      if (input) {
        copyInto(call, copy, at, input, shape.input);
        at += shape.input;
      }
      copyInto(call, copy, at, message, messageLength);
      at += messageLength;
    }
  } catch (error) {
    copy.fill(0, start);
    throw error;
  }
}

/** The same items, over their snapshot. */
export function restore(shape: Shape<unknown>, items: readonly Item[], copy: Uint8Array, start = 0): Item[] {
  let at = start;
  const next = (length: number) => {
    at += length;
    return length === 0 ? EMPTY : copy.subarray(at - length, at);
  };
  return items.map(
    ({ key, input, messageLength, prefix, flags }) =>
      new Item(
        isBytes(key) ? next(shape.key) : key,
        input && next(shape.input),
        next(messageLength),
        messageLength,
        prefix,
        flags,
      ),
  );
}
