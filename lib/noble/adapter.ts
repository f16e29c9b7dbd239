// What the adapters to noble's shapes share.

import type { Engine } from '../engine/engine.ts';
import type { Spec } from '../keys/key-spec.ts';
import { type Implementation, implement } from '../schemes/implementation.ts';
import type { Scheme } from '../schemes/scheme-types.ts';
import type { Algorithm } from '../table/algorithms.ts';
import type { CryptoKeys } from './noble-types.ts';

/** An algorithm in noble's shape, which `reshape` makes from the main entry point's. */
export function adapt<Row extends Algorithm, S extends Spec<Row>, Api, Adapted>(
  code: Implementation<Row, S, Api, unknown>,
  name: string,
  reshape: (api: Api, spec: S, engine: () => Engine) => Adapted,
): Adapted {
  return implement({ ...code, create: (spec: S, engine) => reshape(code.create(spec, engine), spec, engine) }, name);
}

export function keyCalls(scheme: Scheme<unknown, unknown>): Pick<CryptoKeys, 'keygen' | 'getPublicKey'> {
  return {
    keygen(given) {
      // Programs for noble do not know of a seed among the results, and would log or store it unawares.
      const { publicKey, secretKey, seed } = scheme.keygen(given);
      seed.fill(0);
      return { publicKey, secretKey };
    },
    getPublicKey: scheme.getPublicKey,
  };
}
