// ML-DSA's key objects, with streams, HashML-DSA and external mu.

import { checkBytes, checkLength, copyOf } from '../checks/bytes.ts';
import { describeName, PqError } from '../checks/errors.ts';
import { entropyOf, prefixOf, readOptions } from '../checks/options.ts';
import { runOne } from '../engine/batch.ts';
import { Item } from '../engine/engine.ts';
import type { Shake256 } from '../engine/shake.ts';
import { absorbStream } from '../engine/stream.ts';
import { KeyObject, own, SecretKeyObject } from '../keys/key-object.ts';
import type { Material } from '../keys/material.ts';
import { MU_BYTES, muItem, startMu } from './mu.ts';
import type * as api from './scheme-types.ts';
import type { DsaSpec } from './specs.ts';

export const SIGN_OPTIONS = ['context', 'extraEntropy'] as const;
export const VERIFY_OPTIONS = ['context'] as const;

/** The last byte of each hash's OID, and the length of its digest. */
const HASHES: Record<api.HashName, [id: number, length: number]> = {
  'SHA-256': [1, 32],
  'SHA-384': [2, 48],
  'SHA-512': [3, 64],
  'SHA-224': [4, 28],
  'SHA-512/224': [5, 28],
  'SHA-512/256': [6, 32],
  'SHA3-224': [7, 28],
  'SHA3-256': [8, 32],
  'SHA3-384': [9, 48],
  'SHA3-512': [10, 64],
  SHAKE128: [11, 32],
  SHAKE256: [12, 64],
};
/** The DER of 2.16.840.1.101.3.4.2.n, without n. */
const HASH_ARC = [0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02];

type DsaKey = Material<DsaSpec>;

/** Signs or verifies a whole message. `input` is rnd or the signature. */
export function messageItem(
  call: string,
  key: Item['key'],
  input: Item['input'],
  message: unknown,
  prefix: Uint8Array,
) {
  return new Item(key, input, message as Uint8Array, checkBytes(call, 'message', message), prefix);
}

/** The same for HashML-DSA. */
function digestItem(call: string, key: DsaKey, input: Item['input'], hash: unknown, digest: unknown, context: unknown) {
  const names = Object.keys(HASHES) as api.HashName[];
  const strongEnough = names.filter((name) => HASHES[name][1] >= key.spec.shortestDigest);
  if (!strongEnough.includes(hash as api.HashName)) {
    const why = names.includes(hash as api.HashName) ? ', which is too short for this parameter set' : '';
    const expected = strongEnough.join(', ');
    throw new PqError('ERR_PQ_OPTION', `${call}: hash must be one of ${expected}, got ${describeName(hash)}${why}.`);
  }
  const [id, length] = HASHES[hash as api.HashName];
  const prefix = prefixOf(call, context, [...HASH_ARC, id]);
  return new Item(key.usable(call), input, checkLength(call, 'digest', digest, length), length, prefix);
}

const muOf = (call: string, key: DsaKey, context: unknown) =>
  startMu(key.engine, call, key.usable(call).raw, key.secret, prefixOf(call, context));

/** Holds the key and a copy of `input` while the stream is read, and then gives `finish` the item. */
async function overStream<Result>(
  call: string,
  key: DsaKey,
  input: Item['input'],
  message: unknown,
  { context, signal }: ReturnType<typeof readOptions>,
  finish: (item: Item) => Result,
): Promise<Result> {
  const mu = muOf(call, key, context);
  const kept = input && copyOf(input);
  key.hold();
  try {
    await absorbStream(call, mu, message, signal);
    return finish(muItem(key, kept, mu.digest(MU_BYTES)));
  } finally {
    kept?.fill(0);
    key.release();
  }
}

/** FIPS 204 answers a signature of the wrong length with false, not with an error. */
function verifies(call: string, key: DsaKey, item: Item): boolean {
  const { verify } = key.spec;
  return checkBytes(call, 'signature', item.input) === verify.input && runOne(key.engine, call, verify, item);
}

export class VerifyingKey extends KeyObject<'verifying'> implements api.VerifyingKey {
  constructor(material: DsaKey) {
    super('verifying', material);
  }

