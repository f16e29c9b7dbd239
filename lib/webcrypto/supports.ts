// SubtleCrypto.supports, by which libraries such as `hpke` find an algorithm.

import { nameOf } from './idl.ts';
import { isDsa } from './key-data.ts';
import { schemeNamed, XOF } from './subtle.ts';

export type Supports = (operation: string, algorithm: unknown, ...more: unknown[]) => boolean;

const KEYS = 'generateKey importKey exportKey';
const PAIRS = `${KEYS} getPublicKey`;
const CIPHER = 'encrypt decrypt wrapKey unwrapKey';
const DERIVE = 'deriveKey deriveBits';
const KEM = `${PAIRS} encapsulateBits encapsulateKey decapsulateBits decapsulateKey`;
const DSA = `${PAIRS} sign verify`;

/** The operations of the algorithms of the WebCrypto standard. */
const STANDARD: [name: RegExp, operations: string][] = [
  [/^(RSASSA-PKCS1-V1_5|RSA-PSS|ECDSA|ED25519)$/, DSA],
  [/^RSA-OAEP$/, `${PAIRS} ${CIPHER}`],
  [/^(ECDH|X25519)$/, `${PAIRS} ${DERIVE}`],
  [/^AES-(CBC|CTR|GCM)$/, `${KEYS} ${CIPHER}`],
  [/^AES-KW$/, `${KEYS} wrapKey unwrapKey`],
  [/^HMAC$/, `${KEYS} sign verify`],
  [/^(HKDF|PBKDF2)$/, `importKey ${DERIVE}`],
  [/^SHA-(1|256|384|512)$/, 'digest'],
];

const lists = (operations: string, operation: string): boolean => operations.split(' ').includes(operation);

/** A platform without `supports` cannot be asked synchronously, so it is taken to have the standard and no more. */
const standard: Supports = (operation, algorithm, other) => {
  const name = nameOf(algorithm);
  if (!STANDARD.some(([names, operations]) => names.test(name) && lists(operations, operation))) return false;
  // These name a second algorithm: that of the key which is wrapped or made.
  return !lists('wrapKey unwrapKey deriveKey', operation) || standard('importKey', other);
};

export function createSupports(names: string[], platform: Supports = standard): Supports {
  return (operation, algorithm, ...more) => {
    const { context, functionName, customization, outputLength } = Object(algorithm);
    const scheme = schemeNamed(names, algorithm);
    if (scheme) {
      if (operation === 'encapsulateKey' || operation === 'decapsulateKey') {
        const symmetric = /^(AES-|CHACHA20-|HMAC|KMAC|HKDF|PBKDF2|ARGON2)/.test(nameOf(more[0]));
        if (!symmetric || !platform('importKey', more[0])) return false;
      }
      const longContext = (operation === 'sign' || operation === 'verify') && context?.byteLength > 255;
      return lists(isDsa(scheme) ? DSA : KEM, operation) && !longContext;
    }
    if (names.includes(XOF) && nameOf(algorithm) === XOF) {
      return (
        operation === 'digest' && outputLength % 8 === 0 && !functionName?.byteLength && !customization?.byteLength
      );
    }
    // Whatever wraps an AES key can wrap one of pqmagic's.
    const wrapsOurs = (operation === 'wrapKey' || operation === 'unwrapKey') && schemeNamed(names, more[0]);
    return wrapsOurs ? platform(operation, algorithm, 'AES-GCM') : platform(operation, algorithm, ...more);
  };
}
