// Async calls that cost little more than a trip to another thread. Those that wait together travel in one request,
// which also fills the lanes. Each still has its own result, error and abort.

import { EMPTY, isBytes } from '../checks/bytes.ts';
import { rejecting } from '../checks/errors.ts';
import type { Signal } from '../checks/value-types.ts';
import { MAX_ITEMS } from '../platform/abi.ts';
import { ARENA_BYTES } from '../platform/binary.ts';
import { onAbort } from './abort.ts';
import { type Batch, wipeResults } from './batch.ts';
import type { Engine } from './engine.ts';
import { Queue } from './queue.ts';
import { arenaBytes, type Item, type Shape } from './request.ts';
import { type Caller, PIECE_COST, type Scheduler, type Work } from './scheduler.ts';
import { restore, snapshot, snapshotBytes } from './snapshot.ts';
import { costOn, workOf } from './work.ts';

/** A small call takes this share of a request at most. */
const SHARE = 1 / 4;
/** Their snapshots share blocks of this size, since a buffer of its own would cost a call a third of its time. */
const BLOCK_BYTES = ARENA_BYTES * SHARE;

function bytesOf(shape: Shape<unknown>, items: readonly Item[]): number {
  let bytes = 0;
  for (const item of items) bytes += arenaBytes(shape, item);
  return bytes;
}

export function isSmall(engine: Engine, shape: Shape<unknown>, items: readonly Item[]): boolean {
  return costOn(engine, shape, items) <= PIECE_COST * SHARE && bytesOf(shape, items) <= BLOCK_BYTES;
}

let block = EMPTY;
let blockUsed = 0;

/** Makes a call's outcome of its items' results, or throws. */
export type Finish<Result, Outcome> = (results: Result[], call: string) => Outcome;

/** Thousands may wait at once, and the garbage collector copies them all, so each holds as little as it can. */
class SmallCall {
  state: 'waiting' | 'started' | 'settled' = 'waiting';
  stopListening: (() => void) | undefined;
  readonly #block: Uint8Array;
  readonly #start: number;

  /** Copies the items' bytes and holds their keys. `first` is 0 for a batch, whose errors name an item. */
  constructor(
    readonly call: string,
    readonly shape: Shape<unknown>,
    readonly items: readonly Item[],
    readonly first: number | undefined,
    public finish: Finish<unknown, unknown>,
    readonly resolve: (outcome: unknown) => void,
  ) {
    const length = snapshotBytes(shape, items);
    if (blockUsed + length > block.length) [block, blockUsed] = [new Uint8Array(BLOCK_BYTES), 0];
    snapshot(call, shape, items, block, blockUsed);
    this.#block = block;
    this.#start = blockUsed;
    blockUsed += length;
    for (const { key } of items) if (!isBytes(key)) key.hold();
  }

  start(): Item[] {
    this.state = 'started';
    return restore(this.shape, this.items, this.#block, this.#start);
  }

  succeed(results: unknown[]): void {
    this.#settle(rejecting(() => this.finish(results, this.call)));
  }

  fail(error: unknown): void {
    this.#settle(Promise.reject(error));
  }

  #settle(outcome: unknown): void {
    this.state = 'settled';
    this.resolve(outcome);
    this.#block.fill(0, this.#start, this.#start + snapshotBytes(this.shape, this.items));
    for (const { key } of this.items) if (!isBytes(key)) key.release();
    this.stopListening?.();
  }
}

/** The small calls that wait for one operation of one algorithm. */
class Crowd implements Caller {
  readonly isCrowd = true;
  readonly waiting = new Queue<SmallCall>();
  /** A bad key fails its whole request. So that request's calls go again, each by itself. */
  readonly #again = new Queue<SmallCall>();

  constructor(
    readonly engine: Engine,
    readonly scheduler: Scheduler,
  ) {}

  offer(): void {
    this.scheduler.offer(this, this.engine.threaded);
  }

  next(): Work | undefined {
    const again = this.#again.shift();
    const calls = again ? [again] : this.#gather();
    if (calls.length === 0) return undefined;
    const [{ call, shape, first }] = calls;
    const items: Item[] = [];
    for (const each of calls) items.push(...each.start());
    return workOf(
      this.engine,
      call,
      { shape, items, first },
      {
        succeed(results) {
          let at = 0;
          for (const each of calls) {
            each.succeed(results.slice(at, at + each.items.length));
            at += each.items.length;
          }
        },
        fail: (error) => {
          if (calls.length === 1) return calls[0].fail(error);
          for (const each of calls) this.#again.add(each);
          this.offer();
        },
      },
    );
  }

  /** As many as fit one request. Those that were aborted are passed over. */
  #gather(): SmallCall[] {
    const calls: SmallCall[] = [];
    let [count, cost, bytes] = [0, 0, 0];
    for (let next = this.waiting.peek(); next; next = this.waiting.peek()) {
      if (next.state === 'waiting') {
        count += next.items.length;
        cost += costOn(this.engine, next.shape, next.items);
        bytes += bytesOf(next.shape, next.items);
        if (count > MAX_ITEMS || cost > PIECE_COST || bytes > ARENA_BYTES) break;
        calls.push(next);
      }
      this.waiting.shift();
    }
    return calls;
  }
}

const crowds = new WeakMap<Engine, Map<number, Crowd>>();

function crowdFor(engine: Engine, { algorithm, operation }: Shape<unknown>): Crowd {
  const kinds = crowds.get(engine) ?? new Map<number, Crowd>();
  const [kind, scheduler] = [(algorithm << 8) | operation, engine.scheduler()];
  let crowd = kinds.get(kind);
  if (crowd?.scheduler !== scheduler) {
    crowd = new Crowd(engine, scheduler);
    crowds.set(engine, kinds.set(kind, crowd));
  }
  return crowd;
}

/** For 1 to MAX_ITEMS items that are `isSmall`. */
export function runSmall<Result, Outcome>(
  { engine, call, shape, items }: Batch<Result, Item[]>,
  first: number | undefined,
  signal: Signal | undefined,
  finish: Finish<Result, Outcome>,
): Promise<Outcome> {
  return new Promise<unknown>((resolve) => {
    const crowd = crowdFor(engine, shape);
    // First, so that a call is never left waiting by a stack that runs out part of the way.
    crowd.offer();
    const small = new SmallCall(call, shape, items, first, finish as Finish<unknown, unknown>, resolve);
    crowd.waiting.add(small);
    if (signal) listen(small, signal);
  }) as Promise<Outcome>;
}

function listen(small: SmallCall, signal: Signal): void {
  const abort = () => {
    if (small.state === 'waiting') return small.fail(signal.reason);
    small.finish = (results) => {
      wipeResults(results);
      throw signal.reason;
    };
  };
  if (signal.aborted) abort();
  else small.stopListening = onAbort(signal, abort);
}
