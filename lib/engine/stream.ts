// Feeds a stream into a hash on this thread, in constant memory, and in the turns that the scheduler gives.

import { checkBytes, viewOf } from '../checks/bytes.ts';
import { throwIfAborted } from '../checks/options.ts';
import type { Signal } from '../checks/value-types.ts';
import type { Engine } from './engine.ts';
import { BYTE_COST, type Steps } from './request.ts';
import { PIECE_BYTES } from './shake.ts';
import { CHUNK_COST, checkAttached, type Source } from './source.ts';

/** Reads `source` to its end, and runs the steps that `absorb` gives for each piece of it. */
export async function absorbStream(
  engine: Engine,
  call: string,
  source: Source,
  absorb: (piece: Uint8Array) => Steps<void>,
  signal: Signal | undefined,
): Promise<void> {
  const spend = engine.scheduler().budget();
  for (;;) {
    const { done, value } = await source.read(signal);
    if (done) return;
    const length = checkBytes(call, 'each chunk of message', value);
    const chunk = value as Uint8Array;
    // An empty chunk takes a turn too, or a source of them would never let the event loop in.
    for (let at = 0; at < length || at === 0; at += PIECE_BYTES) {
      const size = Math.min(length - at, PIECE_BYTES);
      const turn = spend((CHUNK_COST + size * BYTE_COST) * engine.slowness);
      if (turn) await turn;
      throwIfAborted(signal);
      checkAttached(call, chunk, length);
      if (size > 0) engine.runSteps(call, absorb(viewOf(chunk, at, size)));
    }
  }
}
