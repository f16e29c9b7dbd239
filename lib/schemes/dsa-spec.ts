// A signature scheme's operations, described as the engine needs them, and what each family must add to them.

import type { Bytes } from '../checks/value-types.ts';
import { type Item, readOutput, type Shape, type Steps, shape } from '../engine/request.ts';
import { keySpec, type Spec } from '../keys/key-spec.ts';
import type { Material } from '../keys/material.ts';
import { Field, Operation, Status } from '../platform/abi.ts';
import type { DsaAlgorithm } from '../table/algorithms.ts';

/** Reads a streamed message from its start to its end, and runs the steps that `absorb` gives for each piece of it, on this thread. */
export type ReadMessage = (absorb: (piece: Uint8Array) => Steps<void>) => Promise<void>;

/** One call on a stream. Its key is held and its `input` is a private copy, until it ends. */
export interface Streaming {
  call: string;
  key: Material;
  /** The randomness or the signature, as in an Item. */
  input: Uint8Array | undefined;
  prefix: Uint8Array;
  /** Whether the caller gave a function that opens the message afresh. Only then may it be read twice. */
  reopens: boolean;
  read: ReadMessage;
  /** Runs steps through the scheduler, under the call's signal. */
  run<Result>(steps: Steps<Result>): Promise<Result>;
}

/** FIPS 204's external mu: the message's hash, which the caller may make by itself. */
export interface ExternalMu {
  readonly length: number;
  start(
    key: Material,
    prefix: Uint8Array,
  ): Steps<{ update(bytes: Uint8Array, length: number): Steps<void>; digest(): Steps<Bytes> }>;
  /** An item that signs or verifies a finished mu. */
  item(key: Item['key'], input: Item['input'], mu: Uint8Array): Item;
}

export interface DsaSpec extends Spec<DsaAlgorithm> {
  readonly sign: Shape<Bytes>;
  readonly verify: Shape<boolean>;
  /** What stands for the randomness in a deterministic signature by this raw secret key. */
  deterministic(secretKey: Uint8Array): Uint8Array;
  signStream(streaming: Streaming): Promise<Bytes>;
  /** The signature has the right length. */
  verifyStream(streaming: Streaming): Promise<boolean>;
  /** Absent where the standard has none. */
  readonly mu?: ExternalMu;
}

/** The part of a spec that follows from the row alone. Its shapes take only messages that fit one request. */
export function dsaShapes(row: DsaAlgorithm): Spec<DsaAlgorithm> & Pick<DsaSpec, 'sign' | 'verify'> {
  const keys = keySpec(row);
  const { publicKey, secretKey, signature } = row.lengths;
  return {
    ...keys,
    sign: shape({
      operation: Operation.sign,
      algorithm: keys.id,
      key: secretKey,
      input: row.randomness,
      output: signature,
      cost: row.cost.sign,
      read: readOutput(signature),
    }),
    verify: shape({
      operation: Operation.verify,
      algorithm: keys.id,
      key: publicKey,
      input: signature,
      cost: row.cost.verify,
      read: (reply, index) => reply.field(index, Field.status) === Status.ok,
    }),
  };
}
