// Races this checkout's build against another built checkout, on every operation that both have.
// `--only PATTERN` picks operations, `--batches` races batches instead, and `--seconds` is the time for each back end.
//
// What V8 compiles, and where memory falls, differ from one process to the next by as much as the changes sought. So
// the race is run in several processes, with each build loaded first in half of them, and the medians are given.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type BackendName, backend } from '../../lib/index.ts';
import { root } from '../../scripts/build/sources.js';
import { change, printTable } from '../figures.ts';
import { geometricMean, quantile } from '../measure.ts';
import { machine, readFlags, refuse } from '../settings.ts';
import type { Lap, Race } from './race.ts';

const PROCESSES = 10;
const RACE = fileURLToPath(new URL('race.ts', import.meta.url));

const { names, only, batches, seconds } = readFlags({ only: /./, batches: false, seconds: 40 });
if (names.length !== 1) refuse('Name one other checkout: npm run bench -- against PATH');
// npm runs a script in the package's root, and says where it was called from.
const [ours, theirs] = [resolve(root), resolve(process.env.INIT_CWD ?? '', names[0])];
if (theirs === ours) refuse('That is this checkout. To see the noise, race against a copy of it.');
if (!existsSync(join(theirs, 'dist/index.cjs')))
  refuse(`${theirs} is not built. Run \`npm run setup && npm run build\` there.`);

/** Gives each lap with this checkout's time first, whichever was loaded first. */
function runRace(race: Race): Lap[] {
  const args = [...process.execArgv, RACE, JSON.stringify(race)];
  const laps: Lap[] = JSON.parse(
    String(execFileSync(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] })),
  );
  if (laps.length === 0) refuse(`No operation matches ${only}.`);
  if (race.checkouts[0] === ours) return laps;
  return laps.map((lap) => ({ ...lap, microseconds: lap.microseconds.reverse(), ratio: 1 / lap.ratio }));
}

function compare(name: BackendName): void {
  const laps = Array.from({ length: PROCESSES }, (_, turn) => {
    const checkouts = turn % 2 ? [theirs, ours] : [ours, theirs];
    return runRace({ checkouts, backend: name, only: only.source, batches, seconds: seconds / PROCESSES });
  }).flat();
  const medians: number[] = [];
  const rows = [...new Set(laps.map(({ label }) => label))].map((label) => {
    const own = laps.filter((lap) => lap.label === label);
    const ratios = own.map(({ ratio }) => ratio);
    const [low, median, high] = [0.25, 0.5, 0.75].map((share) => quantile(ratios, share));
    medians.push(median);
    const both = [0, 1].map((side) =>
      quantile(
        own.map((lap) => lap.microseconds[side]),
        0.5,
      ).toFixed(2),
    );
    return [label, ...both, change(median, 1, 1), `${change(low, 1, 1)} to ${change(high, 1, 1)}`];
  });
  printTable(
    `On ${name}: medians of ${PROCESSES} processes. A change above zero means that this build is slower.`,
    ['', 'This build, µs', 'The other, µs', 'Change', 'Middle half of the processes'],
    [...rows, ['Geometric mean', '', '', change(geometricMean(medians), 1, 1)]],
  );
}

console.log(`${machine()}, against ${theirs}`);
for (const name of new Set([backend().name, 'wasm'] as const)) compare(name);
