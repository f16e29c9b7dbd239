// Async calls as a busy server makes them.
import { ml_dsa65 } from '../../lib/index.ts';
import { quantile } from '../measure.ts';
import type { Figure } from './figure.ts';

const CALLS = 10_000;
const ROUNDS = 7;

const cpuTime = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
const repeat = <Result>(length: number, make: () => Result) => Array.from({ length }, make);

/** In milliseconds. The stall is the longest gap between timers, from when `start` returns. */
async function observe(start: () => unknown) {
  const [began, cpuBefore] = [performance.now(), cpuTime()];
  const running = start();
  let [last, stall] = [performance.now(), 0];
  const tick = () => {
    stall = Math.max(stall, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  await running;
  tick();
  clearInterval(timer);
  return { time: performance.now() - began, cpu: cpuTime() - cpuBefore, stall };
}

export async function busy(): Promise<Figure[]> {
  const key = ml_dsa65.generateKey();
  const { publicKey } = key;
  const [message, long] = [new Uint8Array(32), new Uint8Array(8 << 20)];
  const [signature, longSignature] = [key.sign(message), key.sign(long)];
  const check = () => publicKey.assertAsync(signature, message);
  const checkLong = () => publicKey.assertAsync(longSignature, long);

  async function besideCrowd() {
    let crowded = true;
    const clients = repeat(300, async () => {
      while (crowded) await check();
    });
    const observed = await observe(checkLong);
    crowded = false;
    await Promise.all(clients);
    return observed;
  }

  function signings(abort: boolean) {
    const controller = new AbortController();
    const calls = repeat(3000, () => key.signAsync(message, { signal: controller.signal }));
    if (abort) controller.abort();
    return Promise.allSettled(calls);
  }

  const rounds: Figure[][] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const sync = await observe(() => repeat(CALLS, () => publicKey.verify(signature, message)));
    const together = await observe(() => Promise.all(repeat(CALLS, check)));
    const [alone, crowded] = [await observe(checkLong), await besideCrowd()];
    const streams = await observe(() => Promise.all(repeat(100, () => key.signStream([long.subarray(0, 1 << 20)]))));
    const [aborted, finished] = [await observe(() => signings(true)), await observe(() => signings(false))];
    const many = '10,000 assertAsync calls at once';
    rounds.push([
      { label: `${many}: time against a sync loop`, value: together.time / sync.time, unit: 'x' },
      { label: `${many}: CPU against a sync loop`, value: together.cpu / sync.cpu, unit: 'x' },
      { label: `${many}: longest stall after the calls`, value: together.stall, unit: ' ms' },
      { label: '8 MiB beside 300 small clients: time against alone', value: crowded.time / alone.time, unit: 'x' },
      { label: '100 streams at once: longest stall', value: streams.stall, unit: ' ms' },
      {
        label: '3,000 aborted signAsync calls: CPU against finished ones',
        value: aborted.cpu / finished.cpu,
        unit: 'x',
      },
    ]);
  }
  const median = (index: number) =>
    quantile(
      rounds.map((round) => round[index].value),
      0.5,
    );
  return rounds[0].map((figure, index) => ({ ...figure, value: median(index) }));
}
