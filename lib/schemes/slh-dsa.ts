// SLH-DSA (FIPS 205). Work that does not fit one request, or one chunk of async work, goes as steps: the hashes of the
// message, then the subtrees side by side, then the signature from those. Steps take raw keys, since preparing one is
// as slow as making it, and cannot be cut up.

import { allocate, concat, copyOf, EMPTY, equalBytes, isBytes, viewOf } from '../checks/bytes.ts';
import { callError } from '../checks/errors.ts';
import type { Bytes } from '../checks/value-types.ts';
import {
  type Item,
  newItem,
  newOperation,
  type Operation,
  type PreparedKey,
  type Steps,
  step,
} from '../engine/request.ts';
import { HASHED_AT_ONCE } from '../engine/shake.ts';
import type { Algorithm, Family } from '../keys/family.ts';
import { WHOLE_KEY } from '../keys/storage.ts';
import { Flag } from '../platform/abi.ts';
import { wasmModule } from '../platform/files.ts';
import { randomBytes } from '../platform/random.ts';
import { type DsaRow, SLH_DSA_ROWS } from '../table/algorithms.ts';
import { chunksOf, type DsaAlgorithm, dsaOperations } from './dsa-operations.ts';
import { MessageHash, operationsInParts } from './slh-dsa-steps.ts';

/** The top tree of a key object that has signed in steps. It is the same in every signature, and is not secret. */
const topTrees = /* @__PURE__ */ new WeakMap<PreparedKey, Bytes[]>();

const rawKeyOf = ({ key }: Item) => (isBytes(key) ? key : key.raw);

function* readMessage({ message, messageLength }: Item, absorb: (chunk: Uint8Array) => Steps<void>): Steps<void> {
  for (let at = 0; at < messageLength; at += HASHED_AT_ONCE) {
    yield* absorb(viewOf(message, at, Math.min(HASHED_AT_ONCE, messageLength - at)));
  }
}

/** The last step of an operation, which takes the results of those before it in place of a message. */
function fromResults<Result>(last: Operation<Result>, key: Uint8Array, input: Uint8Array, results: Bytes[]) {
  return step(last, newItem({ key, input, message: concat(results), flags: Flag.precomputed }));
}

