// SubtleCrypto.supports, by which libraries such as `hpke` find an algorithm.

import { LONGEST_DIGEST } from '../engine/shake.ts';
import { nameOf } from './idl.ts';
import { isDsa, type Scheme } from './key-data.ts';
import { standardSupports } from './standard.ts';
import { contextOf, plainDigestBytes, schemeNamed, XOF } from './subtle.ts';

export type Supports = (operation: string, algorithm: unknown, other?: unknown) => boolean;

const OF_KEYS = ['generateKey', 'importKey', 'exportKey', 'getPublicKey'];
const SHARED_KEY_BITS = 256;

/** Whether a shared secret can become a key of this algorithm. */
function takesSharedKey(algorithm: unknown, platform: Supports): boolean {
  const name = nameOf(algorithm);
  const { length = SHARED_KEY_BITS } = Object(algorithm);
  const fits = /^(HMAC|KMAC)/.test(name)
    ? length > SHARED_KEY_BITS - 8 && length <= SHARED_KEY_BITS
    : /^(AES-|CHACHA20-|HKDF|PBKDF2|ARGON2)/.test(name);
  return fits && platform('importKey', algorithm);
}

export function createSupports(names: ReadonlySet<string>, platform: Supports = standardSupports): Supports {
  function schemeSupports(scheme: Scheme, operation: string, algorithm: unknown, other: unknown): boolean {
    if (OF_KEYS.includes(operation)) return true;
    if (isDsa(scheme)) {
      contextOf(algorithm);
      return operation === 'sign' || operation === 'verify';
    }
    if (operation === 'encapsulateBits' || operation === 'decapsulateBits') return true;
    return (operation === 'encapsulateKey' || operation === 'decapsulateKey') && takesSharedKey(other, platform);
  }

  /** Throws where the operation itself would. */
  const answer: Supports = (operation, algorithm, other) => {
    const scheme = schemeNamed(names, algorithm);
    if (scheme) return schemeSupports(scheme, operation, algorithm, other);
    const isXof = operation === 'digest' && names.has(XOF) && nameOf(algorithm) === XOF;
    if (isXof && (plainDigestBytes(algorithm) ?? Infinity) <= LONGEST_DIGEST) return true;
    // Whatever wraps an AES key can wrap one of pqmagic's.
    const wrapsOurs = (operation === 'wrapKey' || operation === 'unwrapKey') && schemeNamed(names, other);
    return platform(operation, algorithm, wrapsOurs ? 'AES-GCM' : other);
  };

  return (...args) => {
    if (args.length < 2) throw new TypeError(`supports needs 2 arguments, got ${args.length}.`);
    const [operation, algorithm, other = null] = args;
    if (`${operation}` === 'deriveBits' && !(Number(other) > -1 && Number(other) < 2 ** 32)) {
      throw new TypeError('length must be a number of bits.');
    }
    try {
      return answer(`${operation}`, algorithm, other);
    } catch {
      return false;
    }
  };
}
