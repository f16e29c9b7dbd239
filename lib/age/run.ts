// Feeds a codec, in one call or from a stream.

import { checkBytes, concat, unshared, viewable, viewOf } from '../checks/bytes.ts';
import type { Bytes, Signal } from '../checks/value-types.ts';
import { explain } from '../encoding/bad-input.ts';
import { onAbort } from '../engine/abort.ts';
import { chosenEngine } from '../engine/backends.ts';
import { Driver } from '../engine/driver.ts';
import { readChunks } from '../engine/read-chunks.ts';
import { CHUNK_COST } from '../engine/scheduler.ts';
import { type Source, takeSource } from '../engine/source.ts';
import { xWing } from '../schemes/x-wing.ts';
import { runNow, runPaced } from './paced.ts';
import type { Codec, Sink } from './sink.ts';

const collectInto = (chunks: Bytes[]): Sink<Bytes> => ({
  write(chunk) {
    if (chunk.length > 0) chunks.push(chunk);
  },
  end() {},
});

export function runWhole(call: string, name: string, input: unknown, start: (output: Sink<Bytes>) => Codec): Bytes {
  const output: Bytes[] = [];
  const codec = start(collectInto(output));
  try {
    const length = checkBytes(call, name, input);
    runNow(codec.start());
    viewable(input as Uint8Array, (bytes) => {
      for (let at = 0; at < length; ) {
        // In chunks, so that no layer holds much at once.
        const size = Math.min(length - at, Math.ceil(CHUNK_COST / codec.byteCost()));
        runNow(codec.write(unshared(viewOf(bytes, at, size))));
        at += size;
      }
    });
    runNow(codec.end());
    return concat(output);
  } catch (error) {
    throw explain(call, name, error);
  } finally {
    codec.wipe();
    for (const chunk of output) chunk.fill(0);
  }
}

/** What `codec` writes to `output`, as it comes. What it wrote before a failure comes before the error. */
async function* transform(driver: Driver, name: string, source: Source, codec: Codec, output: Bytes[]) {
  try {
    await runPaced(driver, codec.start());
    yield output.splice(0);
    for await (const chunk of readChunks(driver, source, name, codec.byteCost)) {
      await runPaced(driver, codec.write(unshared(chunk())));
      if (output.length > 0) yield output.splice(0);
    }
    await runPaced(driver, codec.end());
    yield output.splice(0);
  } catch (error) {
    driver.end();
    yield output.splice(0);
    throw explain(driver.call, name, error);
  } finally {
    driver.end();
  }
}

/** The source is closed however the call ends, so `start` is where the other arguments are read. */
export function runStream(
  call: string,
  name: string,
  input: unknown,
  start: (output: Sink<Bytes>) => { codec: Codec; signal?: Signal },
) {
  const source = takeSource(call, name, input);
  const output: Bytes[] = [];
  let driver: Driver | undefined;
  try {
    const engine = chosenEngine(xWing);
    const { codec, signal } = start(collectInto(output));
    driver = new Driver(engine, call, signal);
    driver.atEnd(codec.wipe);
    driver.own(source).start();
    return readable(driver, transform(driver, name, source, codec, output));
  } catch (error) {
    driver?.end();
    source.close();
    throw error;
  }
}

/** Nothing more is done until the stream is read. An abort ends it even if it is not. */
function readable(driver: Driver, batches: AsyncGenerator<Bytes[]>): ReadableStream<Bytes> {
  const { signal } = driver;
  const underlying: UnderlyingDefaultSource<Bytes> = {
    start(controller) {
      if (!signal) return;
      const abort = () => {
        driver.end();
        controller.error(signal.reason);
      };
      driver.atEnd(onAbort(signal, abort));
    },
    async pull(controller) {
      let next = await batches.next();
      while (next.value?.length === 0) next = await batches.next();
      if (next.done) return controller.close();
      for (const chunk of next.value) controller.enqueue(chunk);
    },
    cancel: () => driver.end(),
  };
  return new ReadableStream(underlying, { highWaterMark: 0 });
}