function extend(base: Algorithm<DsaRow>): DsaAlgorithm {
  const { name, lengths, randomness: n } = base;
  const whole = dsaOperations(base);
  let known: ReturnType<typeof operationsInParts> | undefined;
  const parts = () => (known ??= operationsInParts(base));

  function* keygen({ input }: Item) {
    const seed = input ? copyOf(input, lengths.seed) : randomBytes(`${name} keygen`, lengths.seed);
    const rootless = allocate(lengths.secretKey);
    try {
      rootless.set(seed);
      return yield* fromResults(
        newOperation({ ...base.keygen, cost: 0 }),
        EMPTY,
        seed,
        yield* parts().keyPieces(rootless),
      );
    } finally {
      rootless.fill(0);
      seed.fill(0);
    }
  }

  /**
   * The two readings of a message to sign: the first gives R, and the second the digest. Whoever could change the
   * message in between could search for a digest that reveals FORS secrets of their choice, so the second reading
   * must give the same R again.
   */
  function readings(call: string, secretKey: Uint8Array, entropy: Item['input'], prefix: Uint8Array) {
    const first = new MessageHash(parts().randomize, secretKey, entropy, prefix);
    let entropyAndR: Bytes;
    let again: MessageHash | undefined;
    let digest: MessageHash;
    let room: Bytes | undefined;
    function* endFirst(last?: Uint8Array): Steps<void> {
      entropyAndR = (yield* first.finish(last)).subarray(0, 2 * n);
      again = new MessageHash(parts().randomize, secretKey, entropyAndR.subarray(0, n), prefix);
      digest = new MessageHash(parts().digest, secretKey.subarray(2 * n), entropyAndR.subarray(n), prefix);
    }
    return {
      first: (chunk: Uint8Array) => first.update(chunk),
      endFirst,
      *second(chunk: Uint8Array): Steps<void> {
        // Both hashes must see the same bytes, even of shared memory.
        room ??= new Uint8Array(HASHED_AT_ONCE);
        room.set(chunk);
        const fixed = room.subarray(0, chunk.length);
        yield* (again as MessageHash).update(fixed);
        yield* digest.update(fixed);
      },
      *endSecond(): Steps<Bytes> {
        const same = equalBytes(entropyAndR, (yield* (again as MessageHash).finish()).subarray(0, 2 * n));
        if (!same) throw callError('ERR_PQ_STATE', call, `message changed between its two readings`);
        return (yield* digest.finish()).subarray(0, parts().digestBytes);
      },
      /** In place of all those, for a private copy of a short message. */
      *both(message: Uint8Array): Steps<Bytes> {
        yield* endFirst(message);
        return (yield* digest.finish(message)).subarray(0, parts().digestBytes);
      },
      wipe() {
        first.wipe();
        again?.wipe();
      },
    };
  }

  function* signDigest(key: Item['key'], secretKey: Uint8Array, digest: Bytes): Steps<Bytes> {
    const below = yield* parts().digestPieces(secretKey, digest);
    const top = (!isBytes(key) && topTrees.get(key)) || (yield* parts().keyPieces(secretKey));
    if (!isBytes(key)) topTrees.set(key, top);
    const last = newOperation({ ...whole.sign, cost: parts().finishingCost });
    return yield* fromResults(last, secretKey, digest.subarray(0, n), [digest, ...below, ...top]);
  }

  function* sign(item: Item): Steps<Bytes> {
    const entropy = item.input && copyOf(item.input, n);
    // The key is needed many times, and shared memory could change in between.
    const secretKey = copyOf(rawKeyOf(item), lengths.secretKey);
    const message = readings(`${name} sign`, secretKey, entropy, item.prefix);
    try {
      if (item.messageLength <= HASHED_AT_ONCE) {
        return yield* signDigest(item.key, secretKey, yield* message.both(copyOf(item.message, item.messageLength)));
      }
      yield* readMessage(item, message.first);
      yield* message.endFirst();
      yield* readMessage(item, message.second);
      return yield* signDigest(item.key, secretKey, yield* message.endSecond());
    } finally {
      message.wipe();
      entropy?.fill(0);
      secretKey.fill(0);
    }
  }

  /** `publicKey` and `signature` must not change meanwhile. */
  function verification(publicKey: Uint8Array, signature: Uint8Array, prefix: Uint8Array) {
    const hash = new MessageHash(parts().digest, publicKey, signature.subarray(0, n), prefix);
    return {
      absorb: (chunk: Uint8Array) => hash.update(chunk),
      *finish(): Steps<boolean> {
        const digest = (yield* hash.finish()).subarray(0, parts().digestBytes);
        return yield* fromResults(whole.verify, publicKey, signature, [digest]);
      },
    };
  }

  function* verify(item: Item): Steps<boolean> {
    // A verification cannot be cut up, so only a long message gains by steps.
    if (item.messageLength <= HASHED_AT_ONCE) return yield* step(whole.verify, item);
    const [publicKey, signature] = [
      copyOf(rawKeyOf(item), lengths.publicKey),
      copyOf(item.input as Bytes, lengths.signature),
    ];
    const message = verification(publicKey, signature, item.prefix);
    yield* readMessage(item, message.absorb);
    return yield* message.finish();
  }

  return {
    ...base,
    ...whole,
    keygen: newOperation({ ...base.keygen, inSteps: keygen }),
    sign: newOperation({ ...whole.sign, inSteps: sign }),
    verify: newOperation({ ...whole.verify, inSteps: verify }),
    // Not a view, which would leave a copy of the caller's key in the heap.
    deterministic: (secretKey) => Uint8Array.from({ length: n }, (_, i) => secretKey[2 * n + i]),
    readsTwice: true,
    async signStream(driver, { key, input, prefix }, open) {
      const message = readings(driver.call, key.raw, input, prefix);
      driver.atEnd(message.wipe);
      for await (const chunk of chunksOf(driver, open())) driver.runNow(message.first(chunk()));
      driver.runNow(message.endFirst());
      for await (const chunk of chunksOf(driver, open())) driver.runNow(message.second(chunk()));
      return driver.run(signDigest(key, key.raw, driver.runNow(message.endSecond())));
    },
    async verifyStream(driver, { key, input, prefix }, source) {
      const message = verification(key.raw, input as Bytes, prefix);
      for await (const chunk of chunksOf(driver, source)) driver.runNow(message.absorb(chunk()));
      return driver.run(message.finish());
    },
  };
}

export const slhDsa: Family<DsaAlgorithm> = {
  name: 'SLH-DSA',
  rows: SLH_DSA_ROWS,
  module: () => wasmModule('slh-dsa'),
  storage: WHOLE_KEY,
  derInWebCrypto: true,
  extend,
};
