// pqmagic's C core beside the C and Rust peers, with each ratio beside its target.
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { backend } from '../../lib/index.ts';
import { build } from '../../scripts/build/native.ts';
import { printTable, verdict } from '../counts/report.ts';
import { type Workload, workloads } from '../counts/workloads.ts';
import { geometricMean } from '../measure.ts';
import { type Contender, coreObjects, crates, pqCrystals, pqmagic } from './libraries.ts';

export interface Settings {
  only: RegExp;
  /** For each operation; signing gets four times as long. */
  seconds: number;
}

const SIGNATURES = 200;
const PREPARED_TARGETS = { encapsulate: 4, decapsulate: 2.2, sign: 2, verify: 3.3 };

/** Microseconds for each contender, from one interleaved run. */
export async function race(work: Workload, contenders: Contender[], seconds: number): Promise<number[]> {
  const timer = await build({ sources: ['bench/peers/timer.c'], core: [] });
  const milliseconds = seconds * (work.operation === 'sign' ? 4000 : 1000);
  const args = [work.calls, milliseconds, ...contenders.flatMap(({ library, id }) => [library, id])].map(String);
  const output = execFileSync(timer, args, { input: Buffer.concat([work.input, work.expected]), encoding: 'utf8' });
  return output.trim().split('\n').map(Number);
}

const time = (microseconds: number): string => microseconds.toFixed(microseconds < 10 ? 2 : 1);
const times = (ratio: number, target: number): string =>
  verdict(`${ratio.toFixed(2)}×`, `≥ ${target}×`, ratio >= target);
const machine = (): string => cpus()[0].model.trim();

/** The fastest back end against the fastest peer, on raw bytes and with prepared keys. */
export async function vector({ only, seconds }: Settings): Promise<void> {
  const { name } = backend();
  const core = await coreObjects();
  const raw = await pqmagic(name, name, core);
  const prepared = await pqmagic('prepared', name, core, true);
  const crystals = await pqCrystals('pq-crystals', process.arch === 'x64' ? 'avx2' : 'aarch64', ['-march=native']);
  const peers = [crystals, ...crates()];
  const ratios: number[] = [];
  const rawRows: string[][] = [];
  const preparedRows: string[][] = [];
  const crystalsRows: string[][] = [];
  for (const work of workloads(only, SIGNATURES)) {
    const keyed = work.operation === 'keygen' ? [] : [prepared];
    const [ours, ...rest] = await race(work, [raw, ...peers, ...keyed], seconds);
    const theirs = rest.slice(0, peers.length);
    const best = Math.min(...theirs);
    ratios.push(best / ours);
    rawRows.push([work.name, time(ours), ...theirs.map(time), times(best / ours, 1.1)]);
    if (name === 'avx512' && /1024|87/.test(work.algorithm))
      crystalsRows.push([work.name, times(theirs[0] / ours, 2.2)]);
    if (work.operation === 'keygen') continue;
    const once = rest[peers.length];
    preparedRows.push([work.name, time(once), time(best), times(best / once, PREPARED_TARGETS[work.operation])]);
  }
  const names = peers.map((peer) => peer.name);
  rawRows.push(['geometric mean', '', ...names.map(() => ''), times(geometricMean(ratios), 1.3)]);
  printTable(`Raw bytes, µs on ${machine()}`, ['', `pqmagic ${name}`, ...names, 'Against the fastest'], rawRows);
  printTable('Prepared keys, µs', ['', `pqmagic ${name}`, 'Fastest peer, raw', 'Ratio'], preparedRows);
  if (name === 'avx512') printTable('AVX-512 against pq-crystals AVX2', ['', 'Ratio'], crystalsRows);
}

/** The portable back end against the reference code, both at -O3 with no -march. */
export async function portable({ only, seconds }: Settings): Promise<void> {
  const contenders = [
    await pqmagic('portable', 'portable', await coreObjects()),
    await pqCrystals('reference', 'clean', []),
  ];
  const rows: string[][] = [];
  for (const work of workloads(only, SIGNATURES)) {
    const [ours, theirs] = await race(work, contenders, seconds);
    rows.push([work.name, time(ours), time(theirs), times(theirs / ours, work.algorithm.includes('KEM') ? 1.7 : 1.3)]);
  }
  printTable(`Portable C, µs on ${machine()}`, ['', 'pqmagic portable', 'Reference', 'Ratio'], rows);
}
