// One async call of many requests, from its first step until its promise settles.

import type { Signal } from '../checks/value-types.ts';
import { onAbort } from './abort.ts';
import type { Engine } from './engine.ts';
import { Queue } from './queue.ts';
import type { Request, Steps } from './request.ts';
import type { Caller, Scheduler, Work } from './scheduler.ts';
import { workOf } from './work.ts';

/** A job's independent tasks. They are begun in order, and only when there is a thread for them. */
export interface Tasks {
  readonly length: number;
  begin(index: number): Steps<void>;
}

interface Failure {
  /** The first task to fail gives the job's error, and an abort comes before them all. */
  readonly index: number;
  readonly error: unknown;
}

/** A task that has begun, with the requests of its present step. */
interface Task {
  readonly index: number;
  readonly steps: Steps<void>;
  results: unknown[][];
  pending: number;
  failure: Failure | undefined;
}

interface Waiting {
  readonly task: Task;
  readonly request: Request;
  /** Among the requests of the task's step. */
  readonly place: number;
}

class Job implements Caller {
  readonly #scheduler: Scheduler;
  #waiting = new Queue<Waiting>();
  #begun = 0;
  #open = 0;
  #failure: Failure | undefined;

  constructor(
    readonly engine: Engine,
    readonly call: string,
    readonly tasks: Tasks,
    /** Called once, when nothing of the job is waiting or running. */
    readonly settle: (failure: Failure | undefined) => void,
  ) {
    this.#scheduler = engine.scheduler();
  }

  offer(): void {
    this.#scheduler.offer(this, this.engine.threaded);
  }

  next(): Work | undefined {
    while (this.#waiting.size === 0 && this.#hasMore()) this.#begin();
    const next = this.#waiting.shift();
    if (!next) return undefined;
    const { task, request, place } = next;
    return workOf(this.engine, this.call, request, {
      succeed: (results) => {
        task.results[place] = results;
        this.#ended(task, undefined);
      },
      fail: (error) => this.#ended(task, { index: task.index, error }),
    });
  }

  abort(error: unknown): void {
    if (this.#open === 0 && !this.#hasMore()) return;
    // Counted as an open task, so that the job settles even if it has none.
    this.#open++;
    this.#close({ index: -1, error });
  }

  /** One of a task's requests has ended, or been dropped. */
  #ended(task: Task, failure: Failure | undefined): void {
    task.failure ??= failure;
    if (--task.pending === 0) this.#advance(task);
  }

  #hasMore(): boolean {
    return !this.#failure && this.#begun < this.tasks.length;
  }

  #begin(): void {
    const index = this.#begun++;
    this.#open++;
    this.#advance({ index, steps: this.tasks.begin(index), results: [], pending: 0, failure: undefined });
  }

  #advance(task: Task): void {
    let failure: Failure | undefined;
    try {
      let next = task.failure ? task.steps.throw(task.failure.error) : task.steps.next(task.results);
      while (!next.done && (next.value.length === 0 || this.#isPast(task))) {
        next = this.#isPast(task) ? task.steps.throw(this.#failure?.error) : task.steps.next([]);
      }
      if (!next.done) {
        this.#queue(task, next.value);
        return;
      }
    } catch (error) {
      failure = { index: task.index, error };
    }
    this.#close(failure);
  }

  #queue(task: Task, requests: readonly Request[]): void {
    task.results = [];
    task.pending = requests.length;
    for (const [place, request] of requests.entries()) this.#waiting.add({ task, request, place });
    this.offer();
  }

  /** Whether a task's outcome no longer matters. Those before a failed one go on, since they may fail too. */
  #isPast(task: Task): boolean {
    return this.#failure !== undefined && task.index >= this.#failure.index;
  }

  /** Drops the waiting requests that a failure makes pointless. */
  #fail(failure: Failure): void {
    if (this.#failure && this.#failure.index <= failure.index) return;
    this.#failure = failure;
    const waiting = this.#waiting;
    this.#waiting = new Queue();
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      if (this.#isPast(next.task)) this.#ended(next.task, failure);
      else this.#waiting.add(next);
    }
  }

  #close(failure: Failure | undefined): void {
    if (failure) this.#fail(failure);
    this.#open--;
    if (this.#open === 0 && !this.#hasMore()) this.settle(this.#failure);
  }
}

/** Rejects with the signal's reason, or else the first task's error, once the requests under way have ended. */
export function runTasks(engine: Engine, call: string, tasks: Tasks, signal: Signal | undefined): Promise<void> {
  let stopListening: (() => void) | undefined;
  const settled = new Promise<void>((resolve, reject) => {
    if (tasks.length === 0) return resolve();
    const job = new Job(engine, call, tasks, (failure) => (failure ? reject(failure.error) : resolve()));
    if (signal) stopListening = onAbort(signal, () => job.abort(signal.reason));
    if (!signal?.aborted) job.offer();
  });
  return stopListening ? settled.finally(stopListening) : settled;
}

/** Runs steps through the scheduler. Whatever they read must stay as it is until they end. */
export async function runStepsAsync<Result>(
  engine: Engine,
  call: string,
  steps: Steps<Result>,
  signal: Signal | undefined,
): Promise<Result> {
  const results: Result[] = [];
  await runTasks(engine, call, { length: 1, begin: () => collect(steps, results) }, signal);
  return results[0];
}

function* collect<Result>(steps: Steps<Result>, results: Result[]): Steps<void> {
  results.push(yield* steps);
}
