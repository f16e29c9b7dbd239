// Feeds a job, in one call or from a stream.

import { byteLength, checkBytes, viewOf } from '../checks/bytes.ts';
import { PqError } from '../checks/errors.ts';
import { throwIfAborted } from '../checks/options.ts';
import { explain } from '../encoding/refusal.ts';
import { nextTurn } from '../engine/scheduling.ts';
import { open, unlessAborted } from '../engine/stream.ts';
import type { Bytes } from '../index.ts';
import type { Signal } from '../schemes/scheme-types.ts';
import { CHUNK_BYTES } from './payload.ts';
import { concat, type Job, type Sink } from './sink.ts';

export type Start = (output: Sink<Bytes>) => Job;

const collectInto = (pieces: Bytes[]): Sink<Bytes> => ({
  write(piece) {
    if (piece.length > 0) pieces.push(piece);
  },
  end() {},
});

/** The caller's bytes in short views, so that no layer holds much at once. */
function* slicesOf(call: string, name: string, value: unknown): Generator<Uint8Array> {
  const length = checkBytes(call, name, value);
  const bytes = value as Uint8Array;
  for (let at = 0; at < length; at += CHUNK_BYTES) {
    if (byteLength(bytes) < length) throw new PqError('ERR_PQ_TYPE', `${call}: ${name} was detached while in use.`);
    yield viewOf(bytes, at, Math.min(CHUNK_BYTES, length - at));
  }
}

export function runWhole(call: string, name: string, input: unknown, start: Start): Bytes {
  const pieces: Bytes[] = [];
  const job = start(collectInto(pieces));
  try {
    for (const slice of slicesOf(call, name, input)) job.write(slice);
    job.end();
    return concat(pieces);
  } catch (error) {
    throw explain(`${call}: ${name}`, error);
  } finally {
    job.wipe();
    for (const piece of pieces) piece.fill(0);
  }
}

export function runStream(call: string, name: string, input: unknown, signal: Signal | undefined, start: Start) {
  const pieces: Bytes[] = [];
  const job = start(collectInto(pieces));
  const source = open(call, input);
  async function* output() {
    let finished = false;
    let n = 0;
    try {
      yield* pieces.splice(0);
      for (;;) {
        const { done, value } = await (signal ? unlessAborted(source.next(), signal) : source.next());
        if (done) break;
        for (const slice of slicesOf(call, `each chunk of ${name}`, value)) {
          job.write(slice);
          yield* pieces.splice(0);
          if (++n % 16 === 0) await nextTurn();
          throwIfAborted(signal);
        }
      }
      finished = true;
      job.end();
      yield* pieces.splice(0);
    } catch (error) {
      yield* pieces.splice(0);
      throw explain(`${call}: ${name}`, error);
    } finally {
      job.wipe();
      source.close(finished);
    }
  }
  const it = output();
  return new ReadableStream<Bytes>(
    {
      async pull(controller) {
        const { done, value } = await it.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: () => void it.return(),
    },
    { highWaterMark: 0 },
  );
}
