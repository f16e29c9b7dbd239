// The public types. They name nothing from Node or the DOM, so that they compile with either, both or neither.
/// <reference lib="esnext.disposable" preserve="true" />

import type { BackendName } from '../platform/abi.ts';

/** A new array that owns its whole ArrayBuffer. */
export type Bytes = Uint8Array<ArrayBuffer>;

export type { BackendName };
export interface BackendInfo {
  name: BackendName;
  /** Those that `withBackend` accepts here, fastest first. */
  available: BackendName[];
  /** Why a faster back end, which this platform should have, does not serve. */
  fallbackReason?: string;
}
export type Algorithms = Record<`ml_kem${512 | 768 | 1024 | '768_x25519'}`, Kem> & Record<`ml_dsa${44 | 65 | 87}`, Dsa>;

export interface Scheme<Secret, Public> {
  /** 'ML-KEM-768', 'ML-DSA-65', 'MLKEM768-X25519' */
  readonly name: string;
  keygen(seed?: Uint8Array): KeyPair;
  keygenBatch(count: number): KeyPair[];
  getPublicKey(secretKey: Uint8Array): Bytes;

  /** Key objects are checked and expanded once, so each later operation is much cheaper. */
  generateKey(): Secret;
  /** A Uint8Array is the raw FIPS encoding. A key of another algorithm throws ERR_PQ_ALGORITHM. */
  importSecretKey(source: Uint8Array | Encoded | { seed: Uint8Array }): Secret;
  importPublicKey(source: Uint8Array | Encoded): Public;
}

export interface KeyPair {
  publicKey: Bytes;
  secretKey: Bytes;
  /** As secret as `secretKey`, and the better one to store. */
  seed: Bytes;
}

export interface Encapsulation {
  cipherText: Bytes;
  sharedSecret: Bytes;
}

export interface Kem extends Scheme<DecapsulationKey, EncapsulationKey> {
  readonly lengths: Readonly<Record<'seed' | 'publicKey' | 'secretKey' | 'cipherText' | 'sharedSecret', number>>;
  /** `randomness` is for known-answer tests and protocols that define it. */
  encapsulate(publicKey: Uint8Array, randomness?: Uint8Array): Encapsulation;
  /** A tampered ciphertext gives an unrelated secret, not an error. */
  decapsulate(cipherText: Uint8Array, secretKey: Uint8Array): Bytes;

  /** A batch fills the vector lanes across its items. */
  encapsulateBatch(publicKeys: readonly (Uint8Array | EncapsulationKey)[]): Encapsulation[];
  decapsulateBatch(cipherTexts: readonly Uint8Array[], secretKey: Uint8Array | DecapsulationKey): Bytes[];
  encapsulateBatchAsync(
    publicKeys: readonly (Uint8Array | EncapsulationKey)[],
    options?: Abortable,
  ): Promise<Encapsulation[]>;
  decapsulateBatchAsync(
    cipherTexts: readonly Uint8Array[],
    secretKey: Uint8Array | DecapsulationKey,
    options?: Abortable,
  ): Promise<Bytes[]>;
}

export interface Dsa extends Scheme<SigningKey, VerifyingKey> {
  readonly lengths: Readonly<Record<'seed' | 'publicKey' | 'secretKey' | 'signature', number>>;
  sign(message: Uint8Array, secretKey: Uint8Array, options?: SignOptions): Bytes;
  /** False, too, for a signature or public key of the wrong length. */
  verify(signature: Uint8Array, message: Uint8Array, publicKey: Uint8Array, options?: VerifyOptions): boolean;

  signBatch(messages: readonly Uint8Array[], secretKey: Uint8Array | SigningKey, options?: SignOptions): Bytes[];
  signBatchAsync(
    messages: readonly Uint8Array[],
    secretKey: Uint8Array | SigningKey,
    options?: SignOptions & Abortable,
  ): Promise<Bytes[]>;
  /** All or nothing: ERR_PQ_SIGNATURE, with the first bad item's index. */
  assertBatch(items: readonly SignedBy[]): void;
  assertBatchAsync(items: readonly SignedBy[], options?: Abortable): Promise<void>;
  /** One answer for each item. The array itself is always truthy. */
  verifyEach(items: readonly SignedBy[]): boolean[];
  verifyEachAsync(items: readonly SignedBy[], options?: Abortable): Promise<boolean[]>;
}

