// The types that programs written for @noble/post-quantum name, under noble's names.

import type { Bytes, SignOptions, VerifyOptions } from '../checks/value-types.ts';

export type VerOpts = VerifyOptions;
export type SigOpts = SignOptions;

/** What is used of a hash from @noble/hashes. `oid` is the DER of its object identifier. */
export interface Hash {
  (message: Uint8Array): Uint8Array;
  outputLen: number;
  oid?: Uint8Array;
}

// Lengths are optional, as in noble, because programs give these types to algorithms of their own too.
export type CryptoKeys = {
  info?: { type?: string };
  lengths: { seed?: number; publicKey?: number; secretKey?: number };
  keygen: (seed?: Uint8Array) => { secretKey: Bytes; publicKey: Bytes };
  getPublicKey: (secretKey: Uint8Array) => Bytes;
};

export type KEM = CryptoKeys & {
  /** `msgRand` is the length of `randomness`. */
  lengths: { cipherText?: number; msg?: number; msgRand?: number };
  encapsulate: (publicKey: Uint8Array, randomness?: Uint8Array) => { cipherText: Bytes; sharedSecret: Bytes };
  decapsulate: (cipherText: Uint8Array, secretKey: Uint8Array) => Bytes;
};

/** A public key that has been checked and expanded once. */
export type KEMPrepared = {
  publicKey: Bytes;
  encapsulate: (randomness?: Uint8Array) => { cipherText: Bytes; sharedSecret: Bytes };
  /** Throws unless `secretKey` holds this public key. */
  decapsulate: KEM['decapsulate'];
  /** After it, the other two calls throw. */
  clean: () => void;
};

export type MLKEM = KEM & { prepare: (publicKey: Uint8Array) => KEMPrepared };

type SignerWith<Sign, Verify> = CryptoKeys & {
  /** `signRand` is the length of `extraEntropy`. */
  lengths: { signRand?: number; signature?: number };
  sign: (message: Uint8Array, secretKey: Uint8Array, options?: Sign) => Bytes;
  verify: (signature: Uint8Array, message: Uint8Array, publicKey: Uint8Array, options?: Verify) => boolean;
};

export type Signer = SignerWith<SigOpts, VerOpts>;

type SignerOver<Internal> = Signer & {
  /** Signs the formatted message M' as it is given. */
  internal: Internal;
  /** In bits. */
  securityLevel: number;
  /** HashML-DSA or HashSLH-DSA with this hash. */
  prehash: (hash: Hash) => Signer;
};

/** With `externalMu`, the message is the 64 bytes of mu. */
export type DSAInternalOpts = { externalMu?: boolean };
export type DSAInternal = SignerWith<Omit<SigOpts, 'context'> & DSAInternalOpts, DSAInternalOpts>;
export type DSA = SignerOver<DSAInternal>;
export type SphincsSigner = SignerOver<Signer>;
