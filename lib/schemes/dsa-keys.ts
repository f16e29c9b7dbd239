// The key objects of signature schemes, with streams, digests and external mu.

import { checkBytes, checkLength, copyOf } from '../checks/bytes.ts';
import { PqError } from '../checks/errors.ts';
import { type Options, readOptions } from '../checks/options.ts';
import type { Abortable, ByteStream, Bytes, SignOptions, VerifyOptions } from '../checks/value-types.ts';
import { runOne } from '../engine/batch.ts';
import type { Item } from '../engine/request.ts';
import { absorbStream } from '../engine/stream.ts';
import { KeyObject, own, SecretKeyObject } from '../keys/key-object.ts';
import type * as api from '../keys/key-types.ts';
import type { Material } from '../keys/material.ts';
import { digestItem, entropyOf, messageItem, prefixOf, SIGN_OPTIONS, VERIFY_OPTIONS } from './dsa-items.ts';
import type { DsaSpec, ExternalMu, ReadMessage, Streaming } from './dsa-spec.ts';

type DsaKey = Material<DsaSpec>;

function externalMu(call: string, { spec }: DsaKey): ExternalMu {
  if (spec.mu) return spec.mu;
  throw new PqError('ERR_PQ_ALGORITHM', `${call}: ${spec.family.name} has no external mu.`);
}

/** Holds the key and a copy of `given` while `use` reads the stream. */
async function overStream<Result>(
  call: string,
  key: DsaKey,
  given: Item['input'],
  message: unknown,
  { context, signal }: Options,
  use: (streaming: Streaming) => Promise<Result>,
): Promise<Result> {
  const prefix = prefixOf(call, context);
  const read: ReadMessage = (absorb) =>
    absorbStream(call, (piece) => key.engine.runSteps(call, absorb(piece)), message, signal);
  key.usable(call).hold();
  const input = given && copyOf(given);
  try {
    return await use({ call, key, input, prefix, signal, read });
  } finally {
    input?.fill(0);
    key.release();
  }
}

/** The standards answer a signature of the wrong length with false, not with an error. */
function verifies(call: string, key: DsaKey, item: Item): boolean {
  const { verify } = key.spec;
  return checkBytes(call, 'signature', item.input) === verify.input && runOne(key.engine, call, verify, item);
}

export class VerifyingKey extends KeyObject<'verifying'> implements api.VerifyingKey {
  constructor(material: DsaKey) {
    super('verifying', material);
  }

  verify(signature: Uint8Array, message: Uint8Array, options?: VerifyOptions): boolean {
    const key = own<DsaSpec>(this, 'verify');
    const call = `${key.spec.name} verify`;
    const prefix = prefixOf(call, readOptions(call, options, VERIFY_OPTIONS).context);
    return verifies(call, key, messageItem(call, key.usable(call), signature, message, prefix));
  }

  async assertStream(signature: Uint8Array, message: ByteStream, options?: VerifyOptions & Abortable) {
    const key = own<DsaSpec>(this, 'assertStream');
    const call = `${key.spec.name} assertStream`;
    const read = readOptions(call, options, [...VERIFY_OPTIONS, 'signal']);
    const fits = checkBytes(call, 'signature', signature) === key.spec.lengths.signature;
    const use = fits ? key.spec.verifyStream : ({ read }: Streaming) => read(function* () {}).then(() => false);
    if (!(await overStream(call, key, signature, message, read, use))) {
      throw new PqError('ERR_PQ_SIGNATURE', `${call}: the signature is not valid.`);
    }
  }

  verifyDigest(signature: Uint8Array, hash: api.HashName, digest: Uint8Array, options?: VerifyOptions): boolean {
    const key = own<DsaSpec>(this, 'verifyDigest');
    const call = `${key.spec.name} verifyDigest`;
    const { context } = readOptions(call, options, VERIFY_OPTIONS);
    return verifies(call, key, digestItem(call, key, signature, hash, digest, context));
  }

  verifyMu(signature: Uint8Array, mu: Uint8Array): boolean {
    const key = own<DsaSpec>(this, 'verifyMu');
    const call = `${key.spec.name} verifyMu`;
    const { item, length } = externalMu(call, key);
    return verifies(call, key, item(key.usable(call), signature, checkLength(call, 'mu', mu, length, 'signature, mu')));
  }

  createMu(options?: VerifyOptions): ReturnType<api.VerifyingKey['createMu']> {
    const key = own<DsaSpec>(this, 'createMu');
    const call = `${key.spec.name} createMu`;
    const prefix = prefixOf(call, readOptions(call, options, VERIFY_OPTIONS).context);
    const mu = key.engine.runSteps(call, externalMu(call, key).start(key.usable(call), prefix));
    let finished = false;
    const unfinished = () => {
      if (!finished) return mu;
      throw new PqError('ERR_PQ_STATE', `${call}: digest has already been called.`);
    };
    return {
      update: (chunk) => key.engine.runSteps(call, unfinished().update(chunk, checkBytes(call, 'chunk', chunk))),
      digest() {
        const digest = key.engine.runSteps(call, unfinished().digest());
        finished = true;
        return digest;
      },
    };
  }
}

const signs = (call: string, key: DsaKey, item: Item) => runOne(key.engine, call, key.spec.sign, item);

export class SigningKey extends SecretKeyObject<'signing', VerifyingKey, DsaSpec> implements api.SigningKey {
  constructor(material: DsaKey) {
    super('signing', material, VerifyingKey);
  }

  sign(message: Uint8Array, options?: SignOptions): Bytes {
    const key = own<DsaSpec>(this, 'sign');
    const call = `${key.spec.name} sign`;
    const read = readOptions(call, options, SIGN_OPTIONS);
    const item = messageItem(
      call,
      key.usable(call),
      entropyOf(call, key.spec, key.raw, read),
      message,
      prefixOf(call, read.context),
    );
    return signs(call, key, item);
  }

  async signStream(message: ByteStream, options?: SignOptions & Abortable): Promise<Bytes> {
    const key = own<DsaSpec>(this, 'signStream');
    const call = `${key.spec.name} signStream`;
    const read = readOptions(call, options, [...SIGN_OPTIONS, 'signal']);
    return overStream(call, key, entropyOf(call, key.spec, key.raw, read), message, read, key.spec.signStream);
  }

  signDigest(hash: api.HashName, digest: Uint8Array, options?: SignOptions): Bytes {
    const key = own<DsaSpec>(this, 'signDigest');
    const call = `${key.spec.name} signDigest`;
    const read = readOptions(call, options, SIGN_OPTIONS);
    return signs(
      call,
      key,
      digestItem(call, key, entropyOf(call, key.spec, key.raw, read), hash, digest, read.context),
    );
  }

  signMu(mu: Uint8Array, options?: Pick<SignOptions, 'extraEntropy'>): Bytes {
    const key = own<DsaSpec>(this, 'signMu');
    const call = `${key.spec.name} signMu`;
    const entropy = entropyOf(call, key.spec, key.raw, readOptions(call, options, ['extraEntropy']));
    const { item, length } = externalMu(call, key);
    return signs(call, key, item(key.usable(call), entropy, checkLength(call, 'mu', mu, length)));
  }
}