  verify(signature: Uint8Array, message: Uint8Array, options?: api.VerifyOptions): boolean {
    const key = own<DsaSpec>(this, 'verify');
    const call = `${key.spec.name} verify`;
    const prefix = prefixOf(call, readOptions(call, options, VERIFY_OPTIONS).context);
    return verifies(call, key, messageItem(call, key.usable(call), signature, message, prefix));
  }

  async assertStream(signature: Uint8Array, message: api.ByteStream, options?: api.VerifyOptions & api.Abortable) {
    const key = own<DsaSpec>(this, 'assertStream');
    const call = `${key.spec.name} assertStream`;
    const read = readOptions(call, options, [...VERIFY_OPTIONS, 'signal']);
    checkBytes(call, 'signature', signature);
    if (!(await overStream(call, key, signature, message, read, (item) => verifies(call, key, item)))) {
      throw new PqError('ERR_PQ_SIGNATURE', `${call}: the signature is not valid.`);
    }
  }

  verifyDigest(signature: Uint8Array, hash: api.HashName, digest: Uint8Array, options?: api.VerifyOptions): boolean {
    const key = own<DsaSpec>(this, 'verifyDigest');
    const call = `${key.spec.name} verifyDigest`;
    const { context } = readOptions(call, options, VERIFY_OPTIONS);
    return verifies(call, key, digestItem(call, key, signature, hash, digest, context));
  }

  verifyMu(signature: Uint8Array, mu: Uint8Array): boolean {
    const key = own<DsaSpec>(this, 'verifyMu');
    const call = `${key.spec.name} verifyMu`;
    return verifies(
      call,
      key,
      muItem(key.usable(call), signature, checkLength(call, 'mu', mu, MU_BYTES, 'signature, mu')),
    );
  }

  createMu(options?: api.VerifyOptions): ReturnType<api.VerifyingKey['createMu']> {
    const key = own<DsaSpec>(this, 'createMu');
    const call = `${key.spec.name} createMu`;
    let mu: Shake256 | undefined = muOf(call, key, readOptions(call, options, VERIFY_OPTIONS).context);
    const unfinished = () => {
      if (mu) return mu;
      throw new PqError('ERR_PQ_STATE', `${call}: digest has already been called.`);
    };
    return {
      update: (chunk) => void unfinished().update(chunk, 0, checkBytes(call, 'chunk', chunk)),
      digest() {
        const digest = unfinished().digest(MU_BYTES);
        mu = undefined;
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

  sign(message: Uint8Array, options?: api.SignOptions): api.Bytes {
    const key = own<DsaSpec>(this, 'sign');
    const call = `${key.spec.name} sign`;
    const read = readOptions(call, options, SIGN_OPTIONS);
    const item = messageItem(call, key.usable(call), entropyOf(call, read), message, prefixOf(call, read.context));
    return signs(call, key, item);
  }

  async signStream(message: api.ByteStream, options?: api.SignOptions & api.Abortable): Promise<api.Bytes> {
    const key = own<DsaSpec>(this, 'signStream');
    const call = `${key.spec.name} signStream`;
    const read = readOptions(call, options, [...SIGN_OPTIONS, 'signal']);
    return overStream(call, key, entropyOf(call, read), message, read, (item) => signs(call, key, item));
  }

  signDigest(hash: api.HashName, digest: Uint8Array, options?: api.SignOptions): api.Bytes {
    const key = own<DsaSpec>(this, 'signDigest');
    const call = `${key.spec.name} signDigest`;
    const read = readOptions(call, options, SIGN_OPTIONS);
    return signs(call, key, digestItem(call, key, entropyOf(call, read), hash, digest, read.context));
  }

  signMu(mu: Uint8Array, options?: Pick<api.SignOptions, 'extraEntropy'>): api.Bytes {
    const key = own<DsaSpec>(this, 'signMu');
    const call = `${key.spec.name} signMu`;
    const entropy = entropyOf(call, readOptions(call, options, ['extraEntropy']));
    return signs(call, key, muItem(key.usable(call), entropy, checkLength(call, 'mu', mu, MU_BYTES)));
  }
}
