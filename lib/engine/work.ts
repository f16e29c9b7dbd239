// A request as work for the scheduler, on whichever thread its engine uses.

import type { Engine } from './engine.ts';
import { costOf, type Item, type Request, type Shape } from './request.ts';
import type { Work } from './scheduler.ts';

export interface Outcome {
  succeed(results: unknown[]): void;
  fail(error: unknown): void;
}

export function costOn(engine: Engine, shape: Shape<unknown>, items: readonly Item[]): number {
  let cost = 0;
  for (const item of items) cost += costOf(shape, item);
  return cost * engine.slowness;
}

export function workOf(
  engine: Engine,
  call: string,
  { shape, items, first }: Request,
  { succeed, fail }: Outcome,
): Work {
  const here = () => {
    let results: unknown[];
    try {
      results = engine.run(call, shape, items, first);
    } catch (error) {
      return fail(error);
    }
    succeed(results);
  };
  const inPool = () => engine.runAsync(call, shape, items, first).then(succeed, fail);
  return { cost: costOn(engine, shape, items), start: engine.threaded ? inPool : here };
}
