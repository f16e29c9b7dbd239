// Decides whose async work runs next, on this thread and on the pool's. It goes by cost and reads no clock.

import { nextTurn } from '../platform/next-turn.ts';
import { Queue } from './queue.ts';

/** Costs are in microseconds, roughly. Work is cut into pieces of at most this, where the algorithm allows. */
export const PIECE_COST = 1000;
/** What may run on this thread before the event loop is let in. */
const TURN_COST = 2 * PIECE_COST;

export interface Work {
  readonly cost: number;
  /** Never throws or rejects. Work for the pool gives a promise of its end. */
  start(): unknown;
}

/** Leave to spend `cost` on this thread: at once if it gives undefined, or else when its promise resolves. */
export type Spend = (cost: number) => Promise<void> | undefined;

export interface Caller {
  /** Small calls count as one caller together, or a crowd of them would starve a long call. */
  readonly isCrowd?: boolean;
  /** The scheduler's own record of whether it is in a line. */
  inLine?: boolean;
  /** Undefined if it has nothing to start now. It is then not asked again until it is offered again. */
  next(): Work | undefined;
}

/** Takes callers in turn, and divides the cost evenly between crowds and the rest. */
class Line {
  readonly #crowds = new Queue<Caller>();
  readonly #others = new Queue<Caller>();
  /** How much more the others have had than the crowds, since both began to wait. */
  #lead = 0;

  get waiting(): boolean {
    return this.#crowds.size + this.#others.size > 0;
  }

  add(caller: Caller): void {
    if (!caller.inLine) (caller.isCrowd ? this.#crowds : this.#others).add(caller);
    caller.inLine = true;
  }

  next(): Work | undefined {
    while (this.waiting) {
      const both = this.#crowds.size > 0 && this.#others.size > 0;
      const crowdsTurn = both ? this.#lead > 0 : this.#crowds.size > 0;
      const caller = (crowdsTurn ? this.#crowds : this.#others).shift() as Caller;
      caller.inLine = false;
      const work = caller.next();
      if (!work) continue;
      this.add(caller);
      this.#lead = both ? this.#lead + (crowdsTurn ? -work.cost : work.cost) : 0;
      return work;
    }
    return undefined;
  }
}

export class Scheduler {
  readonly #here = new Line();
  readonly #pool = new Line();
  #inPool = 0;
  /** On this thread, since the event loop was last let in. */
  #spent = 0;
  /** How often that has been. */
  #turns = 0;
  #waking = false;
  #yielding = false;

  /** `threads` is how many requests may be in the pool at once. */
  constructor(readonly threads: number) {}

  /** Nothing starts until the code that is running has ended, so that calls made together travel together. */
  offer(caller: Caller, threaded: boolean): void {
    (threaded ? this.#pool : this.#here).add(caller);
    if (this.#waking) return;
    Promise.resolve().then(() => {
      this.#waking = false;
      this.#dispatch();
    });
    this.#waking = true;
  }

  /**
   * For one caller that works on this thread a little at a time. It asks for more as it goes on, up to a piece's cost,
   * so that short chunks do not each wait for a turn. What it has left lapses when the event loop is let in.
   */
  budget(): Spend {
    let [total, credit, turn] = [0, 0, 0];
    return (cost) => {
      total += cost;
      credit -= cost;
      if (credit >= 0 && turn === this.#turns) return undefined;
      const grant = Math.max(cost, Math.min(total, PIECE_COST));
      const granted = () => {
        [credit, turn] = [grant - cost, this.#turns];
      };
      return this.#ask(grant, granted);
    };
  }

  #ask(cost: number, granted: () => void): Promise<void> | undefined {
    if (!this.#here.waiting && this.#spent < TURN_COST) {
      this.#spent += cost;
      granted();
      return undefined;
    }
    return new Promise((resolve) => {
      const once = [{ cost, start: () => resolve(granted()) }];
      this.offer({ next: () => once.pop() }, false);
    });
  }

  #dispatch(): void {
    while (this.#inPool < this.threads) {
      const work = this.#pool.next();
      if (!work) break;
      this.#inPool++;
      (work.start() as Promise<void>).then(() => {
        this.#inPool--;
        this.#dispatch();
      });
    }
    while (this.#spent < TURN_COST) {
      const work = this.#here.next();
      if (!work) return;
      this.#spent += work.cost;
      work.start();
    }
    if (this.#yielding || !this.#here.waiting) return;
    nextTurn(() => {
      this.#yielding = false;
      this.#spent = 0;
      this.#turns++;
      this.#dispatch();
    });
    this.#yielding = true;
  }
}