export interface VerifyOptions {
  /** 0 to 255 bytes. */
  context?: Uint8Array;
}

export interface SignOptions extends VerifyOptions {
  /** Default: 32 fresh bytes (hedged). `false` signs deterministically. */
  extraEntropy?: Uint8Array | false;
}

export interface SignedBy extends VerifyOptions {
  signature: Uint8Array;
  message: Uint8Array;
  publicKey: Uint8Array | VerifyingKey;
}

/** What pqmagic uses of an AbortSignal. */
export interface Signal {
  readonly aborted: boolean;
  readonly reason: unknown;
  addEventListener(type: 'abort', listener: () => void): void;
  removeEventListener(type: 'abort', listener: () => void): void;
}

export interface Abortable {
  signal?: Signal;
}

/** PKCS#8 for a secret key; SPKI or an X.509 certificate (its key is read, nothing is validated) for a public one. */
export type Encoded = { der: Uint8Array } | { pem: string | Uint8Array } | { jwk: Jwk };

/** Other members are ignored. */
export interface Jwk {
  kty?: string;
  alg?: string;
  pub?: string;
  priv?: string;
  kid?: string;
  use?: string;
  key_ops?: string[];
  ext?: boolean;
}

/** A key object never shows a secret to console.log, util.inspect or JSON.stringify. */
export interface Key<Kind> extends Disposable {
  readonly kind: Kind;
  readonly algorithm: string;
  /** 'der' and 'pem' of a secret key hold only the seed, where it is known. */
  export(format: 'raw' | 'der'): Bytes;
  export(format: 'pem'): string;
  export(format: 'jwk'): Jwk;
  /** Wipes the key. Later use throws ERR_PQ_STATE; work already started finishes. */
  destroy(): void;
}

export interface SecretKey<Kind, Public> extends Key<Kind> {
  /** Outlives `destroy`. */
  readonly publicKey: Public;
  /** Throws ERR_PQ_NO_SEED for a key imported without one. */
  exportSeed(): Bytes;
}

export interface EncapsulationKey extends Key<'encapsulation'> {
  encapsulate(options?: { randomness?: Uint8Array }): Encapsulation;
}

export interface DecapsulationKey extends SecretKey<'decapsulation', EncapsulationKey> {
  decapsulate(cipherText: Uint8Array): Bytes;
}

export interface SigningKey extends SecretKey<'signing', VerifyingKey> {
  sign(message: Uint8Array, options?: SignOptions): Bytes;
  /**
   * An ordinary signature, in constant memory. Takes Node and web streams. A stream that was already
   * read would pass for an empty message, so throws ERR_PQ_STATE wherever that can be told.
   */
  signStream(message: ByteStream, options?: SignOptions & Abortable): Promise<Bytes>;
  /** HashML-DSA, over a digest that the caller made. A hash too short for the set (2λ bits) throws ERR_PQ_OPTION. */
  signDigest(hash: HashName, digest: Uint8Array, options?: SignOptions): Bytes;
  /** External mu: 64 bytes from `createMu`. */
  signMu(mu: Uint8Array, options?: Pick<SignOptions, 'extraEntropy'>): Bytes;
}

export interface VerifyingKey extends Key<'verifying'> {
  verify(signature: Uint8Array, message: Uint8Array, options?: VerifyOptions): boolean;
  /** Must be awaited. Rejects with ERR_PQ_SIGNATURE: a Promise<boolean> would read as true, silently. */
  assertStream(signature: Uint8Array, message: ByteStream, options?: VerifyOptions & Abortable): Promise<void>;
  verifyDigest(signature: Uint8Array, hash: HashName, digest: Uint8Array, options?: VerifyOptions): boolean;
  verifyMu(signature: Uint8Array, mu: Uint8Array): boolean;
  createMu(options?: VerifyOptions): { update(chunk: Uint8Array): void; digest(): Bytes };
}

/** What pqmagic uses of a web ReadableStream. */
export interface WebStream {
  readonly locked: boolean;
  getReader(): {
    read(): Promise<{ done: boolean; value?: Uint8Array }>;
    cancel(): Promise<void>;
    releaseLock(): void;
  };
}

export type ByteStream = Iterable<Uint8Array> | AsyncIterable<Uint8Array> | WebStream;
export type HashName =
  `SHA-${224 | 256 | 384 | 512 | '512/224' | '512/256'}` | `SHA3-${224 | 256 | 384 | 512}` | `SHAKE${128 | 256}`;
