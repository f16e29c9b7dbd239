// ML-DSA (FIPS 204). A message that does not reach the core in one piece is first hashed to mu = SHAKE256(tr || M').

import { copyOf, EMPTY, isBytes } from '../checks/bytes.ts';
import { Item, type Shape, type Steps, shape, step } from '../engine/request.ts';
import { Shake256, shake256 } from '../engine/shake.ts';
import { Flag, Operation } from '../platform/abi.ts';
import { wasmModule } from '../platform/files.ts';
import type { DsaAlgorithm } from '../table/algorithms.ts';
import { ML_DSA } from '../table/families.ts';
import { dsaImplementation } from './dsa.ts';
import { type DsaSpec, dsaShapes, type Streaming } from './dsa-spec.ts';

const MU_BYTES = 64;
const TR_BYTES = 64;
/** A secret key holds tr after rho and K. */
const TR_OFFSET = 64;

/** A hash that lacks only the message. `key` is a private copy of a raw key. */
function* startMu(key: Uint8Array, secret: boolean, prefix: Uint8Array): Steps<Shake256> {
  const hash = new Shake256();
  yield* hash.update(secret ? key.subarray(TR_OFFSET, TR_OFFSET + TR_BYTES) : yield* shake256(key, TR_BYTES));
  yield* hash.update(prefix);
  return hash;
}

const muItem = (key: Item['key'], input: Item['input'], mu: Uint8Array) =>
  new Item(key, input, mu, MU_BYTES, EMPTY, Flag.mu);

function* finish<Result>(whole: Shape<Result>, key: Item['key'], input: Item['input'], hash: Shake256): Steps<Result> {
  return yield* step(whole, muItem(key, input, yield* hash.digest(MU_BYTES)));
}

/** The same operation, able to take a message of any length. A prepared key leaves `share` of its cost. */
function throughMu<Result>(whole: Shape<Result>, share: number): Shape<Result> {
  function* inSteps({ key: given, input, prefix, message, messageLength }: Item): Steps<Result> {
    // The key is needed twice, and shared memory could change in between.
    const key = isBytes(given) ? copyOf(given, whole.key) : given;
    try {
      const hash = yield* startMu(isBytes(key) ? key : key.raw, whole.operation === Operation.sign, prefix);
      yield* hash.update(message, messageLength);
      return yield* finish(whole, key, input, hash);
    } finally {
      if (isBytes(key)) key.fill(0);
    }
  }
  return shape({ ...whole, preparedCost: share * whole.cost, inSteps });
}

async function overStream<Result>(
  whole: Shape<Result>,
  { call, key, input, prefix, read, run }: Streaming,
): Promise<Result> {
  const hash = key.engine.runSteps(call, startMu(key.raw, key.secret, prefix));
  await read((piece) => hash.update(piece));
  return run(finish(whole, key, input, hash));
}

function mlDsaSpec(row: DsaAlgorithm): DsaSpec {
  const shapes = dsaShapes(row);
  const zeros = new Uint8Array(row.randomness);
  return {
    ...shapes,
    sign: throughMu(shapes.sign, 0.8),
    verify: throughMu(shapes.verify, 0.3),
    deterministic: () => zeros,
    signStream: (streaming) => overStream(shapes.sign, streaming),
    verifyStream: (streaming) => overStream(shapes.verify, streaming),
    mu: {
      length: MU_BYTES,
      *start(key, prefix) {
        const hash = yield* startMu(key.raw, key.secret, prefix);
        return { update: (bytes, length) => hash.update(bytes, length), digest: () => hash.digest(MU_BYTES) };
      },
      item: muItem,
    },
  };
}

export const mlDsa = /* @__PURE__ */ dsaImplementation(
  { family: ML_DSA, module: () => wasmModule('ml-dsa') },
  mlDsaSpec,
);
