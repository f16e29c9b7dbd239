// Composite ML-DSA (RFC 10073): two signatures of one message representative, both of which must verify.

import { concat, equalBytes } from '../checks/bytes.ts';
import type { Bytes } from '../checks/value-types.ts';
import { explain, refuse } from '../encoding/bad-input.ts';
import { characterCodes } from '../encoding/base64.ts';
import { runOne } from '../engine/batch.ts';
import { type Driver, onlyResult, runOneAsync } from '../engine/driver.ts';
import { runOutside } from '../engine/outside.ts';
import type { Item, Operation } from '../engine/request.ts';
import { algorithmOf } from '../keys/family.ts';
import { generate, KeyState } from '../keys/key-state.ts';
import type { Parts } from '../keys/parts.ts';
import type { KeyStorage, StoredAlgorithm } from '../keys/storage.ts';
import { messageItem, prefixOf } from '../schemes/dsa-items.ts';
import type { DsaAlgorithm } from '../schemes/dsa-operations.ts';
import { mlDsa } from '../schemes/ml-dsa.ts';
import type { CompositeRow } from '../table/composites.ts';
import type { Classical, Signer, Verifier } from './classical.ts';
import type { Prehash } from './prehash.ts';

const PREFIX = 'CompositeAlgorithmSignatures2025';

/** PKCS#8 holds the raw key: ML-DSA's seed, and then the classical key. */
export const STORAGE: KeyStorage = {
  part: 'secretKey',
  read: (_, secretKey) => ({ secretKey }),
  write: ({ secretKey }) => [secretKey as Uint8Array],
  within: () => ({}),
};

export interface CompositeAlgorithm extends StoredAlgorithm {
  readonly mlDsa: DsaAlgorithm;
  readonly classical: Classical;
  readonly prehash: Prehash;
  /** Prefix ‖ Label, with which M' starts. */
  readonly domain: Uint8Array;
  /** What ML-DSA puts before M', with the label as its context. */
  readonly mlDsaPrefix: Uint8Array;
}

export function compositeAlgorithm(
  call: string,
  row: CompositeRow,
  classical: Classical,
  prehash: Prehash,
): CompositeAlgorithm {
  const label = `COMPSIG-${row.name.replace(/brainpoolP(\d+)r1/, 'BP$1')}`;
  return {
    ...row,
    family: { storage: STORAGE },
    mlDsa: algorithmOf(mlDsa, `ML-DSA-${/\d+/.exec(row.name)}`),
    classical,
    prehash,
    domain: characterCodes(PREFIX + label),
    mlDsaPrefix: prefixOf(call, characterCodes(label)),
  };
}

/** The bytes of a composite key, and its two halves. */
export class CompositeState<Half extends Signer | Verifier> extends KeyState<CompositeAlgorithm> {
  /** Dropped by `destroy`, so that the provider can free its copy. */
  #classical: Half | undefined;

  constructor(
    algorithm: CompositeAlgorithm,
    parts: Parts,
    readonly mlDsa: KeyState<DsaAlgorithm>,
    classical: Half,
  ) {
    super(algorithm, parts);
    this.#classical = classical;
  }

