// What a family supplies, and how an export is made from that and a row of the table.

import { chosenEngine } from '../engine/backends.ts';
import type { Engine } from '../engine/engine.ts';
import type { Spec } from '../keys/key-spec.ts';
import type { Material } from '../keys/material.ts';
import type { Core } from '../platform/binary.ts';
import { type Algorithm, algorithmNamed } from '../table/algorithms.ts';

/** A family's code. */
export interface Implementation<Row extends Algorithm, S extends Spec<Row>, Api, Key> extends Core {
  /** Describes the operations of one of the family's rows. */
  spec(row: Row): S;
  create(spec: S, engine: () => Engine): Api;
  keyObject(material: Material<S>): Key;
}

/** An algorithm as users see it. `open` is not called until the first operation, and not again once it succeeds. */
export function implement<Row extends Algorithm, S extends Spec<Row>, Api>(
  code: Implementation<Row, S, Api, unknown>,
  name: string,
  open = chosenEngine,
): Api {
  let engine: Engine | undefined;
  return code.create(code.spec(algorithmNamed<Row>(name)), () => (engine ??= open(code)));
}
