// ML-DSA: the raw calls and the batches.

import { checkBytes, copyOf } from '../checks/bytes.ts';
import { atIndex, describe, PqError } from '../checks/errors.ts';
import { entropyOf, type Options, prefixOf, readOptions } from '../checks/options.ts';
import { mapItems, newBatch, type Runner, readList, runBatch, runOne, sharePublicKeys } from '../engine/batch.ts';
import { runBatchAsync } from '../engine/batch-async.ts';
import type { Engine, Item } from '../engine/engine.ts';
import { keyArgument } from '../keys/key-object.ts';
import type { Material } from '../keys/material.ts';
import { messageItem, SIGN_OPTIONS, SigningKey, VERIFY_OPTIONS, VerifyingKey } from './dsa-keys.ts';
import { createScheme, rawKey, rawKeyLength, withSecretKey } from './scheme.ts';
import type { Bytes, Dsa, SignedBy } from './scheme-types.ts';
import { dsaSpec } from './specs.ts';
import type { DsaName } from './table.ts';

/** Runs an item's getters, if it has any. */
function readSigned(call: string, item: unknown): SignedBy {
  if (typeof item !== 'object' || item === null) {
    const expected = '{ signature, message, publicKey }';
    throw new PqError('ERR_PQ_TYPE', `${call}: each item must be ${expected}, got ${describe(item)}.`);
  }
  const { signature, message, publicKey, context } = item as SignedBy;
  return { signature, message, publicKey, context };
}

function assertAll(call: string, answers: boolean[]): void {
  const index = answers.indexOf(false);
  if (index >= 0) throw atIndex(new PqError('ERR_PQ_SIGNATURE', `${call}: a signature is not valid.`), index);
}

export function createDsa(name: DsaName, engine: () => Engine): Dsa {
  const spec = dsaSpec(name);
  const { lengths } = spec;
  const sign = `${name} sign`;
  const verify = `${name} verify`;

  /** Undefined where a wrong length makes the answer false (FIPS 204, 3.6.2). */
  function verification(call: string, signed: SignedBy, prepared?: Material): Item | undefined {
    const { signature, message, publicKey, context } = signed;
    const signatureFits = checkBytes(call, 'signature', signature) === lengths.signature;
    const item = messageItem(call, prepared ?? (publicKey as Uint8Array), signature, message, prefixOf(call, context));
    const keyFits = prepared || rawKeyLength(call, 'publicKey', publicKey) === lengths.publicKey;
    return signatureFits && keyFits ? item : undefined;
  }

  /** The batch of those that need verifying, and how to make every item's answer out of its results. */
  function verifications(call: string, list: unknown) {
    const signed = mapItems(readList(call, 'items', list), (item) => readSigned(call, item));
    const items = mapItems(signed, (each) => verification(call, each, keyArgument(call, spec, false, each.publicKey)));
    const fitting = items.filter((item) => item !== undefined);
    const answers = (results: boolean[]) => {
      let next = 0;
      return items.map((item) => item !== undefined && results[next++]);
    };
    return { batch: sharePublicKeys(newBatch(engine(), call, spec.verify, fitting), spec), answers };
  }

  function verifyEach(call: string, list: unknown): boolean[] {
    const { batch, answers } = verifications(call, list);
    return answers(runBatch(batch));
  }

  async function verifyEachAsync(call: string, list: unknown, options: unknown): Promise<boolean[]> {
    const { signal } = readOptions(call, options, ['signal']);
    const { batch, answers } = verifications(call, list);
    return answers(await runBatchAsync(batch, signal));
  }

  function signatures<Outcome>(
    call: string,
    list: unknown,
    secretKey: unknown,
    read: Options,
    run: Runner<Bytes, Outcome>,
  ) {
    const messages = readList(call, 'messages', list);
    const prefix = prefixOf(call, read.context);
    const given = entropyOf(call, read);
    const entropy = given && copyOf(given, spec.sign.input);
    try {
      return withSecretKey(engine(), call, spec, secretKey, (key) => {
        const items = mapItems(messages, (message) => messageItem(call, key, entropy, message, prefix));
        return run(newBatch(engine(), call, spec.sign, items));
      });
    } finally {
      entropy?.fill(0);
    }
  }

  return Object.freeze<Dsa>({
    ...createScheme(spec, engine, SigningKey, VerifyingKey),
    lengths,
    sign(message, secretKey, options) {
      const read = readOptions(sign, options, SIGN_OPTIONS);
      const key = rawKey(sign, spec, 'secretKey', secretKey, 'message, secretKey');
      const item = messageItem(sign, key, entropyOf(sign, read), message, prefixOf(sign, read.context));
      return runOne(engine(), sign, spec.sign, item);
    },
    verify(signature, message, publicKey, options) {
      const context = readOptions(verify, options, VERIFY_OPTIONS).context as Uint8Array;
      const item = verification(verify, { signature, message, publicKey, context });
      return item !== undefined && runOne(engine(), verify, spec.verify, item);
    },

    signBatch(messages, secretKey, options) {
      const call = `${name} signBatch`;
      return signatures(call, messages, secretKey, readOptions(call, options, SIGN_OPTIONS), runBatch);
    },
    async signBatchAsync(messages, secretKey, options) {
      const call = `${name} signBatchAsync`;
      const read = readOptions(call, options, [...SIGN_OPTIONS, 'signal']);
      return signatures(call, messages, secretKey, read, (batch) => runBatchAsync(batch, read.signal));
    },
    verifyEach: (items) => verifyEach(`${name} verifyEach`, items),
    verifyEachAsync: (items, options) => verifyEachAsync(`${name} verifyEachAsync`, items, options),
    assertBatch(items) {
      const call = `${name} assertBatch`;
      assertAll(call, verifyEach(call, items));
    },
    async assertBatchAsync(items, options) {
      const call = `${name} assertBatchAsync`;
      assertAll(call, await verifyEachAsync(call, items, options));
    },
  });
}
