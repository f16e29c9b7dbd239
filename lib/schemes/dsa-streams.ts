// Signing and verifying a stream, apart from the hashing, which each family does in its own way.

import { copyOf } from '../checks/bytes.ts';
import type { Options } from '../checks/options.ts';
import { runStepsAsync } from '../engine/job.ts';
import type { Item } from '../engine/request.ts';
import { type Source, takeSource } from '../engine/source.ts';
import { absorbStream } from '../engine/stream.ts';
import type { Material } from '../keys/material.ts';
import { prefixOf } from './dsa-items.ts';
import type { ReadMessage, Streaming } from './dsa-spec.ts';

/** A call's other arguments, once they are checked. */
interface Checked<Result> {
  options: Options;
  input: Item['input'];
  use(streaming: Streaming): Promise<Result>;
}

/**
 * Takes the stream before `check` reads any other argument, so that it is closed however the call ends. Holds the key
 * and a copy of the input meanwhile. With `reopens`, `message` is a function that opens a stream for each reading.
 */
export async function overStream<Result>(
  call: string,
  key: Material,
  message: unknown,
  reopens: boolean,
  check: () => Checked<Result>,
): Promise<Result> {
  let source: Source | undefined = reopens ? undefined : takeSource(call, 'message', message);
  let input: Uint8Array | undefined;
  key.hold();
  try {
    const { options, input: given, use } = check();
    const { engine } = key.usable(call);
    const prefix = prefixOf(call, options.context);
    input = given && copyOf(given);
    const read: ReadMessage = (absorb) => {
      if (reopens) {
        source?.close();
        source = takeSource(call, 'what message returns', (message as () => unknown)());
      }
      return absorbStream(engine, call, source as Source, absorb, options.signal);
    };
    const run: Streaming['run'] = (steps) => runStepsAsync(engine, call, steps, options.signal);
    return await use({ call, key, input, prefix, reopens, read, run });
  } finally {
    source?.close();
    input?.fill(0);
    key.release();
  }
}
