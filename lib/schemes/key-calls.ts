// The calls that every algorithm has: making and importing keys.

import { checkLength, copyOf, isBytes } from '../checks/bytes.ts';
import { callError, describe } from '../checks/errors.ts';
import { checkCount, newBatch, runBatch } from '../engine/batch.ts';
import { newItem } from '../engine/request.ts';
import type { Algorithm } from '../keys/family.ts';
import { decodeKey } from '../keys/key-files.ts';
import { generate, importParts, type KeyState } from '../keys/key-state.ts';
import { stateOf } from '../keys/key-token.ts';
import type { Parts } from '../keys/parts.ts';
import type { KeyCalls } from './api-types.ts';
import { rawKeyCalls } from './raw-calls.ts';
import { rawKey } from './raw-keys.ts';

const PAIR = ['seed', 'secretKey', 'publicKey'] as const;

/** The types let a whole key pair pass for `{ seed }`, so it is taken too. */
function holdsSeed(source: unknown): source is Record<keyof Parts, unknown> {
  if (typeof source !== 'object' || source === null || !('seed' in source)) return false;
  return Object.keys(source).every((name) => PAIR.includes(name as keyof Parts));
}

/** Private copies of whatever `source` holds. */
export function readSource(call: string, algorithm: Algorithm, kind: 'secret' | 'public', source: unknown): Parts {
  if (stateOf(source)) throw callError('ERR_PQ_TYPE', call, `source is a key object already`);
  if (isBytes(source)) {
    const name = `${kind}Key` as const;
    return { [name]: copyOf(rawKey(call, algorithm, name, source), algorithm.lengths[name]) };
  }
  const storageOf = ({ name }: { name: string }) => (name === algorithm.name ? algorithm.family.storage : undefined);
  if (!holdsSeed(source)) return decodeKey(call, source, { kind, storageOf });
  if (kind === 'public') throw callError('ERR_PQ_ALGORITHM', call, `a seed is a secret key`);
  const given = PAIR.map((name) => [name, source[name]] as const).filter(
    ([name, part]) => name === 'seed' || part !== undefined,
  );
  const checked = given.map(([name, part]) => [name, checkLength(call, name, part, algorithm.lengths[name])] as const);
  return Object.fromEntries(checked.map(([name, part]) => [name, copyOf(part, algorithm.lengths[name])]));
}

export function keyCalls<S extends Algorithm, Secret, Public>(
  algorithm: S,
  SecretKey: new (state: KeyState<S>) => Secret,
  PublicKey: new (state: KeyState<S>) => Public,
): KeyCalls<Secret, Public> {
  const { name, engine } = algorithm;
  const load = (call: string, kind: 'secret' | 'public', source: unknown) =>
    importParts(call, algorithm, readSource(call, algorithm, kind, source));

  return {
    name,
    ...rawKeyCalls(algorithm),
    keygenBatch(count) {
      const call = `${name} keygenBatch`;
      if (!Number.isInteger(count)) {
        const got = typeof count === 'number' ? count : describe(count);
        throw callError('ERR_PQ_TYPE', call, `count must be an integer, got ${got}`);
      }
      const items = new Array(checkCount(call, 'count', algorithm.keygen, count)).fill(newItem({}));
      return runBatch(newBatch(engine(), call, algorithm.keygen, items));
    },
    generateKey: () => new SecretKey(generate(`${name} generateKey`, algorithm)),
    importSecretKey: (source) => new SecretKey(load(`${name} importSecretKey`, 'secret', source)),
    importPublicKey: (source) => new PublicKey(load(`${name} importPublicKey`, 'public', source)),
  };
}
