// Runs a batch without blocking the event loop: its inputs are copied at once, and its chunks then wait their turns.

import { copyInto, isBytes } from '../checks/bytes.ts';
import { atIndex } from '../checks/errors.ts';
import { throwIfAborted } from '../checks/options.ts';
import type { Signal } from '../checks/value-types.ts';
import { MAX_ITEMS } from '../platform/abi.ts';
import { type Batch, type Chunk, inputBytes, isLong, itemsOf, split, wipeResults } from './batch.ts';
import { Item, type PreparedKey } from './request.ts';

/** With no other thread, one request is as long as the event loop waits. */
const ITEMS_PER_TURN = 16;
/** Of the widest back end. */
const LANES = 8;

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

/** Wipes `copy` if it succeeds. */
async function runChunk<Result>(batch: Batch<Result>, chunk: Chunk, copy: Uint8Array, signal: Signal | undefined) {
  const { engine, call, shape } = batch;
  throwIfAborted(signal);
  const items = restore(batch, itemsOf(batch, chunk), copy);
  if (!(shape.inSteps && isLong(items[0]))) {
    const results = await engine.runAsync(call, shape, items, chunk.first);
    copy.fill(0);
    return results;
  }
  const steps = shape.inSteps(items[0]);
  try {
    let next = steps.next();
    while (!next.done) {
      throwIfAborted(signal);
      next = steps.next(await Promise.all(next.value.map(({ shape, items }) => engine.runAsync(call, shape, items))));
    }
    copy.fill(0);
    return [next.value];
  } catch (error) {
    throw atIndex(error, chunk.first);
  } finally {
    steps.return(undefined as Result);
  }
}

/**
 * Takes every chunk's inputs out of the caller's hands. Snapshots are made from the last chunk backwards, and meanwhile
 * the first chunks go straight to any thread that is free, so that the other cores do not wait for the copy.
 */
function takeInputs<Result>(
  batch: Batch<Result>,
  chunks: Chunk[],
  copies: Map<Chunk, Uint8Array>,
  onStart: (chunk: Chunk, running: Promise<Result[]>) => void,
): void {
  const { engine, call, shape } = batch;
  // The event loop is held up here, so starting chunks may copy no more bytes than the snapshots do.
  let allowance = 0;
  let back = chunks.length;
  for (let front = 0; front < back; front++) {
    const items = itemsOf(batch, chunks[front]);
    const cost = engine.threaded && !isLong(items[0]) ? engine.requestBytes(call, shape, items) : Infinity;
    while (front < back) {
      const running = cost <= allowance && engine.startNow(call, shape, items, chunks[front].first);
      if (running) {
        onStart(chunks[front], running);
        allowance -= cost;
        break;
      }
      const last = chunks[--back];
      const copy = snapshot(batch, itemsOf(batch, last));
      copies.set(last, copy);
      allowance += copy.length;
    }
  }
}

/** Copies the inputs and holds the keys before it first waits. */
export async function runBatchAsync<Result>(batch: Batch<Result>, signal: Signal | undefined): Promise<Result[]> {
  const { engine, items } = batch;
  const { width } = engine.gate;
  // A small batch is spread over the threads, in chunks that still fill the lanes.
  const spread = Math.min(MAX_ITEMS, LANES * Math.ceil(items.length / (LANES * width)));
  const chunks = split(batch, engine.threaded ? spread : ITEMS_PER_TURN);
  const keys = new Set<PreparedKey>();
  for (const chunk of chunks) for (const { key } of itemsOf(batch, chunk)) if (!isBytes(key)) keys.add(key);

  const copies = new Map<Chunk, Uint8Array>();
  const results = new Array<Result>(items.length);
  const failures: { first: number; error: unknown }[] = [];
  const tasks: Promise<void>[] = [];
  const record = async (chunk: Chunk, running: Promise<Result[]>) => {
    try {
      const done = await running;
      for (let index = 0; index < done.length; index++) results[chunk.first + index] = done[index];
      copies.delete(chunk);
    } catch (error) {
      failures.push({ first: chunk.first, error });
    }
  };
  const waiting = chunks.values();
  const work = async () => {
    for (const chunk of waiting) {
      if (failures.length > 0) return;
      const copy = copies.get(chunk);
      if (copy) await record(chunk, runChunk(batch, chunk, copy, signal));
    }
  };

  for (const key of keys) key.hold();
  try {
    takeInputs(batch, chunks, copies, (chunk, running) => tasks.push(record(chunk, running)));
  } catch (error) {
    failures.push({ first: -1, error });
  }
  tasks.push(...Array.from({ length: Math.min(width, copies.size) }, work));
  await Promise.all(tasks);
  for (const key of keys) key.release();
  for (const copy of copies.values()) copy.fill(0);
  if (failures.length === 0 && !signal?.aborted) return results;
  wipeResults(results);
  // Chunks start in order and all that started have ended, so this is the first bad item of the whole batch.
  throw failures.length > 0 ? failures.sort((a, b) => a.first - b.first)[0].error : signal?.reason;
}
