// A KEM's raw calls and batches.

import { checkLength } from '../checks/bytes.ts';
import { readOptions } from '../checks/options.ts';
import type { Bytes } from '../checks/value-types.ts';
import { itemsOnDemand, mapItems, newBatch, type Runner, readList, runBatch, runOne } from '../engine/batch.ts';
import { allResults, runBatchAsync } from '../engine/batch-async.ts';
import type { Engine } from '../engine/engine.ts';
import { Item } from '../engine/request.ts';
import { keyArgument } from '../keys/key-object.ts';
import type { Core } from '../platform/binary.ts';
import type { KemAlgorithm } from '../table/algorithms.ts';
import type { Implementation } from './implementation.ts';
import { DecapsulationKey, EncapsulationKey } from './kem-keys.ts';
import { type KemSpec, kemSpec } from './kem-spec.ts';
import { rawKey, sharePublicKeys, withSecretKey } from './raw-keys.ts';
import { createScheme } from './scheme.ts';
import type { Kem } from './scheme-types.ts';

function createKem(spec: KemSpec, engine: () => Engine): Kem {
  const { name, lengths } = spec;
  const encapsulate = `${name} encapsulate`;
  const decapsulate = `${name} decapsulate`;

  function encapsulations(call: string, publicKeys: unknown) {
    const items = mapItems(
      readList(call, 'publicKeys', spec.encapsulate, publicKeys),
      (key) => new Item(keyArgument(call, spec, false, key) ?? rawKey(call, spec, 'publicKey', key), undefined),
    );
    return sharePublicKeys(newBatch(engine(), call, spec.encapsulate, items), spec);
  }

  function decapsulations<Outcome>(call: string, list: unknown, secretKey: unknown, run: Runner<Bytes, Outcome>) {
    const cipherTexts = readList(call, 'cipherTexts', spec.decapsulate, list);
    return withSecretKey(engine(), call, spec, secretKey, (key) => {
      const checked = mapItems(cipherTexts, (each) => checkLength(call, 'cipherText', each, lengths.cipherText));
      const items = itemsOnDemand(checked, (cipherText) => new Item(key, cipherText));
      return run(newBatch(engine(), call, spec.decapsulate, items));
    });
  }

  return Object.freeze<Kem>({
    ...createScheme(spec, engine, DecapsulationKey, EncapsulationKey),
    lengths: Object.freeze(lengths),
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
      return runBatchAsync(encapsulations(call, publicKeys), signal, allResults);
    },
    decapsulateBatch: (cipherTexts, secretKey) =>
      decapsulations(`${name} decapsulateBatch`, cipherTexts, secretKey, runBatch),
    async decapsulateBatchAsync(cipherTexts, secretKey, options) {
      const call = `${name} decapsulateBatchAsync`;
      const { signal } = readOptions(call, options, ['signal']);
      return decapsulations(call, cipherTexts, secretKey, (batch) => runBatchAsync(batch, signal, allResults));
    },
  });
}

export function kemImplementation(
  core: Core,
): Implementation<KemAlgorithm, KemSpec, Kem, DecapsulationKey | EncapsulationKey> {
  return {
    ...core,
    spec: kemSpec,
    create: createKem,
    keyObject: (material) => (material.secret ? new DecapsulationKey(material) : new EncapsulationKey(material)),
  };
}
