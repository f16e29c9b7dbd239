// Random bytes from an engine's own source, which on the addon is the operating system with no pool in between.

import { copyOf, EMPTY, viewOf } from '../checks/bytes.ts';
import type { Bytes } from '../checks/value-types.ts';
import { Field, Operation } from '../platform/abi.ts';
import { Item, type Steps, shape, step } from './request.ts';

/** The engine draws any input that an item leaves out. This asks `algorithm` for nothing much, and reads that input back. */
export function randomBytes(algorithm: number, length: number): Steps<Bytes> {
  const drawing = shape<Bytes>({
    operation: Operation.slotSizes,
    algorithm,
    input: length,
    output: 8,
    readsOperands: true,
    read: (reply, index) => copyOf(viewOf(reply.bytes, reply.field(index, Field.input), length)),
  });
  return step(drawing, new Item(EMPTY, undefined));
}
