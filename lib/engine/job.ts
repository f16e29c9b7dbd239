// One async call, from its first step until its promise settles.

import type { Signal } from '../checks/value-types.ts';
import { onAbort } from './abort.ts';
import type { Engine } from './engine.ts';
import { alone, isSmall, join, type Piece } from './pieces.ts';
import { Queue } from './queue.ts';
import { arenaBytes, costOf, type Request, type Steps } from './request.ts';
import type { Caller, Scheduler, Work } from './scheduler.ts';

/** A job's independent tasks. They are begun in order, and only when there is a thread for them. */
export interface Tasks {
  readonly length: number;
  begin(index: number): Steps<void>;
  /** Whether there is one task, of one request, which may then be joined with those of other calls. */
  readonly joinable: boolean;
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

class JobPiece implements Piece {
  cost = 0;
  bytes = 0;
  dropped = false;
  begun = false;

  constructor(
    readonly job: Job,
    readonly task: Task,
    readonly place: number,
    readonly call: string,
    readonly request: Request,
  ) {
    for (const item of request.items) {
      this.cost += costOf(request.shape, item) * job.engine.slowness;
      this.bytes += arenaBytes(request.shape, item);
    }
  }

  begin(): void {
    this.begun = true;
  }

  succeed(results: unknown[]): void {
    this.task.results[this.place] = results;
    this.job.ended(this.task);
  }

  fail(error: unknown): void {
    this.job.ended(this.task, { index: this.task.index, error });
  }
}

class Job implements Caller {
  readonly #scheduler: Scheduler;
  #ready: Queue<JobPiece> | undefined;
  #joined: JobPiece | undefined;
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

  start(): void {
    if (this.tasks.joinable) this.#begin();
    else this.#scheduler.offer(this, this.engine.threaded);
  }

  next(): Work | undefined {
    while (!this.#ready?.size && this.#hasMore()) this.#begin();
    const piece = this.#ready?.shift();
    return piece && alone(this.engine, piece);
  }

  abort(error: unknown): void {
    if (this.#open === 0 && !this.#hasMore()) return;
    // Counted as an open task, so that the job settles even if it has none.
    this.#open++;
    this.#close({ index: -1, error });
  }

  /** One of a task's requests has ended, or been dropped. */
  ended(task: Task, failure?: Failure): void {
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
    const pieces = requests.map((request, place) => new JobPiece(this, task, place, this.call, request));
    if (this.tasks.joinable && isSmall(pieces[0])) {
      this.#joined = pieces[0];
      join(this.engine, this.#scheduler, pieces[0]);
      return;
    }
    this.#ready ??= new Queue();
    for (const piece of pieces) this.#ready.add(piece);
    this.#scheduler.offer(this, this.engine.threaded);
  }

  /** Whether a task's outcome no longer matters. Those before a failed one go on, since they may fail too. */
  #isPast(task: Task): boolean {
    return this.#failure !== undefined && task.index >= this.#failure.index;
  }

  /** Drops the waiting requests that a failure makes pointless. */
  #fail(failure: Failure): void {
    if (this.#failure && this.#failure.index <= failure.index) return;
    this.#failure = failure;
    const waiting = this.#joined ? [this.#joined] : [];
    while (this.#ready?.size) waiting.push(this.#ready.shift() as JobPiece);
    const dropped = waiting.filter((piece) => !piece.begun && !piece.dropped && this.#isPast(piece.task));
    for (const piece of dropped) piece.dropped = true;
    for (const piece of waiting) if (!piece.dropped) this.#ready?.add(piece);
    for (const { task } of dropped) this.ended(task, failure);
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
    if (!signal?.aborted) job.start();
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
  let result: Result | undefined;
  function* begin(): Steps<void> {
    result = yield* steps;
  }
  await runTasks(engine, call, { length: 1, begin, joinable: false }, signal);
  return result as Result;
}
