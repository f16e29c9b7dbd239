import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../../scripts/build/sources.js';
import { pathOf, TARGETS } from '../../../scripts/release/targets.ts';
import { divisions } from './division.ts';

test.each(TARGETS.map((target) => [pathOf(target), target.arch]))('%s holds no division', (path, arch) => {
  expect(divisions(join(root, path), arch)).toEqual([]);
});
