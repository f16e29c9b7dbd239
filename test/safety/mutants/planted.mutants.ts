// Plants each fault in a copy of the checkout, and runs the one test that must turn red. That test must first pass on
// the clean copy, and then fail with the complaint that the table expects.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { list, root } from '../../../scripts/build/sources.js';
import { checkoutFiles } from '../../../scripts/check/checkout.ts';
import { MARK } from './reporter.ts';
import type { Catcher, Mutant } from './table.ts';

/** Every file of this folder may export a table. */
const files = list('test/safety/mutants').filter((file) => !file.endsWith('.mutants.ts'));
const modules = await Promise.all(files.map((file) => import(join(root, file))));
const mutants: Mutant[] = modules.flatMap((module) => module.MUTANTS ?? []);

const copy = mkdtempSync(join(tmpdir(), 'pqmagic-mutants-'));
/** With their times, so that make rebuilds only what a fault touches. */
function restore(...paths: string[]) {
  for (const path of paths) cpSync(join(root, path), join(copy, path), { recursive: true, preserveTimestamps: true });
}
restore(...checkoutFiles(), 'build');
// The cache of compiled files goes by their contents, so it can be shared.
mkdirSync(join(root, '.cache/native'), { recursive: true });
mkdirSync(join(copy, '.cache'));
for (const folder of ['node_modules', '.cache/native']) symlinkSync(join(root, folder), join(copy, folder));
afterAll(() => rmSync(copy, { recursive: true }));

function runInCopy(program: string, args: string[], variables = {}) {
  const env = { ...process.env, NO_COLOR: '1', ...variables };
  return spawnSync(program, args, { cwd: copy, env, encoding: 'utf8', maxBuffer: 1 << 28 });
}

function outcomeOf([suite, file, name]: Catcher, variables = {}): { passed: number; complaints: string[] } {
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--reporter=./test/safety/mutants/reporter.ts'];
  const { stdout, stderr } = runInCopy(process.execPath, [...vitest, '--project', suite, file, '-t', name], variables);
  const line = stdout.split('\n').findLast((one) => one.startsWith(MARK));
  if (!line) throw new Error(`Vitest did not finish:\n${stderr}`);
  return JSON.parse(line.slice(MARK.length));
}

function requireBaseline(catcher: Catcher, variables = {}) {
  const { passed, complaints } = outcomeOf(catcher, variables);
  expect(complaints, 'the test fails without the fault').toEqual([]);
  expect(passed, 'no test has this name').toBeGreaterThan(0);
}

const pathOf = (source: string) => (source.startsWith('lib/') ? source : `native/${source}`);
const textOf = (source: string) => readFileSync(join(root, pathOf(source)), 'utf8');

test('every mutant still applies', () => {
  const stale = mutants.filter(([, source, sound]) => !textOf(source).includes(sound));
  expect(stale.map(([fault, source]) => `${fault}, in ${source}`)).toEqual([]);
});

test('a checker that cannot run, or a test that does not exist, catches nothing', () => {
  const division: Catcher = ['ct', 'division.ct', 'the addon built here', ''];
  expect(() => requireBaseline(division, { PQMAGIC_CLANG: 'absent' })).toThrow('fails without the fault');
  expect(() => requireBaseline(['ct', 'division.ct', 'absent', ''])).toThrow('no test has this name');
});

const passesWhenClean = new Set<string>();

test.each(mutants)('%s, in %s, is caught', (_, source, sound, faulty, catcher) => {
  const [suite, file, name, complaint] = catcher;
  expect(textOf(source), 'the mutant still applies').toContain(sound);
  if (!passesWhenClean.has([suite, file, name].join())) requireBaseline(catcher);
  passesWhenClean.add([suite, file, name].join());
  try {
    writeFileSync(join(copy, pathOf(source)), textOf(source).replace(sound, faulty));
    // The Makefile is not to be written again: its rule for that names the checkout.
    const { status, stderr } = runInCopy('make', ['-C', 'build', '--old-file=Makefile', 'BUILDTYPE=Release']);
    expect(status, stderr).toBe(0);
    expect(outcomeOf(catcher).complaints.join('\n')).toContain(complaint);
  } finally {
    restore(pathOf(source), 'build');
  }
});
