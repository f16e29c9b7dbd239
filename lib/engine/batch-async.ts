// Async batches and single calls: their inputs are copied at once, and their chunks then wait for the scheduler.

import { copyInto, isBytes } from '../checks/bytes.ts';
import { atIndex, PqError } from '../checks/errors.ts';
import type { Signal } from '../checks/value-types.ts';
import { type Batch, type Chunk, inputBytes, isLong, itemsOf, MOST_BYTES, split, wipeResults } from './batch.ts';
import type { Engine } from './engine.ts';
import { runTasks } from './job.ts';
import { costOf, Item, type PreparedKey, type Shape, type Steps } from './request.ts';
import { PIECE_COST } from './scheduler.ts';

/** A smaller piece would not repay its trip to another thread. */
const LEAST_COST = PIECE_COST / 4;
/** About this many bytes are wiped for the cost of a piece. */
const WIPED_PER_PIECE = 8 << 20;

/** The caller's bytes for a chunk, end to end. It has no view for each item, which would keep the collector busy. */
function snapshot({ call, shape }: Batch<unknown>, items: Item[]): Uint8Array {
  const copy = new Uint8Array(items.reduce((sum, item) => sum + inputBytes(shape, item), 0));
  let used = 0;
  const keep = (bytes: Uint8Array, length: number) => {
    copyInto(call, copy, used, bytes, length);
    used += length;
  };
  try {
    for (const { key, input, message, messageLength } of items) {
      if (isBytes(key)) keep(key, shape.key);
      if (input) keep(input, shape.input);
      keep(message, messageLength);
    }
  } catch (error) {
    copy.fill(0);
    throw error;
  }
  return copy;
}

/** The chunk's items, over its snapshot. */
function restore({ shape }: Batch<unknown>, items: Item[], copy: Uint8Array): Item[] {
  let used = 0;
  const next = (length: number) => {
    used += length;
    return copy.subarray(used - length, used);
  };
  return items.map(
    ({ key, input, messageLength, prefix }) =>
      new Item(
        isBytes(key) ? next(shape.key) : key,
        input && next(shape.input),
        next(messageLength),
        messageLength,
        prefix,
      ),
  );
}

/** Chunks of one piece's cost, or less where that spreads a small batch over the threads. */
function cut(batch: Batch<unknown>): Chunk[] {
  const { engine, shape, items } = batch;
  if (items.length === 1) return [{ first: 0, end: 1 }];
  const share = engine.threaded ? (items.length * shape.cost * engine.slowness) / engine.scheduler().threads : Infinity;
  return split(batch, Math.min(PIECE_COST, Math.max(LEAST_COST, share)) / engine.slowness);
}

/** Whether a chunk is one item that is too much for one request. */
function needsSteps({ engine, shape }: Batch<unknown>, [item]: Item[]): boolean {
  return shape.inSteps !== undefined && (isLong(item) || costOf(shape, item) * engine.slowness > PIECE_COST);
}

/** Gigabytes may be left, which would stall the event loop if they were wiped at once. */
async function wipeInTurns(engine: Engine, copies: Uint8Array[]): Promise<void> {
  const scheduler = engine.scheduler();
  for (const copy of copies) {
    for (let at = 0; at < copy.length; at += WIPED_PER_PIECE) {
      const piece = copy.subarray(at, at + WIPED_PER_PIECE);
      const turn = scheduler.turn((PIECE_COST * piece.length) / WIPED_PER_PIECE);
      if (turn) await turn;
      piece.fill(0);
    }
  }
}

/** Copies the inputs and holds the keys before it first waits. An error names its item unless the call is `single`. */
export async function runBatchAsync<Result>(
  batch: Batch<Result>,
  signal: Signal | undefined,
  single = false,
): Promise<Result[]> {
  const { engine, call, shape } = batch;
  const chunks = cut(batch);
  const results = new Array<Result>(batch.items.length);
  /** By chunk, until it is wiped. */
  const copies: (Uint8Array | undefined)[] = [];
  const held: PreparedKey[] = [];

  function* begin(index: number): Steps<void> {
    const [chunk, copy] = [chunks[index], copies[index] as Uint8Array];
    const items = restore(batch, itemsOf(batch, chunk), copy);
    const first = single ? undefined : chunk.first;
    if (shape.inSteps && needsSteps(batch, items)) {
      try {
        results[chunk.first] = yield* shape.inSteps(items[0]);
      } catch (error) {
        throw atIndex(error, first);
      }
    } else {
      const [done] = yield [{ shape, items, first }];
      for (let at = 0; at < done.length; at++) results[chunk.first + at] = done[at] as Result;
    }
    if (copy.length > WIPED_PER_PIECE) return;
    copy.fill(0);
    copies[index] = undefined;
  }

  try {
    let joinable = chunks.length === 1;
    for (const chunk of chunks) {
      const items = itemsOf(batch, chunk);
      joinable &&= !needsSteps(batch, items);
      copies.push(snapshot(batch, items));
      for (const { key } of items) {
        if (isBytes(key) || key === held.at(-1)) continue;
        key.hold();
        held.push(key);
      }
    }
    await runTasks(engine, call, { length: chunks.length, begin, joinable }, signal);
    return results;
  } catch (error) {
    wipeResults(results);
    throw error;
  } finally {
    for (const key of held) key.release();
    const left = copies.filter((copy) => copy !== undefined);
    if (left.length === 1 && left[0].length <= WIPED_PER_PIECE) left[0].fill(0);
    else if (left.length > 0) await wipeInTurns(engine, left);
  }
}

export function runOneAsync<Result>(
  engine: Engine,
  call: string,
  shape: Shape<Result>,
  item: Item,
  signal: Signal | undefined,
): Promise<Result> {
  if (item.messageLength > MOST_BYTES) {
    throw new PqError(
      'ERR_PQ_LENGTH',
      `${call}: message must be at most 2 GiB, got ${item.messageLength} bytes. Pass it as a stream.`,
    );
  }
  return runBatchAsync({ engine, call, shape, items: [item] }, signal, true).then(([result]) => result);
}
