// One process of the race between two builds. It reads a Race from its argument, and prints a Lap for each operation.
import { createRequire } from 'node:module';
import type * as library from '../../lib/index.ts';
import { quantile, type Task } from '../measure.ts';
import { pqmagic } from '../peers/javascript.ts';
import { ALL_ALGORITHMS, exportOf } from '../subjects.ts';
import { batchTasks, type LabelledTask, type Labels, operationsOf, singleTasks, workload } from '../tasks.ts';

export interface Race {
  checkouts: string[];
  backend: library.BackendName;
  /** A pattern for the operations' labels. */
  only: string;
  batches: boolean;
  seconds: number;
}

export interface Lap {
  label: string;
  /** For each checkout. */
  microseconds: number[];
  /** The first checkout's time over the second's. */
  ratio: number;
}

const WARM_UP_SHARE = 0.3;

const { checkouts, backend, only, batches, seconds }: Race = JSON.parse(process.argv[2]);
const require = createRequire(import.meta.url);
const builds = checkouts.map((checkout) => (require(checkout) as typeof library).withBackend(backend));
const labelOf = ({ algorithm, operation, form }: Omit<Labels, 'contender'>) => `${algorithm} ${operation}, ${form}`;
const isChosen = (labels: Omit<Labels, 'contender'>): boolean => new RegExp(only, 'i').test(labelOf(labels));

const pairs: LabelledTask[][] = [];
for (const algorithm of ALL_ALGORITHMS.filter((name) => builds.every((build) => exportOf(name) in build))) {
  // Making and checking the inputs of a slow algorithm takes seconds.
  const forms = batches ? (['raw batch', 'key batch'] as const) : (['raw', 'key object'] as const);
  const labels = operationsOf(algorithm).flatMap((operation) => forms.map((form) => ({ algorithm, operation, form })));
  if (!labels.some(isChosen)) continue;
  // Deterministic signing gives both builds the same rejections, and so the same work.
  const work = workload(builds[0], algorithm, { extraEntropy: false });
  for (const form of ['raw', 'key object'] as const) {
    const [first, second] = await Promise.all(
      builds.map((build, i) =>
        batches ? batchTasks(checkouts[i], build, work, form) : singleTasks(pqmagic(build, checkouts[i]), work, form),
      ),
    );
    pairs.push(...first.map((task, i) => [task, second[i]]));
  }
}

function time({ run, operations = 1 }: Task, input: number): number {
  const start = performance.now();
  run(input);
  return (1000 * (performance.now() - start)) / operations;
}

/**
 * Microseconds for each of a pair, taken so close together that both meet the machine in the same state. A first run
 * of each warms the caches, and the order A B B A cancels any advantage in going first.
 */
function sample([a, b]: Task[], input: number): number[] {
  const [, , a1, b1, b2, a2] = [a, b, a, b, b, a].map((task) => time(task, input));
  return [(a1 + a2) / 2, (b1 + b2) / 2];
}

const chosen = pairs.filter(([task]) => isChosen(task));
const samples = chosen.map((): number[][] => []);
const start = performance.now();
for (let round = 0, done = 0; done < 1 || samples[0]?.length === 0; round++) {
  for (const [index, pair] of chosen.entries()) {
    const times = sample(pair, round % pair[0].inputs);
    if (done > WARM_UP_SHARE) samples[index].push(times);
  }
  done = (performance.now() - start) / (1000 * seconds);
}

const laps = chosen.map(([task], index): Lap => {
  const median = (pick: (times: number[]) => number): number => quantile(samples[index].map(pick), 0.5);
  return {
    label: labelOf(task),
    microseconds: [median(([a]) => a), median(([, b]) => b)],
    ratio: median(([a, b]) => a / b),
  };
});
console.log(JSON.stringify(laps));
