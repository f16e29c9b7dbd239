// What a request of the flat ABI is made of, and how its reply is read.

import { EMPTY, isBytes } from '../checks/bytes.ts';
import type { Bytes } from '../checks/value-types.ts';
import { Field, HEADER_WORDS, ITEM_WORDS } from '../platform/abi.ts';

/** One operation of one algorithm: the lengths of its operands, as native/pqmagic.h names them, and its result. */
export interface Shape<Result> {
  readonly operation: number;
  readonly algorithm: number;
  readonly key: number;
  readonly input: number;
  readonly output: number;
  readonly secret: number;
  /** Of one item, apart from its message, in the units of the table of algorithms. */
  readonly cost: number;
  /** The same with a prepared key. */
  readonly preparedCost: number;
  read(reply: Reply, index: number, item: Item): Result;
  /** Whether `read` needs the key or the input as the core left them: a suspended hash, or a fresh seed. */
  readonly readsOperands: boolean;
  /** Does one item in many requests, where it is too long for the arena, or too slow for async work to take whole. */
  readonly inSteps: ((item: Item) => Steps<Result>) | undefined;
}

/** Every shape is made here, with the same fields in the same order, which keeps the engine's code monomorphic. */
export function shape<Result>(
  fields: Pick<Shape<Result>, 'operation' | 'algorithm' | 'read'> & Partial<Shape<Result>>,
): Shape<Result> {
  const {
    operation,
    algorithm,
    key = 0,
    input = 0,
    output = 0,
    secret = 0,
    cost = 0,
    preparedCost = cost,
    read,
    readsOperands = false,
    inSteps,
  } = fields;
  return { operation, algorithm, key, input, output, secret, cost, preparedCost, read, readsOperands, inSteps };
}

export const readOutput =
  (length: number): Shape<Bytes>['read'] =>
  (reply, index) =>
    reply.take(index, Field.output, length);

export interface Request<Result = unknown> {
  readonly shape: Shape<Result>;
  readonly items: readonly Item[];
  /** The place of the items in their batch, if they belong to one. */
  readonly first?: number;
}

/**
 * Work that takes several requests, written once for sync and async calls. It yields requests that do not depend on
 * each other, and is given each one's results. A failed request, or an abort, throws at the `yield`.
 */
export type Steps<Result> = Generator<readonly Request[], Result, unknown[][]>;

/** The step of one item in a request of its own. */
export function* step<Result>(shape: Shape<Result>, item: Item): Steps<Result> {
  const [[result]] = yield [{ shape, items: [item] }];
  return result as Result;
}

export interface Preparer {
  /** Checks a raw key, and gives its prepared form. */
  prepare(call: string, algorithm: number, secret: boolean, key: Uint8Array): ArrayBuffer;
}

/** A key that is checked and expanded once. */
export interface PreparedKey {
  /** The FIPS encoding. */
  readonly raw: Uint8Array;
  slotFor(engine: Preparer, call: string): ArrayBuffer;
  /** Puts off the key's wipe until `release`, so that async work can finish. */
  hold(): void;
  release(): void;
}

/** The operands of one operation, of the lengths that its shape gives. */
export class Item {
  constructor(
    public key: Uint8Array | PreparedKey,
    /** Left out for fresh randomness. */
    public input: Uint8Array | undefined,
    public message: Uint8Array = EMPTY,
    readonly messageLength = 0,
    /** Goes before the message. */
    readonly prefix: Uint8Array = EMPTY,
    readonly flags = 0,
  ) {}
}

/** The word at which an item's fields start. */
export const itemWord = (index: number) => HEADER_WORDS + index * ITEM_WORDS;

export const resultsEnd = (shape: Shape<unknown>, count: number) =>
  4 * itemWord(count) + count * (shape.output + shape.secret);

/** How much of the arena an item takes, the request's header included. */
export function arenaBytes(shape: Shape<unknown>, item: Item): number {
  const operands = (isBytes(item.key) ? shape.key : 0) + shape.input + shape.output + shape.secret;
  return 4 * itemWord(1) + operands + item.prefix.length + item.messageLength;
}

/** An arena as the core left it. */
export class Reply {
  readonly words: Int32Array;

  constructor(readonly bytes: Uint8Array) {
    this.words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  }

  field(index: number, field: number): number {
    return this.words[itemWord(index) + field];
  }

  /** A copy of the operand that a field points to. */
  take(index: number, field: number, length: number): Bytes {
    const start = this.field(index, field);
    return this.bytes.slice(start, start + length);
  }
}

/** The cost of copying and hashing one byte of a message. */
export const BYTE_COST = 1 / 450;

export function costOf(shape: Shape<unknown>, item: Item): number {
  return (isBytes(item.key) ? shape.cost : shape.preparedCost) + item.messageLength * BYTE_COST;
}
