// ML-KEM and X-Wing: the raw calls, the batches and the key objects.

import { checkLength } from '../checks/bytes.ts';
import { randomnessOf, readOptions } from '../checks/options.ts';
import {
  itemsOnDemand,
  mapItems,
  newBatch,
  type Runner,
  readList,
  runBatch,
  runOne,
  sharePublicKeys,
} from '../engine/batch.ts';
import { runBatchAsync } from '../engine/batch-async.ts';
import { type Engine, Item } from '../engine/engine.ts';
import { KeyObject, keyArgument, own, SecretKeyObject } from '../keys/key-object.ts';
import type { Material } from '../keys/material.ts';
import { createScheme, rawKey, withSecretKey } from './scheme.ts';
import type * as api from './scheme-types.ts';
import { type KemSpec, kemSpec } from './specs.ts';
import type { KemName } from './table.ts';

const RANDOMNESS = ['randomness'] as const;

export class EncapsulationKey extends KeyObject<'encapsulation'> implements api.EncapsulationKey {
  constructor(material: Material<KemSpec>) {
    super('encapsulation', material);
  }

  encapsulate(options?: { randomness?: Uint8Array }): api.Encapsulation {
    const key = own<KemSpec>(this, 'encapsulate');
    const { name, encapsulate } = key.spec;
    const call = `${name} encapsulate`;
    const input = randomnessOf(
      call,
      'randomness',
      readOptions(call, options, RANDOMNESS).randomness,
      encapsulate.input,
    );
    return runOne(key.engine, call, encapsulate, new Item(key.usable(call), input));
  }
}

export class DecapsulationKey
  extends SecretKeyObject<'decapsulation', EncapsulationKey, KemSpec>
  implements api.DecapsulationKey
{
  constructor(material: Material<KemSpec>) {
    super('decapsulation', material, EncapsulationKey);
  }

  decapsulate(cipherText: Uint8Array): api.Bytes {
    const key = own<KemSpec>(this, 'decapsulate');
    const { name, decapsulate } = key.spec;
    const call = `${name} decapsulate`;
    const item = new Item(key.usable(call), checkLength(call, 'cipherText', cipherText, decapsulate.input));
    return runOne(key.engine, call, decapsulate, item);
  }
}

export function createKem(name: KemName, engine: () => Engine): api.Kem {
  const spec = kemSpec(name);
  const { lengths } = spec;
  const encapsulate = `${name} encapsulate`;
  const decapsulate = `${name} decapsulate`;

  function encapsulations(call: string, publicKeys: unknown) {
    const items = mapItems(
      readList(call, 'publicKeys', publicKeys),
      (key) => new Item(keyArgument(call, spec, false, key) ?? rawKey(call, spec, 'publicKey', key), undefined),
    );
    return sharePublicKeys(newBatch(engine(), call, spec.encapsulate, items), spec);
  }

  function decapsulations<Outcome>(call: string, list: unknown, secretKey: unknown, run: Runner<api.Bytes, Outcome>) {
    const cipherTexts = readList(call, 'cipherTexts', list);
    return withSecretKey(engine(), call, spec, secretKey, (key) => {
      const checked = mapItems(cipherTexts, (each) => checkLength(call, 'cipherText', each, lengths.cipherText));
      const items = itemsOnDemand(checked, (cipherText) => new Item(key, cipherText));
      return run(newBatch(engine(), call, spec.decapsulate, items));
    });
  }

  return Object.freeze<api.Kem>({
    ...createScheme(spec, engine, DecapsulationKey, EncapsulationKey),
    lengths,
    encapsulate(publicKey, randomness) {
      const key = rawKey(encapsulate, spec, 'publicKey', publicKey);
      const input =
        randomness === undefined
          ? undefined
          : checkLength(encapsulate, 'randomness', randomness, spec.encapsulate.input);
      return runOne(engine(), encapsulate, spec.encapsulate, new Item(key, input));
    },
    decapsulate(cipherText, secretKey) {
      const order = 'cipherText, secretKey';
      const input = checkLength(decapsulate, 'cipherText', cipherText, lengths.cipherText, order);
      const key = rawKey(decapsulate, spec, 'secretKey', secretKey, order);
      return runOne(engine(), decapsulate, spec.decapsulate, new Item(key, input));
    },

    encapsulateBatch: (publicKeys) => runBatch(encapsulations(`${name} encapsulateBatch`, publicKeys)),
    async encapsulateBatchAsync(publicKeys, options) {
      const call = `${name} encapsulateBatchAsync`;
      const { signal } = readOptions(call, options, ['signal']);
      return runBatchAsync(encapsulations(call, publicKeys), signal);
    },
    decapsulateBatch: (cipherTexts, secretKey) =>
      decapsulations(`${name} decapsulateBatch`, cipherTexts, secretKey, runBatch),
    async decapsulateBatchAsync(cipherTexts, secretKey, options) {
      const call = `${name} decapsulateBatchAsync`;
      const { signal } = readOptions(call, options, ['signal']);
      return decapsulations(call, cipherTexts, secretKey, (batch) => runBatchAsync(batch, signal));
    },
  });
}
