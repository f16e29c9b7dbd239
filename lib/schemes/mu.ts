// FIPS 204's mu = SHAKE256(tr || M'), for messages that do not reach the core in one piece.

import { EMPTY } from '../checks/bytes.ts';
import { type Engine, Item } from '../engine/engine.ts';
import { Shake256 } from '../engine/shake.ts';
import type { Material } from '../keys/material.ts';
import { Flag } from '../platform/abi.ts';

export const MU_BYTES = 64;
const TR_BYTES = 64;
/** A secret key holds tr after rho and K. */
const TR_OFFSET = 64;

/** A hash that lacks only the message. `key` is a private copy of a raw key. */
export function startMu(engine: Engine, call: string, key: Uint8Array, secret: boolean, prefix: Uint8Array): Shake256 {
  const tr = secret
    ? key.subarray(TR_OFFSET, TR_OFFSET + TR_BYTES)
    : new Shake256(engine, call).update(key).digest(TR_BYTES);
  return new Shake256(engine, call).update(tr).update(prefix);
}

/** An item that signs or verifies a finished mu. */
export function muItem(key: Uint8Array | Material, input: Uint8Array | undefined, mu: Uint8Array) {
  return new Item(key, input, mu, MU_BYTES, EMPTY, Flag.mu);
}
