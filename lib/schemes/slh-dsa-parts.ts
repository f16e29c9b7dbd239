// The operations that do SLH-DSA's work in parts: hashing a message bit by bit, and making subtrees one by one.

import { allocate, EMPTY, viewOf } from '../checks/bytes.ts';
import type { Bytes } from '../checks/value-types.ts';
import { Item, type Request, readOutput, type Shape, type Steps, shape, step } from '../engine/request.ts';
import type { Spec } from '../keys/key-spec.ts';
import { Field, Flag, HASH_STATE_BYTES, MAX_ITEMS, Operation } from '../platform/abi.ts';
import type { DsaAlgorithm } from '../table/algorithms.ts';

/** FIPS 205, Table 2, in the order of the rows of each hash. `height` is h′. */
const SETS = [
  { d: 7, height: 9, a: 12, k: 14, m: 30 },
  { d: 22, height: 3, a: 6, k: 33, m: 34 },
  { d: 7, height: 9, a: 14, k: 17, m: 39 },
  { d: 22, height: 3, a: 8, k: 33, m: 42 },
  { d: 8, height: 8, a: 14, k: 22, m: 47 },
  { d: 17, height: 4, a: 9, k: 35, m: 49 },
];

// As in native/schemes/slhdsa/slhdsa.h.
const XMSS_PIECE_HEIGHT = 3;
const FORS_PIECE_HEIGHT = 11;
const PIECE_LABEL_BYTES = 16;

/** Pieces travel together until they cost this much, which repays a trip to a thread and is one turn of WebAssembly. */
const REQUEST_COST = 700;

const littleEndian = (word: number) => Uint8Array.of(word, word >> 8, word >> 16, word >> 24);

/** PRF_msg or H_msg under way. */
export class MessageHash {
  /** The salt, which is opt_rand or R, and then the suspended hash, which in PRF_msg is as secret as the key. */
  readonly #carried: Bytes;
  readonly #shape: Shape<void>;
  readonly #key: Uint8Array;
  /** Left for the first request. */
  #start: { input: Uint8Array | undefined; prefix: Uint8Array } | undefined;

  /** An undefined salt stands for fresh bytes. */
  constructor(hashing: Shape<void>, key: Uint8Array, salt: Uint8Array | undefined, prefix: Uint8Array) {
    const carried = allocate(hashing.input);
    carried.set(salt ?? EMPTY);
    this.#carried = carried;
    this.#key = key;
    this.#start = { input: salt && carried, prefix };
    this.#shape = shape({
      ...hashing,
      read: (reply, index) => carried.set(viewOf(reply.bytes, reply.field(index, Field.output), carried.length)),
    });
  }

  #run(bytes: Uint8Array, flags: number): Steps<void> {
    const start = this.#start;
    const { input, prefix } = start ?? { input: this.#carried, prefix: EMPTY };
    this.#start = undefined;
    return step(
      this.#shape,
      new Item(this.#key, input, bytes, bytes.length, prefix, start ? flags : flags | Flag.resume),
    );
  }

  update(bytes: Uint8Array): Steps<void> {
    return this.#run(bytes, Flag.suspend);
  }

  /** Takes the last bytes, and gives a view of the salt followed by the result, which lasts until `wipe`. */
  *finish(bytes: Uint8Array = EMPTY): Steps<Bytes> {
    yield* this.#run(bytes, 0);
    return this.#carried;
  }

  wipe(): void {
    this.#carried.fill(0);
  }
}

export function slhParts({ id: algorithm, row, lengths, randomness: n, cost }: Spec<DsaAlgorithm>) {
  const { d, height, a, k, m } = SETS[row % SETS.length];
  const forsHeight = Math.min(a, FORS_PIECE_HEIGHT);
  const perLayer = 2 ** (height - XMSS_PIECE_HEIGHT);
  const forsPieces = k << (a - forsHeight);
  const pieceBytes = PIECE_LABEL_BYTES + (1 + FORS_PIECE_HEIGHT) * n;
  // A leaf of XMSS is 2n + 3 chains of 16 hashes, and a leaf of FORS comes to 3 hashes.
  const leafCost = cost.keygen / 2 ** height;
  const forsCost = ((3 << forsHeight) * leafCost) / (16 * (2 * n + 3));

  const carried = n + HASH_STATE_BYTES;
  const hashing = (operation: number, key: number) =>
    shape({ operation, algorithm, key, input: carried, output: carried, read() {} });
  const piece = (cost: number) =>
    shape({
      operation: Operation.piece,
      algorithm,
      key: lengths.secretKey,
      input: 4,
      output: pieceBytes,
      cost,
      read: readOutput(pieceBytes),
    });
  const [forsPiece, xmssPiece] = [piece(forsCost), piece(leafCost * 2 ** XMSS_PIECE_HEIGHT)];

  /** Requests for `count` pieces from number `first` on. An empty digest stands for the key's own pieces. */
  function requests(kind: Shape<Bytes>, key: Uint8Array, digest: Uint8Array, first: number, count: number): Request[] {
    const items = Array.from(
      { length: count },
      (_, i) => new Item(key, littleEndian(first + i), digest, digest.length),
    );
    const together = Math.min(MAX_ITEMS, Math.ceil(REQUEST_COST / kind.cost));
    return Array.from({ length: Math.ceil(count / together) }, (_, i) => ({
      shape: kind,
      items: items.slice(i * together, (i + 1) * together),
    }));
  }

  function* pieces(requests: Request[]): Steps<Bytes[]> {
    return (yield requests).flat() as Bytes[];
  }

  return {
    randomize: hashing(Operation.randomize, lengths.secretKey),
    digest: hashing(Operation.digest, lengths.publicKey),
    /** The length of R and the digest together. */
    digestBytes: n + m,
    /** What remains of a signature once its pieces are made: one leaf in each layer. */
    finishingCost: d * leafCost,
    keyPieces: (secretKey: Uint8Array) => pieces(requests(xmssPiece, secretKey, EMPTY, 0, perLayer)),
    digestPieces: (secretKey: Uint8Array, digest: Uint8Array) =>
      pieces([
        ...requests(forsPiece, secretKey, digest, 0, forsPieces),
        ...requests(xmssPiece, secretKey, digest, forsPieces, (d - 1) * perLayer),
      ]),
  };
}
