// Times tasks against each other. It needs only `performance` and `setTimeout`, so it runs in browsers too.
//
// Tasks take turns in short rounds, so that a change in the machine's speed falls on all of them. Interference only
// ever adds time, so a task's figure is its fastest run on each input, averaged over the inputs.

export interface Task {
  inputs: number;
  /** Does the work for one input. A promise is awaited. */
  run(input: number): unknown;
  /** How many operations one run does, for a batch. */
  operations?: number;
  /**
   * The work is itself random, as in hedged signing, where the fastest run is just the luckiest. The figure is then
   * the mean of all runs, so compare such a task only with others like it.
   */
  random?: boolean;
}

export interface Timing {
  /** For one operation. */
  microseconds: number;
  /** Half the range of the same figure over the thirds of the run, as a fraction of that range's middle. */
  spread: number;
}

export interface Settings {
  /** For all tasks together. A warm-up and three rounds are run however long they take. */
  seconds: number;
  /** Called after each round, with a fraction up to 1. */
  onProgress?(done: number): void;
  /** In milliseconds. */
  clock?(): number;
}

/** Above this spread, the machine was too busy or the run too short for a figure to be quoted. */
export const UNSTEADY_SPREAD = 0.1;

const PARTS = 3;
const WARM_UP_SHARE = 0.15;
/** A sample lasts at least this long, and for this many ticks of the clock, which browsers make coarse. */
const SHORTEST_MILLISECONDS = 0.02;
const SHORTEST_TICKS = 40;

export const mean = (values: readonly number[]): number => values.reduce((sum, one) => sum + one, 0) / values.length;
export const geometricMean = (values: readonly number[]): number => Math.exp(mean(values.map(Math.log)));
const least = (values: readonly number[]): number => values.reduce((a, b) => Math.min(a, b));

/** The value that this share of the values lie below: 0.5 gives the median. */
export function quantile(values: readonly number[], share: number): number {
  const sorted = [...values].sort((a, b) => a - b);
  const place = share * (sorted.length - 1);
  return mean([sorted[Math.floor(place)], sorted[Math.ceil(place)]]);
}

function tick(clock: () => number): number {
  const step = (): number => {
    const start = clock();
    let now = start;
    while (now === start) now = clock();
    return now - start;
  };
  return least(Array.from({ length: 5 }, step));
}

/** Gives a function that runs one round of a task, and returns the milliseconds of one run on each input. */
function sampler(task: Task, clock: () => number, shortest: number): () => Promise<number[]> {
  let repeats = 1;
  return async () => {
    const samples: number[] = [];
    while (samples.length < task.inputs) {
      const start = clock();
      for (let i = 0; i < repeats; i++) {
        const result = task.run(samples.length);
        if (result instanceof Promise) await result;
      }
      const elapsed = clock() - start;
      // Retaking one short sample of random work would drop just the lucky runs, so the round starts again.
      if (elapsed < shortest) {
        repeats *= 2;
        samples.length = 0;
      } else {
        samples.push(elapsed / repeats);
      }
    }
    return samples;
  };
}

function figure(task: Task, rounds: number[][]): number {
  // Outliers stay in. Only a fast task's interruptions stand out, so dropping them would favour it on a busy machine.
  if (task.random) return mean(rounds.flat());
  return mean(rounds[0].map((_, input) => least(rounds.map((round) => round[input]))));
}

function summarise(task: Task, rounds: number[][]): Timing {
  const edge = (part: number): number => Math.floor((rounds.length * part) / PARTS);
  const parts = Array.from({ length: PARTS }, (_, part) => figure(task, rounds.slice(edge(part), edge(part + 1))));
  return {
    microseconds: (1000 * figure(task, rounds)) / (task.operations ?? 1),
    spread: (Math.max(...parts) - least(parts)) / (Math.max(...parts) + least(parts)),
  };
}

/** Gives each task back with its timing. */
export async function measure<T extends Task>(tasks: readonly T[], settings: Settings): Promise<(T & Timing)[]> {
  const { seconds, onProgress, clock = () => performance.now() } = settings;
  const shortest = Math.max(SHORTEST_MILLISECONDS, SHORTEST_TICKS * tick(clock));
  const samplers = tasks.map((task) => sampler(task, clock, shortest));
  const rounds = tasks.map((): number[][] => []);
  const start = clock();
  for (let done = 0, kept = 0, warm = false; done < 1 || kept < PARTS; warm = done >= WARM_UP_SHARE) {
    for (const [index, sample] of samplers.entries()) {
      const samples = await sample();
      if (warm) rounds[index].push(samples);
    }
    if (warm) kept++;
    done = Math.min(1, (clock() - start) / (1000 * seconds));
    onProgress?.(done);
    // Finalizers, and a browser's page, run only when the event loop does.
    await new Promise((resolve) => setTimeout(resolve));
  }
  return tasks.map((task, index) => ({ ...task, ...summarise(task, rounds[index]) }));
}