  /** Throws if the key is destroyed. With a driver, the halves last until its call ends. */
  halves(call: string, driver?: Driver): Halves<Half> {
    this.usable(call);
    driver?.hold(this);
    driver?.hold(this.mlDsa);
    return { algorithm: this.algorithm, mlDsa: this.mlDsa, classical: this.#classical as Half };
  }

  override destroy(): void {
    super.destroy();
    this.mlDsa.destroy();
    this.#classical = undefined;
  }
}

export interface Halves<Half> {
  algorithm: CompositeAlgorithm;
  mlDsa: KeyState<DsaAlgorithm>;
  classical: Half;
}

/** Checks a raw secret key, which it wipes. `publicKey` is the one that came with it, if any did. */
export function secretState(
  call: string,
  algorithm: CompositeAlgorithm,
  given: Uint8Array,
  publicKey?: Uint8Array,
): CompositeState<Signer> {
  const { mlDsa, classical } = algorithm;
  const [seed, rest] = [given.subarray(0, mlDsa.lengths.seed), given.subarray(mlDsa.lengths.seed)];
  let secretKey: Bytes | undefined;
  let state: CompositeState<Signer> | undefined;
  try {
    if (rest.length === 0) refuse(`is ${given.length} bytes, too short for both halves`, 'ERR_PQ_LENGTH');
    const canonical = classical.canonical?.(rest) ?? rest;
    secretKey = concat([seed, canonical]);
    canonical.fill(0);
    const signer = classical.signer(secretKey.subarray(seed.length));
    const half = generate(call, mlDsa, seed);
    const parts = { secretKey, publicKey: concat([half.parts.publicKey as Bytes, signer.publicKey]) };
    state = new CompositeState(algorithm, parts, half, signer);
    if (publicKey && !equalBytes(publicKey, parts.publicKey))
      refuse('has a public key that is not its own', 'ERR_PQ_KEY');
    return state;
  } catch (error) {
    secretKey?.fill(0);
    state?.destroy();
    throw explain(call, 'this secret key', error);
  } finally {
    given.fill(0);
  }
}

/** Checks a raw public key, which it takes as its own. */
export function publicState(call: string, algorithm: CompositeAlgorithm, publicKey: Bytes): CompositeState<Verifier> {
  const length = algorithm.mlDsa.lengths.publicKey;
  try {
    if (publicKey.length <= length) refuse(`is ${publicKey.length} bytes, too short for both halves`, 'ERR_PQ_LENGTH');
    const verifier = algorithm.classical.verifier(publicKey.subarray(length));
    const half = new KeyState(algorithm.mlDsa, { publicKey: publicKey.slice(0, length) });
    return new CompositeState(algorithm, { publicKey }, half, verifier);
  } catch (error) {
    throw explain(call, 'this public key', error);
  }
}

/** len(ctx) ‖ ctx, checked as ML-DSA checks it. */
export const contextOf = (call: string, context: unknown): Uint8Array => prefixOf(call, context).subarray(1);

/** M' = Prefix ‖ Label ‖ len(ctx) ‖ ctx ‖ PH(M) */
export const representative = ({ domain }: CompositeAlgorithm, context: Uint8Array, digest: Uint8Array): Bytes =>
  concat([domain, context, digest]);

const itemOf = (call: string, key: Halves<unknown>, signature: Item['input'], message: Bytes) =>
  messageItem(call, key.mlDsa, signature, message, key.algorithm.mlDsaPrefix);

const runLater = <Result>({ engine, call, signal }: Driver, operation: Operation<Result>, item: Item) =>
  runOneAsync(engine, call, operation, item, signal, onlyResult);

/** These four take M'. */
export function sign(call: string, key: Halves<Signer>, message: Bytes): Bytes {
  const { engine, sign } = key.algorithm.mlDsa;
  return concat([runOne(engine(), call, sign, itemOf(call, key, undefined, message)), key.classical.sign(message)]);
}

export async function signLater(driver: Driver, key: Halves<Signer>, message: Bytes): Promise<Bytes> {
  const { cost, sign, signLater } = key.classical;
  const first = await runLater(driver, key.algorithm.mlDsa.sign, itemOf(driver.call, key, undefined, message));
  return concat([
    first,
    await runOutside(driver, { cost, now: () => sign(message), later: signLater && (() => signLater(message)) }),
  ]);
}

/** No classical signature is longer than RSA-4096's. */
export const longestSignature = ({ mlDsa }: CompositeAlgorithm): number => mlDsa.lengths.signature + 512;

/** The two signatures in a private copy of a composite one, unless it is malformed. */
function split({ mlDsa, classical }: CompositeAlgorithm, signature: Uint8Array): [Uint8Array, Uint8Array] | undefined {
  const second = signature.subarray(mlDsa.lengths.signature);
  return classical.isWellFormed(second) ? [signature.subarray(0, mlDsa.lengths.signature), second] : undefined;
}

export function verify(call: string, key: Halves<Verifier>, signature: Uint8Array, message: Bytes): boolean {
  const parts = split(key.algorithm, signature);
  if (!parts) return false;
  const { engine, verify } = key.algorithm.mlDsa;
  const first = runOne(engine(), call, verify, itemOf(call, key, parts[0], message));
  return first && key.classical.verify(parts[1], message);
}

export async function verifyLater(
  driver: Driver,
  key: Halves<Verifier>,
  signature: Uint8Array,
  message: Bytes,
): Promise<boolean> {
  const parts = split(key.algorithm, signature);
  if (!parts) return false;
  const { cost, verify, verifyLater } = key.classical;
  const work = {
    cost,
    now: () => verify(parts[1], message),
    later: verifyLater && (() => verifyLater(parts[1], message)),
  };
  const valid = await runLater(driver, key.algorithm.mlDsa.verify, itemOf(driver.call, key, parts[0], message));
  return valid && runOutside(driver, work);
}
