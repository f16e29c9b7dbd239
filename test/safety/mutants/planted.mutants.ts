// Plants each fault in a copy of the checkout, rebuilds that one file, and runs the one test that must turn red.
import { spawnSync } from 'node:child_process';
import {
  copyFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { addonObjects, compile, coreSources, HOST } from '../../../scripts/build/native.ts';
import { list, root } from '../../../scripts/build/sources.js';
import { run } from '../../../scripts/build/tools.js';
import { checkoutFiles } from '../../../scripts/check/checkout.ts';
import { MUTANTS } from './table.ts';

const copy = mkdtempSync(join(tmpdir(), 'pqmagic-mutants-'));
const objects = list('build/Release/obj.target', /\.o$/);
for (const file of [...checkoutFiles(), ...objects]) cpSync(join(root, file), join(copy, file));
// The cache of compiled files goes by their contents, so it can be shared.
mkdirSync(join(root, '.cache/native'), { recursive: true });
mkdirSync(join(copy, '.cache'));
for (const folder of ['node_modules', '.cache/native']) symlinkSync(join(root, folder), join(copy, folder));
afterAll(() => rmSync(copy, { recursive: true }));

test.each(MUTANTS)('%s, in %s, is caught', async (_, name, sound, faulty, [suite, file, catcher, complaint]) => {
  const source = `native/${name}`;
  const object = relative(root, addonObjects()[coreSources().indexOf(source)]);
  const original = readFileSync(join(root, source), 'utf8');
  expect(original, 'the mutant still applies').toContain(sound);
  try {
    writeFileSync(join(copy, source), original.replace(sound, faulty));
    const [mutated] = await compile([join(copy, source)], HOST, ['-fPIC', '-w']);
    copyFileSync(mutated, join(copy, object));
    run(HOST[0], ['-shared', ...objects, '-lstdc++', '-o', 'build/Release/pqmagic.node'], { cwd: copy });
    const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--project', suite, file, '-t', catcher];
    const env = { ...process.env, NO_COLOR: '1' };
    const { stdout, stderr } = spawnSync(process.execPath, vitest, { cwd: copy, env, encoding: 'utf8' });
    expect(stdout, stderr).toMatch(/Test Files +1 failed/);
    expect(stderr).toContain(complaint);
  } finally {
    for (const path of [source, object]) copyFileSync(join(root, path), join(copy, path));
  }
});
