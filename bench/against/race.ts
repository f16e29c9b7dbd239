// One process of the race between two builds. It reads a Race from its argument, and prints a Lap for each operation.
import { createRequire } from 'node:module';
import type * as library from '../../lib/index.ts';
import { measure } from '../measure.ts';
import { pqmagic } from '../peers/javascript.ts';
import { ALL_ALGORITHMS, exportOf } from '../subjects.ts';
import { batchTasks, type LabelledTask, singleTasks, workload } from '../tasks.ts';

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
  checkout: string;
  microseconds: number;
}

const { checkouts, backend, only, batches, seconds }: Race = JSON.parse(process.argv[2]);
const require = createRequire(import.meta.url);
const builds = checkouts.map((checkout) => (require(checkout) as typeof library).withBackend(backend));
const labelOf = ({ algorithm, operation, form }: LabelledTask): string => `${algorithm} ${operation}, ${form}`;

const tasks: LabelledTask[] = [];
for (const algorithm of ALL_ALGORITHMS.filter((name) => builds.every((build) => exportOf(name) in build))) {
  // Deterministic signing gives both builds the same rejections, so that their fastest runs can be compared.
  const work = workload(builds[0], algorithm, { extraEntropy: false });
  for (const form of ['raw', 'key object'] as const) {
    const [first, second] = await Promise.all(
      builds.map((build, i) =>
        batches ? batchTasks(checkouts[i], build, work, form) : singleTasks(pqmagic(build, checkouts[i]), work, form),
      ),
    );
    // The two runs of an operation follow each other, so they meet the machine in the same state.
    tasks.push(...first.flatMap((task, i) => [task, second[i]]));
  }
}

const chosen = tasks.filter((task) => new RegExp(only, 'i').test(labelOf(task)));
const laps = (await measure(chosen, { seconds })).map(
  (result): Lap => ({ label: labelOf(result), checkout: result.contender, microseconds: result.microseconds }),
);
console.log(JSON.stringify(laps));
