import { expect, test } from 'vitest';
import { bundleSize, usingAllOf } from '../../bench/package/bundle-size.ts';
import { built } from '../webcrypto/built.ts';

built('index.js');

test.each([['pqmagic and pqmagic/webcrypto', 80, usingAllOf('pqmagic', 'pqmagic/webcrypto')]])(
  'a browser bundle of %s is at most %i KB gzipped',
  (_, limit, program) => {
    expect(bundleSize(program)).toBeLessThanOrEqual(limit);
  },
);
