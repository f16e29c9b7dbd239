// Each algorithm's operations, as the engine needs them described.

import type { Shape } from '../engine/engine.ts';
import { AlgorithmId, Field, Operation, Status } from '../platform/abi.ts';
import type { Bytes, Encapsulation, KeyPair } from './scheme-types.ts';
import { type AlgorithmName, DSA_LENGTHS, type DsaName, KEM_LENGTHS, type KemName, randomnessLength } from './table.ts';

export function shape<Result>(
  name: keyof typeof AlgorithmId,
  operation: number,
  { key = 0, input = 0, output = 0, secret = 0 },
  read: Shape<Result>['read'],
): Shape<Result> {
  return { operation, algorithm: AlgorithmId[name], key, input, output, secret, read };
}

export const readOutput =
  (length: number): Shape<Bytes>['read'] =>
  (reply, index) =>
    reply.take(index, Field.output, length);

function spec<Lengths extends Record<keyof KeyPair, number>>(name: AlgorithmName, lengths: Lengths) {
  const { seed, publicKey, secretKey } = lengths;
  return {
    name,
    lengths: Object.freeze(lengths),
    keygen: shape<KeyPair>(
      name,
      Operation.keygen,
      { input: seed, output: publicKey, secret: secretKey },
      (reply, index) => ({
        publicKey: reply.take(index, Field.output, publicKey),
        secretKey: reply.take(index, Field.secret, secretKey),
        seed: reply.take(index, Field.input, seed),
      }),
    ),
    publicKey: shape(name, Operation.publicKey, { key: secretKey, output: publicKey }, readOutput(publicKey)),
  };
}

export function kemSpec(name: KemName) {
  const { publicKey, secretKey, cipherText, sharedSecret } = KEM_LENGTHS[name];
  return {
    ...spec(name, KEM_LENGTHS[name]),
    encapsulate: shape<Encapsulation>(
      name,
      Operation.encapsulate,
      { key: publicKey, input: randomnessLength(name), output: cipherText, secret: sharedSecret },
      (reply, index) => ({
        cipherText: reply.take(index, Field.output, cipherText),
        sharedSecret: reply.take(index, Field.secret, sharedSecret),
      }),
    ),
    decapsulate: shape(
      name,
      Operation.decapsulate,
      { key: secretKey, input: cipherText, secret: sharedSecret },
      (reply, index) => reply.take(index, Field.secret, sharedSecret),
    ),
  };
}

/** Twice FIPS 204's lambda, in bytes. */
const COLLISION_BYTES = { 'ML-DSA-44': 32, 'ML-DSA-65': 48, 'ML-DSA-87': 64 };

export function dsaSpec(name: DsaName) {
  const { publicKey, secretKey, signature } = DSA_LENGTHS[name];
  return {
    ...spec(name, DSA_LENGTHS[name]),
    shortestDigest: COLLISION_BYTES[name],
    sign: shape(name, Operation.sign, { key: secretKey, input: 32, output: signature }, readOutput(signature)),
    verify: shape(
      name,
      Operation.verify,
      { key: publicKey, input: signature },
      (reply, index) => reply.field(index, Field.status) === Status.ok,
    ),
  };
}

export type Spec = ReturnType<typeof spec<Record<keyof KeyPair, number>>>;
export type KemSpec = ReturnType<typeof kemSpec>;
export type DsaSpec = ReturnType<typeof dsaSpec>;
