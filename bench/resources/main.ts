// `npm run bench -- resources`: memory, event-loop delay and scaling, each beside its target.
// Name probes as arguments to run only those. Each has a process of its own, so that none inherits another's heap.
import { execFileSync } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { backend } from '../../lib/index.ts';
import { columns } from '../columns.ts';
import { type Figure, PROBES } from './probes.ts';

const IN_CHILD = '--probe';
const [first, probe] = process.argv.slice(2);

function verdict({ value, unit, atMost, atLeast }: Figure): string[] {
  if (atMost !== undefined) return [`at most ${atMost}${unit}`, value <= atMost ? 'met' : 'MISSED'];
  if (atLeast !== undefined) return [`at least ${atLeast}${unit}`, value >= atLeast ? 'met' : 'MISSED'];
  return [];
}

function runProbe(name: string, PQMAGIC_BACKEND: string): string[][] {
  const args = [...process.execArgv, fileURLToPath(import.meta.url), IN_CHILD, name];
  const output = execFileSync(process.execPath, args, {
    env: { ...process.env, PQMAGIC_BACKEND },
    stdio: ['ignore', 'pipe', 2],
  });
  const figures: Figure[] = JSON.parse(String(output));
  return figures.map((each) => [each.label, `${each.value.toFixed(2)}${each.unit}`, ...verdict(each)]);
}

if (first === IN_CHILD) {
  console.log(JSON.stringify(await PROBES[probe](backend().name !== 'wasm')));
} else {
  const names = first ? process.argv.slice(2) : Object.keys(PROBES);
  const unknown = names.find((name) => !Object.hasOwn(PROBES, name));
  if (unknown) throw new Error(`There is no probe ${unknown}. There are ${Object.keys(PROBES).join(', ')}.`);
  console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
  for (const each of new Set([backend().name, 'wasm'])) {
    console.log(`\n${each}`);
    console.log(
      columns(
        names.flatMap((name) => runProbe(name, each)),
        '<><<',
      ).join('\n'),
    );
  }
}
