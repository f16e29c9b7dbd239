import { expect, test } from 'vitest';
import { bundleSize, usingAllOf, usingOnly } from '../../bench/package/bundle-size.ts';
import { built } from '../webcrypto/built.ts';

built('index.js');

test.each([
  ['ml_kem768 alone', 32, usingOnly('ml_kem768')],
  ['ml_dsa65 alone', 36, usingOnly('ml_dsa65')],
  ['pqmagic and pqmagic/webcrypto', 80, usingAllOf('pqmagic', 'pqmagic/webcrypto')],
])('a browser bundle of %s is at most %i KB gzipped', (_, limit, program) => {
  expect(bundleSize(program)).toBeLessThanOrEqual(limit);
});
