// Feeds a Node stream, a web stream or any iterable of bytes into a hash, in constant memory.

import { byteLength, checkBytes, isBytes, viewOf } from '../checks/bytes.ts';
import { describe, PqError } from '../checks/errors.ts';
import { throwIfAborted } from '../checks/options.ts';
import type { Signal, WebStream } from '../checks/value-types.ts';
import { nextTurn } from './scheduling.ts';
import { PIECE_BYTES } from './shake.ts';

/** A source that is always ready never lets the event loop in, so it is made to after this much. */
const BYTES_PER_TURN = 1 << 20;
/** What a chunk costs apart from its bytes, in bytes. */
const CHUNK_COST = 1 << 10;

type Step = { done?: boolean; value?: unknown };

interface Source {
  next(): Step | Promise<Step>;
  /** `finished` is false if the source is given up before its end. */
  close(finished: boolean): unknown;
}

/** Iterators and Node streams that a call was given. A finished one cannot otherwise be told from an empty one. */
const consumed = new WeakSet<object>();

function isDisturbed(stream: WebStream): boolean {
  const nodeSays = (stream as unknown as Record<symbol, unknown>)[Symbol.for('nodejs.stream.disturbed')];
  if (typeof nodeSays === 'boolean') return nodeSays;
  if (typeof Response === 'undefined') return false;
  try {
    // The one standard way to ask. It neither locks nor reads the stream.
    new Response(stream as ReadableStream);
    return false;
  } catch {
    return true;
  }
}

function open(call: string, message: unknown): Source {
  const wrongType = () => {
    const advice = isBytes(message) ? ' Pass [bytes] for a single chunk.' : '';
    const expected = 'a stream or an iterable of Uint8Arrays';
    return new PqError('ERR_PQ_TYPE', `${call}: message must be ${expected}, got ${describe(message)}.${advice}`);
  };
  const alreadyRead = () => new PqError('ERR_PQ_STATE', `${call}: message is a stream that has already been read.`);
  if (typeof message !== 'object' || message === null || ArrayBuffer.isView(message)) throw wrongType();

  const web = message as WebStream;
  if (typeof web.getReader === 'function') {
    if (web.locked || isDisturbed(web)) throw alreadyRead();
    const reader = web.getReader();
    const close = (finished: boolean) => {
      const cancelled = finished || reader.cancel();
      reader.releaseLock();
      return cancelled;
    };
    return { next: () => reader.read(), close };
  }

  const node = message as { readableDidRead?: boolean; readableEnded?: boolean; destroy?(): void };
  if (node.readableDidRead || node.readableEnded || consumed.has(node)) throw alreadyRead();
  const iterable = message as Partial<AsyncIterable<unknown> & Iterable<unknown>>;
  const iterator = iterable[Symbol.asyncIterator]?.() ?? iterable[Symbol.iterator]?.();
  if (!iterator) throw wrongType();
  if (consumed.has(iterator)) throw alreadyRead();
  consumed.add(iterator);
  // A Node stream hands out any number of iterators, which then race for its chunks.
  if (node.readableEnded === false) consumed.add(node);
  const abandon = () => {
    // A stalled Node stream would keep `return` waiting, and its file open.
    if (node.readableEnded === false) node.destroy?.();
    return iterator.return?.();
  };
  return { next: () => iterator.next(), close: (finished) => finished || abandon() };
}

/** Stops waiting for a stalled source when the signal aborts. */
function unlessAborted(step: Step | Promise<Step>, signal: Signal): Promise<Step> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener('abort', abort);
    if (signal.aborted) abort();
    Promise.resolve(step)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}

export async function absorbStream(
  call: string,
  absorb: (piece: Uint8Array) => void,
  message: unknown,
  signal: Signal | undefined,
): Promise<void> {
  const source = open(call, message);
  let finished = false;
  let spent = 0;
  const rest = async () => {
    spent = 0;
    await nextTurn();
    throwIfAborted(signal);
  };
  try {
    for (;;) {
      const { done, value } = await (signal ? unlessAborted(source.next(), signal) : source.next());
      if (done) break;
      const length = checkBytes(call, 'each chunk of message', value);
      const chunk = value as Uint8Array;
      for (let at = 0; at < length; at += PIECE_BYTES) {
        // Only a chunk too long for one turn is left half read.
        if (at > 0 && at % BYTES_PER_TURN === 0) await rest();
        if (byteLength(chunk) < length) throw new PqError('ERR_PQ_TYPE', `${call}: a chunk was detached while in use.`);
        const end = Math.min(length, at + PIECE_BYTES);
        absorb(viewOf(chunk, at, end - at));
        spent += end - at;
      }
      spent += CHUNK_COST;
      if (spent >= BYTES_PER_TURN) await rest();
    }
    finished = true;
  } finally {
    // Neither a slow close nor a failed one may hide the outcome.
    (async () => source.close(finished))().catch(() => {});
  }
}
