// A KEM's key objects.

import { checkLength } from '../checks/bytes.ts';
import { randomnessOf, readOptions } from '../checks/options.ts';
import type { Bytes } from '../checks/value-types.ts';
import { runOne } from '../engine/batch.ts';
import { Item } from '../engine/request.ts';
import { KeyObject, own, publicKeyOf, SecretKeyObject } from '../keys/key-object.ts';
import type * as api from '../keys/key-types.ts';
import type { Material } from '../keys/material.ts';
import type { KemSpec } from './kem-spec.ts';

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

export class DecapsulationKey extends SecretKeyObject<'decapsulation'> implements api.DecapsulationKey {
  constructor(material: Material<KemSpec>) {
    super('decapsulation', material);
  }

  get publicKey(): EncapsulationKey {
    return publicKeyOf(this, EncapsulationKey);
  }

  decapsulate(cipherText: Uint8Array): Bytes {
    const key = own<KemSpec>(this, 'decapsulate');
    const { name, decapsulate } = key.spec;
    const call = `${name} decapsulate`;
    const item = new Item(key.usable(call), checkLength(call, 'cipherText', cipherText, decapsulate.input));
    return runOne(key.engine, call, decapsulate, item);
  }
}
