// What async calls and streams gain, and what they cost.
import { pbkdf2, pbkdf2Sync } from 'node:crypto';
import { promisify } from 'node:util';
import { backend, type Dsa, withBackend } from '../../lib/index.ts';
import { printTable, times } from '../figures.ts';
import { measure, quantile } from '../measure.ts';
import { schemeOf } from '../subjects.ts';
import { milliseconds, shortName } from './labels.ts';

const message = new Uint8Array(32);
const keyOf = (algorithm: string, name = backend().name) =>
  (schemeOf(withBackend(name), algorithm) as Dsa).generateKey();

async function speedUp(label: string, ...runs: (() => unknown)[]): Promise<string[]> {
  const [one, spread] = await measure(
    runs.map((run) => ({ inputs: 1, run })),
    { seconds: 1.5 },
  );
  const each = [one, spread].map(({ microseconds }) => milliseconds(microseconds / 1000));
  return [label, ...each, times(one.microseconds / spread.microseconds)];
}

/** The gaps between the event loop's turns during one signature, and how long an abort takes to be felt. */
async function pauses(algorithm: string): Promise<string[]> {
  const key = keyOf(algorithm, 'wasm');
  await key.signAsync(message);
  const gaps: number[] = [];
  let signed = false;
  const signing = key.signAsync(message).then(() => (signed = true));
  for (let last = performance.now(); !signed; last = performance.now()) {
    await new Promise(setImmediate);
    gaps.push(performance.now() - last);
  }
  await signing;
  const signal = AbortSignal.timeout(20);
  let aborted = Number.NaN;
  signal.onabort = () => (aborted = performance.now());
  await key.signAsync(message, { signal }).catch(() => {});
  return [
    shortName(algorithm),
    ...[quantile(gaps, 0.5), quantile(gaps, 1), performance.now() - aborted].map(milliseconds),
  ];
}

export async function cores(algorithms: string[]): Promise<void> {
  const small = algorithms.filter((algorithm) => algorithm.endsWith('s'));
  const rows: string[][] = [];
  for (const algorithm of small) {
    const key = keyOf(algorithm);
    rows.push(
      await speedUp(
        shortName(algorithm),
        () => key.sign(message),
        () => key.signAsync(message),
      ),
    );
  }
  // Two cores of a virtual machine may share one real core, so Node's own scaling is shown too.
  const control = ['', '', 50_000, 32, 'sha3-256'] as const;
  const twice = <Result>(run: () => Result) => [run(), run()];
  const together = () => Promise.all(twice(() => promisify(pbkdf2)(...control)));
  rows.push(await speedUp("Two of Node's own PBKDF2", () => twice(() => pbkdf2Sync(...control)), together));
  printTable('One signature by a key object, in ms', ['', 'sign', 'signAsync', 'Ratio'], rows);

  const paused: string[][] = [];
  for (const algorithm of small) paused.push(await pauses(algorithm));
  printTable('signAsync on WebAssembly, in ms', ['', 'Median turn', 'Longest turn', 'From abort to rejection'], paused);
}

/** Reuses one chunk, so that the memory measured is pqmagic's and not the source's. */
export async function stream(algorithms: string[]): Promise<void> {
  const [chunk, count] = [new Uint8Array(64 << 10).fill(1), 1 << 14];
  const rows: string[][] = [];
  for (const algorithm of algorithms.filter((each) => each.endsWith('128f'))) {
    const key = keyOf(algorithm);
    const before = process.memoryUsage.rss();
    let peak = before;
    function* gibibyte() {
      for (let index = 0; index < count; index++) {
        if (index % 64 === 0) peak = Math.max(peak, process.memoryUsage.rss());
        yield chunk;
      }
    }
    const start = performance.now();
    const signature = await key.signStream(gibibyte);
    const middle = performance.now();
    await key.publicKey.assertStream(signature, gibibyte());
    const seconds = [middle - start, performance.now() - middle].map((each) => (each / 1000).toFixed(1));
    rows.push([shortName(algorithm), ...seconds, ((peak - before) / 1e6).toFixed(1)]);
  }
  printTable('A stream of 1 GiB', ['', 'signStream, s', 'assertStream, s', 'Memory added, MB'], rows);
}
