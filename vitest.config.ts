import { defineConfig } from 'vitest/config';
import { SUITES } from './scripts/check/checks.ts';

const MINUTE = 60_000;

// `*.test.ts` needs only Node and a compiler. Each other suite needs more, and `npm run check -- NAME` runs it.
const project = (name: string, timeout: number) => ({
  test: {
    name,
    include: [`test/**/*.${name}.ts`],
    testTimeout: timeout,
    hookTimeout: timeout,
    globalSetup: name === 'install' ? ['test/install/setup.ts'] : [],
  },
});

export default defineConfig({
  test: {
    allowOnly: false,
    // Vitest's default leaves a core idle, which on two cores is half of them.
    maxWorkers: '100%',
    projects: [
      project('test', 3 * MINUTE),
      ...Object.keys(SUITES).map((name) => project(name, (name === 'soak' ? 60 : 15) * MINUTE)),
    ],
  },
});
