// Requests that wait for the scheduler, and the joining of small calls' requests into one.

import { MAX_ITEMS } from '../platform/abi.ts';
import { ARENA_BYTES } from '../platform/binary.ts';
import type { Engine } from './engine.ts';
import { Queue } from './queue.ts';
import type { Item, Request, Shape } from './request.ts';
import { type Caller, PIECE_COST, type Scheduler, type Work } from './scheduler.ts';

/** A request with its size, and somebody who waits for it. */
export interface Piece {
  readonly call: string;
  readonly request: Request;
  readonly cost: number;
  readonly bytes: number;
  /** Whether it is no longer wanted. Then it is not run, and nobody waits for its end. */
  readonly dropped: boolean;
  /** From now until it ends, it cannot be dropped. */
  begin(): void;
  succeed(results: unknown[]): void;
  fail(error: unknown): void;
}

type Outcome = Pick<Piece, 'succeed' | 'fail'>;

function work(engine: Engine, call: string, { shape, items, first }: Request, cost: number, outcome: Outcome): Work {
  const here = () => {
    let results: unknown[];
    try {
      results = engine.run(call, shape, items, first);
    } catch (error) {
      return outcome.fail(error);
    }
    outcome.succeed(results);
  };
  const inPool = () =>
    engine.runAsync(call, shape, items, first).then(
      (results) => outcome.succeed(results),
      (error) => outcome.fail(error),
    );
  return { cost, start: engine.threaded ? inPool : here };
}

/** Runs a piece in a request of its own. */
export function alone(engine: Engine, piece: Piece): Work {
  piece.begin();
  return work(engine, piece.call, piece.request, piece.cost, piece);
}

/** Whether two such pieces fit one request. */
export const isSmall = ({ cost, bytes, request }: Piece): boolean =>
  cost <= PIECE_COST / 2 && bytes <= ARENA_BYTES / 2 && request.items.length <= MAX_ITEMS / 2;

/** The small calls that wait for one operation of one algorithm. */
class Crowd implements Caller {
  readonly isCrowd = true;
  readonly #waiting = new Queue<Piece>();
  /** A bad key fails its whole request. So its pieces go again, each by itself, and each has its own outcome. */
  readonly #again = new Queue<Piece>();

  constructor(
    readonly engine: Engine,
    readonly scheduler: Scheduler,
  ) {}

  add(piece: Piece, queue = this.#waiting): void {
    queue.add(piece);
    this.scheduler.offer(this, this.engine.threaded);
  }

  next(): Work | undefined {
    const again = this.#again.shift();
    if (again) return alone(this.engine, again);
    const pieces: Piece[] = [];
    const items: Item[] = [];
    let [cost, bytes] = [0, 0];
    for (let piece = this.#waiting.peek(); piece; piece = this.#waiting.peek()) {
      if (!piece.dropped) {
        const full = items.length + piece.request.items.length > MAX_ITEMS;
        if (full || cost + piece.cost > PIECE_COST || bytes + piece.bytes > ARENA_BYTES) break;
        piece.begin();
        pieces.push(piece);
        items.push(...piece.request.items);
        cost += piece.cost;
        bytes += piece.bytes;
      }
      this.#waiting.shift();
    }
    if (pieces.length < 2) return pieces[0] && alone(this.engine, pieces[0]);
    return work(this.engine, pieces[0].call, { shape: pieces[0].request.shape, items }, cost, {
      succeed(results) {
        for (const piece of pieces) piece.succeed(results.splice(0, piece.request.items.length));
      },
      fail: () => {
        for (const piece of pieces) this.add(piece, this.#again);
      },
    });
  }
}

const crowds = new WeakMap<Engine, Map<number, Crowd>>();

const kindOf = ({ algorithm, operation }: Shape<unknown>) => (algorithm << 8) | operation;

/** Queues a small call's only piece, to travel with any others of its kind. */
export function join(engine: Engine, scheduler: Scheduler, piece: Piece): void {
  const kinds = crowds.get(engine) ?? new Map<number, Crowd>();
  const kind = kindOf(piece.request.shape);
  let crowd = kinds.get(kind);
  if (crowd?.scheduler !== scheduler) {
    crowd = new Crowd(engine, scheduler);
    crowds.set(engine, kinds.set(kind, crowd));
  }
  crowd.add(piece);
}
