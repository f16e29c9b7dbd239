// SHAKE256 over input of any length, which passes through the arena a piece at a time.

import { EMPTY, viewOf } from '../checks/bytes.ts';
import { PqError } from '../checks/errors.ts';
import { Field, Flag, HASH_STATE_BYTES, Operation } from '../platform/abi.ts';
import { ARENA_BYTES } from '../platform/binary.ts';
import type { Bytes } from '../schemes/scheme-types.ts';
import { readOutput, shape } from '../schemes/specs.ts';
import { type Engine, Item } from './engine.ts';

/** Small enough to be copied, hashed and wiped within the cache. */
export const PIECE_BYTES = 128 << 10;
const LONGEST_OUTPUT = ARENA_BYTES / 2;

const ABSORB = shape('SHAKE256', Operation.hash, { key: HASH_STATE_BYTES }, (reply, index, item) => {
  const start = reply.field(index, Field.key);
  (item.key as Uint8Array).set(reply.bytes.subarray(start, start + HASH_STATE_BYTES));
});

export class Shake256 {
  readonly #engine: Engine;
  readonly #call: string;
  /** All zeros is also the state of a hash that has absorbed nothing. */
  readonly #state = new Uint8Array(HASH_STATE_BYTES);

  constructor(engine: Engine, call: string) {
    this.#engine = engine;
    this.#call = call;
  }

  /** Absorbs `bytes` from `start` up to `end`. */
  update(bytes: Uint8Array, start = 0, end = bytes.length): this {
    for (let at = start; at < end; at += PIECE_BYTES) this.#engine.run(this.#call, ABSORB, this.#piece(bytes, at, end));
    return this;
  }

  /** The same for one piece at most, off this thread where there are others. */
  async updateAsync(bytes: Uint8Array, start: number, end: number): Promise<void> {
    await this.#engine.runAsync(this.#call, ABSORB, this.#piece(bytes, start, end));
  }

  /** Ends the hash, and wipes it. */
  digest(length: number): Bytes {
    try {
      if (length > LONGEST_OUTPUT) {
        throw new PqError(
          'ERR_PQ_LENGTH',
          `${this.#call}: the output must be at most ${LONGEST_OUTPUT} bytes, got ${length}.`,
        );
      }
      const finish = shape('SHAKE256', Operation.hash, { key: HASH_STATE_BYTES, output: length }, readOutput(length));
      return this.#engine.run(this.#call, finish, [new Item(this.#state, EMPTY, EMPTY, 0, EMPTY, Flag.resume)])[0];
    } finally {
      this.#state.fill(0);
    }
  }

  #piece(bytes: Uint8Array, start: number, end: number): Item[] {
    const length = Math.min(PIECE_BYTES, end - start);
    return [new Item(this.#state, EMPTY, viewOf(bytes, start, length), length, EMPTY, Flag.resume | Flag.suspend)];
  }
}
