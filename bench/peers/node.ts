// pqmagic's JavaScript API beside the npm peers and Node 26, with each ratio beside its target.
// Run it with Node 26, or with any Node if PQMAGIC_NODE26 names one. Its argument is the seconds for each table.
import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import { backend, withBackend } from '../../lib/index.ts';
import { columns } from '../columns.ts';
import { classicalHandshakes, ECDSA_SUITE, postQuantumHandshakes } from '../handshake.ts';
import { geometricMean, measure, type Timing, UNSTEADY_SPREAD } from '../measure.ts';
import { batchTasks, type LabelledTask, type Labels, singleTasks, type Workload, workload } from '../tasks.ts';
import { type Algorithm, FIPS_ALGORITHMS, installedPeers, isDsa, pqmagic, X_WING } from './javascript.ts';

const { PQMAGIC_NODE26, ...otherVariables } = process.env;
if (Number.parseInt(process.versions.node, 10) < 26) {
  if (!PQMAGIC_NODE26) throw new Error('This comparison needs Node 26. Set PQMAGIC_NODE26 to its executable.');
  const args = ['--no-warnings', '--import', 'tsx', ...process.argv.slice(1)];
  const { error, status } = spawnSync(PQMAGIC_NODE26, args, { stdio: 'inherit', env: otherVariables });
  if (error) throw error;
  process.exit(status ?? 1);
}

const seconds = Number(process.argv[2] ?? 15);
if (!(seconds > 0)) throw new Error(`The argument is a number of seconds, not ${process.argv[2]}.`);

type Result = Labels & Timing;
interface Comparison {
  label: string;
  ours: Timing;
  theirs: Timing & { contender: string };
  target: number;
}

const ratio = ({ ours, theirs }: Comparison): number => theirs.microseconds / ours.microseconds;
const time = ({ microseconds, spread }: Timing): string => `${microseconds.toFixed(1)} ±${(100 * spread).toFixed(0)}%`;
const verdicts: boolean[] = [];

function verdict(value: number, target: number): string[] {
  verdicts.push(value >= target);
  return [`${value.toFixed(2)}×`, `≥ ${target}×`, value >= target ? 'met' : 'MISSED'];
}

function print(title: string, comparisons: Comparison[], meanTarget?: number): void {
  const rows = [['', 'pqmagic µs', 'against', 'µs', 'ratio', 'target']];
  for (const one of comparisons) {
    const note = Math.max(one.ours.spread, one.theirs.spread) > UNSTEADY_SPREAD ? 'unsteady' : '';
    rows.push([
      one.label,
      time(one.ours),
      one.theirs.contender,
      time(one.theirs),
      ...verdict(ratio(one), one.target),
      note,
    ]);
  }
  if (meanTarget)
    rows.push(['geometric mean', '', '', '', ...verdict(geometricMean(comparisons.map(ratio)), meanTarget)]);
  console.log(['', title, ...columns(rows, '<><>>><<')].join('\n'));
}

/** Each of `ours` against the fastest of `theirs` at the same operation. */
function against(ours: Result[], theirs: Result[], target: (result: Result) => number): Comparison[] {
  return ours.map((result) => {
    const label = `${result.algorithm} ${result.operation}, ${result.form}`;
    const [fastest] = theirs
      .filter(({ algorithm, operation }) => algorithm === result.algorithm && operation === result.operation)
      .sort((a, b) => a.microseconds - b.microseconds);
    if (!fastest) throw new Error(`No peer for ${label}`);
    return { label, ours: result, theirs: fastest, target: target(result) };
  });
}

const native = withBackend(backend().name);
const us = pqmagic(native);
const { peers, missing } = await installedPeers();
const needed = missing.filter((name) => name !== 'pqclean');
if (needed.length > 0) throw new Error(`These peers did not load: ${needed.join(', ')}`);

