// Every family's code, for the few callers that need it all. Whatever imports this bundles every WebAssembly module.

import type { Engine } from '../engine/engine.ts';
import type { Spec } from '../keys/key-spec.ts';
import type { DecapsulationKey, EncapsulationKey, SigningKey, VerifyingKey } from '../keys/key-types.ts';
import type { Core } from '../platform/binary.ts';
import { ALGORITHMS, type Algorithm } from '../table/algorithms.ts';
import { hybrid } from './hybrid.ts';
import { type Implementation, implement } from './implementation.ts';
import { mlDsa } from './ml-dsa.ts';
import { mlKem } from './ml-kem.ts';
import type { Algorithms, Dsa, Kem } from './scheme-types.ts';
import { slhDsa } from './slh-dsa.ts';

export type AnyKey = EncapsulationKey | DecapsulationKey | VerifyingKey | SigningKey;
type AnyImplementation = Implementation<Algorithm, Spec, Kem | Dsa, AnyKey>;

export const IMPLEMENTATIONS: readonly AnyImplementation[] = [mlKem, mlDsa, hybrid, slhDsa];

export const implementationOf = ({ family }: Algorithm) =>
  IMPLEMENTATIONS.find((each) => each.family === family) as AnyImplementation;

/** Every algorithm, over the engines that `open` gives, or else those of the package's own exports. */
export function createAlgorithms(open?: (core: Core) => Engine): Algorithms {
  const entries = ALGORITHMS.map((row) => [row.exported, implement(implementationOf(row), row.name, open)]);
  return Object.freeze(Object.fromEntries(entries));
}
