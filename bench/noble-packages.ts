// `npm run bench -- packages`: published packages that use noble, on noble and with this checkout in its place.
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { installDependencies } from '../scripts/build/dependencies.js';
import { root } from '../scripts/build/sources.js';
import { printTable, times } from './figures.ts';
import { machine, readFlags } from './settings.ts';

/** A file in test/noble/packages, whose first suite is the package's main job. */
interface Driver {
  SUITES: string[];
  listen(suite: string): Promise<{ address: unknown; open(sent: unknown): Promise<Uint8Array> }>;
  send(suite: string, address: unknown, message: Uint8Array): Promise<unknown>;
}

const FOLDER = 'test/noble/packages';
const DRIVERS = { 'age-encryption': 'age.mjs', '@panva/hpke-noble': 'hpke.mjs', 'ts-mls': 'mls.mjs' };
const MESSAGE = new Uint8Array(1024).fill(1);

const { seconds } = readFlags({ seconds: 5 });

/** The milliseconds of making a recipient, of sending to it, and of opening what was sent. */
async function timeSteps({ SUITES: [suite], listen, send }: Driver): Promise<number[]> {
  const start = performance.now();
  const { address, open } = await listen(suite);
  const listened = performance.now();
  const wire = await send(suite, address, MESSAGE);
  const sent = performance.now();
  const message = await open(wire);
  const opened = performance.now();
  if (Buffer.compare(message, MESSAGE) !== 0) throw new Error(`${suite} gave another message.`);
  return [listened - start, sent - listened, opened - sent];
}

/** Medians, because the best ML-DSA signature is one that was lucky. The drivers take turns. */
async function race(drivers: Driver[]): Promise<number[][]> {
  const samples = drivers.map((): number[][] => []);
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; ) {
    for (const [index, driver] of drivers.entries()) samples[index].push(await timeSteps(driver));
  }
  const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1];
  return samples.map((rounds) => rounds[0].map((_, step) => median(rounds.map((round) => round[step]))));
}

installDependencies(FOLDER);
const real = join(root, FOLDER);
const overridden = mkdtempSync(join(tmpdir(), 'pqmagic-packages-'));
const rows: string[][] = [];
try {
  cpSync(real, overridden, { recursive: true });
  const { packages } = JSON.parse(readFileSync(join(real, 'package-lock.json'), 'utf8'));
  for (const path of Object.keys(packages).filter((each) => each.endsWith('/@noble/post-quantum'))) {
    rmSync(join(overridden, path), { recursive: true });
    symlinkSync(root, join(overridden, path), 'junction');
  }
  for (const [name, file] of Object.entries(DRIVERS)) {
    const drivers = [real, overridden].map((folder) => import(pathToFileURL(join(folder, file)).href));
    const results = await race(await Promise.all(drivers));
    const [before, after] = results.map(([, send, open]) => send + open);
    const cells = results[0].map((time, step) => `${time.toFixed(2)} → ${results[1][step].toFixed(2)}`);
    rows.push([`${name} ${packages[`node_modules/${name}`].version}`, ...cells, times(before / after)]);
  }
} finally {
  rmSync(overridden, { recursive: true });
}

const backend = createRequire(import.meta.url)(root).backend().name;
printTable(
  `${machine()}, ${backend}: median milliseconds for 1 KiB, on noble → on pqmagic`,
  ['Package', 'Make keys', 'Send', 'Open', 'Speed-up of send and open'],
  rows,
);
