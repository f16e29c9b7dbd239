// The clock here is a counter that the tasks advance, so nothing depends on real time.
import { expect, test } from 'vitest';
import { measure } from '../../bench/measure.ts';
import { pqmagic } from '../../bench/peers/javascript.ts';
import { singleTasks, workload } from '../../bench/tasks.ts';
import { backend, withBackend } from '../../lib/index.ts';

function fakeTime(tick = 1e-6) {
  let now = 0;
  return {
    clock() {
      now += tick / 10;
      return Math.floor(now / tick) * tick;
    },
    spend(milliseconds: number) {
      now += milliseconds;
    },
  };
}

test('a figure is the fastest run on each input, averaged, for one operation', async () => {
  const { clock, spend } = fakeTime();
  let runs = 0;
  const run = (input: number) => spend([1, 3][input] + (runs++ % 3 === 0 ? 0 : 5));
  const [timing] = await measure([{ inputs: 2, operations: 4, run }], { seconds: 0.3, clock });
  expect(timing.microseconds).toBeCloseTo(500, 1);
  expect(timing.spread).toBeCloseTo(0);
});

test('random work gets its mean and not its luckiest run', async () => {
  const { clock, spend } = fakeTime();
  let runs = 0;
  const run = () => spend([1, 1, 2, 4][runs++ % 4]);
  const [timing] = await measure([{ inputs: 4, random: true, run }], { seconds: 0.3, clock });
  expect(timing.microseconds).toBeCloseTo(2000, 1);
});

test('the spread shows a machine that slows down', async () => {
  const { clock, spend } = fakeTime();
  const [timing] = await measure([{ inputs: 1, run: () => spend(clock() < 25 ? 1 : 3) }], { seconds: 0.06, clock });
  expect(timing.spread).toBeCloseTo(0.5);
});

test('a coarse clock still resolves a short task', async () => {
  const { clock, spend } = fakeTime(0.1);
  const [timing] = await measure([{ inputs: 2, run: () => spend(0.007) }], { seconds: 0.1, clock });
  expect(timing.microseconds).toBeCloseTo(7, 0);
});

test('tasks take turns, promises are awaited, and even no time gives a warm-up and three rounds', async () => {
  const { clock, spend } = fakeTime();
  let order = '';
  const task = (name: string) => ({
    inputs: 2,
    async run(input: number) {
      await Promise.resolve();
      order += name + input;
      spend(1);
    },
  });
  const progress = [];
  await measure([task('a'), task('b')], { seconds: 1e-6, clock, onProgress: (done) => progress.push(done) });
  expect(order).toBe('a0a1b0b1'.repeat(4));
  expect(progress.at(-1)).toBe(1);
});

test.each([
  ['ML-KEM-512', { decapsulate: () => new Uint8Array(32) }],
  ['ML-KEM-512', { encapsulate: () => ({ cipherText: new Uint8Array(768), sharedSecret: new Uint8Array(32) }) }],
  ['ML-DSA-44', { sign: () => new Uint8Array(2420) }],
  ['ML-DSA-44', { verify: () => true }],
])('a contender is not timed on %s with the fault %o', async (algorithm, fault) => {
  const algorithms = withBackend(backend().name);
  const open = async (...args) => ({ ...(await pqmagic(algorithms).open(...args)), ...fault });
  await expect(singleTasks({ name: 'faulty', open }, workload(algorithms, algorithm), 'raw')).rejects.toThrow(
    `faulty gives a wrong answer for ${algorithm}`,
  );
});