/** Times these contenders together, and gives a way to pick from the results. */
async function race(
  algorithms: Algorithm[],
  tasksFor: (work: Workload) => (Promise<LabelledTask[]> | LabelledTask[])[],
): Promise<(wanted: (result: Result) => boolean) => Result[]> {
  const tasks: LabelledTask[] = [];
  for (const algorithm of algorithms) tasks.push(...(await Promise.all(tasksFor(workload(native, algorithm)))).flat());
  const results = await measure(tasks, { seconds });
  return (wanted) => results.filter(wanted);
}
const named = (name: string) => (result: Result) => result.contender === name;
const isOurs = named(us.name);

async function rawBytes(): Promise<void> {
  const pick = await race(FIPS_ALGORITHMS, (work) => [us, ...peers].map((one) => singleTasks(one, work, 'raw')));
  const others = pick((result) => !isOurs(result));
  print(
    'Raw bytes, against the fastest peer',
    against(pick(isOurs), others, () => 4),
    5,
  );
}

async function keyObjects(): Promise<void> {
  const contenders = [us, ...peers.filter(({ name }) => name === 'node:crypto')];
  const pick = await race(FIPS_ALGORITHMS, (work) => contenders.map((one) => singleTasks(one, work, 'key object')));
  const ours = pick((result) => isOurs(result) && result.operation !== 'keygen');
  const target = ({ algorithm }: Result): number => (isDsa(algorithm) ? 12 : 5);
  print('Key objects, against KeyObjects', against(ours, pick(named('node:crypto')), target));
}

async function batches(): Promise<void> {
  const forms = ['raw', 'key object'] as const;
  const pick = await race(FIPS_ALGORITHMS, (work) =>
    forms.flatMap((form) => [
      batchTasks('single calls', native, work, form, 'loop'),
      batchTasks(us.name, native, work, form),
    ]),
  );
  const inForm = (form: Result['form']): Result[] => pick((result) => result.form === form);
  print('Batches of 64 on one thread, for each item', [
    ...against(inForm('raw batch'), inForm('raw'), (one) =>
      one.operation === 'keygen' && !isDsa(one.algorithm) ? 1.2 : 1,
    ),
    ...against(inForm('key batch'), inForm('key object'), (one) => (one.operation === 'decapsulate' ? 1.3 : 1)),
  ]);
}

async function handshakes(): Promise<void> {
  const classical = classicalHandshakes().filter(({ suite }) => suite === ECDSA_SUITE);
  const [theirs, ...levels] = await measure([...classical, ...postQuantumHandshakes(us.name, native)], { seconds });
  const comparisons = levels.map((ours) => ({ label: ours.suite, ours, theirs, target: 1.3 }));
  print(`Handshake model, against ${ECDSA_SUITE}`, comparisons);
}

async function xWing(): Promise<void> {
  const wasm = pqmagic(withBackend('wasm'), 'wasm');
  const pick = await race([X_WING], (work) =>
    [us, wasm, ...peers].flatMap((one) => [singleTasks(one, work, 'raw'), singleTasks(one, work, 'key object')]),
  );
  print(
    'X-Wing, against WebCrypto on CryptoKeys',
    against(pick(isOurs), pick(named('WebCrypto')), () => 1.3),
  );
  print(
    'X-Wing on WASM',
    against(pick(named('wasm')), pick(named('@noble/post-quantum')), () => 5),
  );
}

console.log(`${cpus()[0]?.model.trim()}, Node ${process.versions.node}, back end ${backend().name}`);
console.log(`Peers: ${peers.map(({ name }) => name).join(', ')}. Not installed: ${missing.join(', ') || 'none'}.`);
console.log(
  'Signing is hedged for all, since most peers offer nothing else. It and the handshakes are means, not minima.',
);
for (const table of [rawBytes, keyObjects, batches, handshakes, xWing]) await table();
console.log(`\n${verdicts.filter(Boolean).length} of ${verdicts.length} targets met`);
