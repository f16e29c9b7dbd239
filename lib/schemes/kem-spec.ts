// A KEM's operations, described as the engine needs them.

import type { Bytes } from '../checks/value-types.ts';
import { type Shape, shape } from '../engine/request.ts';
import { keySpec, type Spec } from '../keys/key-spec.ts';
import type { Encapsulation } from '../keys/key-types.ts';
import { Field, Operation } from '../platform/abi.ts';
import type { KemAlgorithm } from '../table/algorithms.ts';

export interface KemSpec extends Spec<KemAlgorithm> {
  readonly encapsulate: Shape<Encapsulation>;
  readonly decapsulate: Shape<Bytes>;
}

export function kemSpec(row: KemAlgorithm): KemSpec {
  const keys = keySpec(row);
  const { publicKey, secretKey, cipherText, sharedSecret } = row.lengths;
  return {
    ...keys,
    encapsulate: shape({
      operation: Operation.encapsulate,
      algorithm: keys.id,
      key: publicKey,
      input: row.randomness,
      output: cipherText,
      secret: sharedSecret,
      cost: row.cost.encapsulate,
      read: (reply, index) => ({
        cipherText: reply.take(index, Field.output, cipherText),
        sharedSecret: reply.take(index, Field.secret, sharedSecret),
      }),
    }),
    decapsulate: shape({
      operation: Operation.decapsulate,
      algorithm: keys.id,
      key: secretKey,
      input: cipherText,
      secret: sharedSecret,
      cost: row.cost.decapsulate,
      read: (reply, index) => reply.take(index, Field.secret, sharedSecret),
    }),
  };
}
