// The raw calls beside Node 26, liboqs-js and noble, and those of WebAssembly beside the last two.
import { backend, withBackend } from '../../lib/index.ts';
import { printTable, times } from '../figures.ts';
import { geometricMean, measure } from '../measure.ts';
import { type Calls, type Contender, installedPeers, pqmagic } from '../peers/javascript.ts';
import { refuse } from '../settings.ts';
import { operationsOf, type Workload, workload } from '../tasks.ts';
import { milliseconds, shortName } from './labels.ts';

const NODE = 'node:crypto';
const PEERS = [NODE, '@oqs/liboqs-js', '@noble/post-quantum'];
/** A first run of this many milliseconds needs no warming up, and is a fair guide to the rest. */
const LONG = 50;

/** Each contender's least milliseconds for one operation. Every signature is checked, outside the timing. */
async function race(contenders: Contender[], { algorithm, reference, inputs }: Workload, operation: keyof Calls) {
  const [{ keys, plain, text }] = inputs;
  const tasks = [];
  for (const { name, open } of contenders) {
    const calls = (await open(algorithm, 'raw', keys)) as Calls;
    const run =
      { sign: () => calls.sign(plain), verify: () => calls.verify(text, plain) }[operation as string] ?? calls.keygen;
    const start = performance.now();
    const result = await run();
    const first = performance.now() - start;
    const valid =
      operation === 'sign' && 'verify' in reference
        ? reference.verify(result as Uint8Array, plain, keys.publicKey)
        : result;
    if (!valid) throw new Error(`${name} gives a wrong answer for ${algorithm} ${operation}`);
    tasks.push({ name, inputs: 1, run, first });
  }
  // One signature can take seconds, so a package that is plainly slower than the other is not timed again.
  const packages = tasks.filter(({ name }) => name.startsWith('@'));
  const bar = Math.max(LONG, 1.25 * Math.min(...packages.map(({ first }) => first)));
  const timed = await measure(
    tasks.filter((task) => !packages.includes(task) || task.first <= bar),
    { seconds: 0.4 },
  );
  return new Map(timed.map(({ name, microseconds }) => [name, microseconds / 1000]));
}

export async function api(algorithms: string[]): Promise<void> {
  const { name } = backend();
  const peers = (await installedPeers()).peers.filter((peer) => PEERS.includes(peer.name));
  if (peers.length < PEERS.length) refuse(`This comparison needs ${PEERS.join(', ')}, and so Node 26.`);
  const contenders = [pqmagic(withBackend(name), name), pqmagic(withBackend('wasm'), 'wasm'), ...peers];
  const results: Map<string, number>[][] = [];
  for (const algorithm of algorithms) {
    const work = workload(withBackend(name), algorithm);
    results.push([]);
    for (const operation of operationsOf(algorithm)) results.at(-1)?.push(await race(contenders, work, operation));
  }
  for (const [ours, against] of [
    [name, PEERS],
    ['wasm', PEERS.slice(1)],
  ] as const) {
    const own = (result: Map<string, number>) => result.get(ours) as number;
    const ratio = (result: Map<string, number>) =>
      Math.min(...against.map((peer) => result.get(peer) ?? Infinity)) / own(result);
    const rows = results.map((row, i) => [
      shortName(algorithms[i]),
      ...row.flatMap((result) => [milliseconds(own(result)), times(ratio(result))]),
    ]);
    printTable(
      `pqmagic on ${ours}, in ms, and how many times longer the fastest of ${against.join(', ')} takes`,
      ['', 'keygen', '', 'sign', '', 'verify', ''],
      rows,
    );
    console.log(`Geometric mean: ${times(geometricMean(results.flat().map(ratio)))}`);
  }
}
