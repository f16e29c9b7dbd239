// What stands behind a key object: its bytes, and its slot for each engine that has used it.

import { copyOf, equalBytes, outOfHeap } from '../checks/bytes.ts';
import { callError } from '../checks/errors.ts';
import type { Bytes, Signal } from '../checks/value-types.ts';
import { onlyResult, runOneAsync } from '../engine/driver.ts';
import { newItem, type PreparedKey } from '../engine/request.ts';
import type { Algorithm } from './family.ts';
import { type Parts, wipeParts } from './parts.ts';
import type { StoredAlgorithm } from './storage.ts';

/** Only the key of an `Algorithm` can be prepared. A composite's halves are, and it is not. */
export class KeyState<Of extends StoredAlgorithm = Algorithm> implements PreparedKey {
  readonly secret: boolean;
  readonly raw: Bytes;
  readonly #slots = new Map<unknown, ArrayBuffer>();
  #holds = 0;
  #destroyed = false;

  /** Takes `parts` as its own. A secret key must have `secretKey`. */
  constructor(
    readonly algorithm: Of,
    readonly parts: Parts,
  ) {
    this.secret = parts.secretKey !== undefined;
    this.raw = parts.secretKey ?? (parts.publicKey as Bytes);
  }

  slotFor(this: KeyState, engine: Parameters<PreparedKey['slotFor']>[0], call: string): ArrayBuffer {
    let slot = this.#slots.get(engine);
    if (slot === undefined) {
      if (this.#holds === 0) this.usable(call);
      slot = engine.prepare(call, this.algorithm.id, this.secret, this.raw);
      this.#slots.set(engine, slot);
    }
    return slot;
  }

  /** Checks and expands the key now, and wipes it if it fails. */
  prepared<Self extends KeyState>(this: Self, call: string): Self {
    try {
      this.slotFor(this.algorithm.engine(), call);
      return this;
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  /** Comes after the options are read, because a getter among them may destroy the key. */
  usable(call: string): this {
    if (this.#destroyed) throw callError('ERR_PQ_STATE', call, `the key has been destroyed`);
    return this;
  }

  hold(): void {
    this.#holds++;
  }

  release(): void {
    this.#holds--;
    this.#wipeIfDue();
  }

  destroy(): void {
    this.#destroyed = true;
    this.#wipeIfDue();
  }

  #wipeIfDue(): void {
    if (!this.#destroyed || this.#holds > 0) return;
    this.raw.fill(0);
    this.parts.seed?.fill(0);
    for (const slot of this.#slots.values()) new Uint8Array(slot).fill(0);
    this.#slots.clear();
  }
}

/** Takes over a fresh key pair. It needs no check, so it is prepared at its first operation: many are only exported. */
function stateOfPair<Of extends Algorithm>(algorithm: Of, pair: Required<Parts>): KeyState<Of> {
  const parts = { publicKey: pair.publicKey, secretKey: outOfHeap(pair.secretKey), seed: outOfHeap(pair.seed) };
  return new KeyState(algorithm, parts);
}

/** A fresh key, or the key of a seed. */
export function generate<Of extends Algorithm>(call: string, algorithm: Of, seed?: Uint8Array): KeyState<Of> {
  return stateOfPair(algorithm, algorithm.engine().run(call, algorithm.keygen, [newItem({ input: seed })])[0]);
}

export async function generateAsync<Of extends Algorithm>(
  call: string,
  algorithm: Of,
  signal?: Signal,
  seed?: Uint8Array,
) {
  const pair = await runOneAsync(
    algorithm.engine(),
    call,
    algorithm.keygen,
    newItem({ input: seed }),
    signal,
    onlyResult,
  );
  return stateOfPair(algorithm, pair);
}

/** The parts that are known without any work. */
const partsAtHand = ({ family, lengths }: Algorithm, { seed, secretKey }: Parts) =>
  seed ? { seed } : family.storage.within(lengths, secretKey as Bytes);

/** Works out the rest of a secret key from its seed, or else its expanded form. */
function complete<Of extends Algorithm>(call: string, algorithm: Of, given: Parts): KeyState<Of> {
  const { seed, publicKey }: Parts<Uint8Array> = partsAtHand(algorithm, given);
  // A key that holds its public key is checked in full by being prepared.
  if (seed && !publicKey) return generate(call, algorithm, seed);
  const key = given.secretKey as Bytes;
  const own = publicKey?.slice() ?? algorithm.engine().run(call, algorithm.getPublicKey, [newItem({ key })])[0];
  return new KeyState(algorithm, { publicKey: own, secretKey: copyOf(key), seed: seed && copyOf(seed) });
}

/** Gives back `key` if it agrees with the parts that were given. */
function agreed<Key extends KeyState>(call: string, key: Key, given: Parts): Key {
  for (const part of ['secretKey', 'publicKey'] as const) {
    if (!given[part] || equalBytes(given[part], key.parts[part] as Bytes)) continue;
    key.destroy();
    const fault = part === 'secretKey' ? 'expanded key does not follow from its seed' : 'public key is not its own';
    throw callError('ERR_PQ_KEY', call, `this secret key's ${fault}`);
  }
  return key;
}

/** Checks that the parts of a key agree, and prepares it. The secret ones among `given` are wiped. */
export function importParts<Of extends Algorithm>(call: string, algorithm: Of, given: Parts): KeyState<Of> {
  if (!given.seed && !given.secretKey) return new KeyState(algorithm, given).prepared(call);
  try {
    return agreed(call, complete(call, algorithm, given), given).prepared(call);
  } finally {
    wipeParts(given);
  }
}

/** The same for an async call. Preparing cannot be cut into chunks, so a key that can be made in steps is made again. */
export async function importPartsAsync<Of extends Algorithm>(
  call: string,
  algorithm: Of,
  given: Parts,
): Promise<KeyState<Of>> {
  if (!algorithm.keygen.inSteps || !given.secretKey) return importParts(call, algorithm, given);
  try {
    return agreed(call, await generateAsync(call, algorithm, undefined, partsAtHand(algorithm, given).seed), given);
  } finally {
    wipeParts(given);
  }
}
