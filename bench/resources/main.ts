// Memory, event-loop delay and scaling. Name probes to run only those.
// Each has a process of its own, so that none inherits another's heap.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { backend } from '../../lib/index.ts';
import { printTable } from '../figures.ts';
import { chooseParts, machine, readFlags } from '../settings.ts';
import type { Figure } from './figure.ts';
import { PROBES } from './probes.ts';

const { child, names } = readFlags({ child: false });
const probes = chooseParts(PROBES, names);

function runProbe(name: string, PQMAGIC_BACKEND: string): string[][] {
  const args = [...process.execArgv, fileURLToPath(import.meta.url), '--child', name];
  const output = execFileSync(process.execPath, args, {
    env: { ...process.env, PQMAGIC_BACKEND },
    stdio: ['ignore', 'pipe', 2],
  });
  const figures: Figure[] = JSON.parse(String(output));
  return figures.map(({ label, value, unit }) => [label, `${value.toFixed(2)}${unit}`]);
}

if (child) {
  const [[, probe]] = probes;
  console.log(JSON.stringify(await probe(backend().name !== 'wasm')));
} else {
  console.log(machine());
  for (const each of new Set([backend().name, 'wasm'])) {
    const rows = probes.flatMap(([name]) => runProbe(name, each));
    printTable(`On ${each}`, ['', 'Measured'], rows);
  }
}
