// What `supports` would say on a platform that has the WebCrypto standard and no more. One that lacks `supports`
// cannot be asked without awaiting, so it is taken to be such a platform.

import { nameOf, toBytes } from './idl.ts';
import { isKey } from './key.ts';

// biome-ignore lint/suspicious/noExplicitAny: a dictionary as the caller gave it.
type Parameters = Record<string, any>;
/** Whether the parameters, and for deriveBits the length, would do. It throws for a member of the wrong type. */
type Rule = (parameters: Parameters, length: number | null) => boolean;

const CURVE_BITS: Record<string, number> = { 'P-256': 256, 'P-384': 384, 'P-521': 528 };
const TAG_BITS = [32, 64, 96, 104, 112, 120, 128];

const size = (data: unknown): number => toBytes('A parameter', data).length;
const isHash = (algorithm: unknown): boolean => /^SHA-(1|256|384|512)$/.test(nameOf(algorithm));

const any: Rule = () => true;
const hashed: Rule = ({ hash }) => isHash(hash);
const curved: Rule = ({ namedCurve }) => Object.hasOwn(CURVE_BITS, namedCurve);
const aesSized: Rule = ({ length }) => [128, 192, 256].includes(+length);
const hmacSized: Rule = ({ hash, length }) => isHash(hash) && (length === undefined || length > 0);
const wholeBytes = (length: number | null): boolean => length !== null && length % 8 === 0;
const isPeer = (key: unknown, name: string): key is CryptoKey =>
  isKey(key) && key.type === 'public' && key.algorithm.name === name;

const keys = (generateKey: Rule, importKey: Rule) => ({ generateKey, importKey, exportKey: any });
const pair = (generateKey: Rule, importKey: Rule) => ({ ...keys(generateKey, importKey), getPublicKey: any });
const signing = (rule: Rule) => ({ sign: rule, verify: rule });
const cipher = (rule: Rule) => ({ encrypt: rule, decrypt: rule, wrapKey: rule, unwrapKey: rule });

const RSA = pair(
  ({ modulusLength, publicExponent, hash }) => modulusLength > 0 && size(publicExponent) > 0 && isHash(hash),
  hashed,
);
const AES = keys(aesSized, any);

/** The operations of each algorithm, by its name in upper case. */
const STANDARD: Record<string, Record<string, Rule>> = {
  'RSASSA-PKCS1-V1_5': { ...RSA, ...signing(any) },
  'RSA-PSS': { ...RSA, ...signing(({ saltLength }) => saltLength >= 0) },
  'RSA-OAEP': { ...RSA, ...cipher(({ label }) => label === undefined || size(label) >= 0) },
  ECDSA: { ...pair(curved, curved), ...signing(hashed) },
  ED25519: { ...pair(any, any), ...signing(any) },
  ECDH: {
    ...pair(curved, curved),
    deriveBits: ({ public: peer }, length) =>
      isPeer(peer, 'ECDH') && (length ?? 0) <= CURVE_BITS[(peer.algorithm as EcKeyAlgorithm).namedCurve],
  },
  X25519: {
    ...pair(any, any),
    deriveBits: ({ public: peer }, length) => isPeer(peer, 'X25519') && (length ?? 0) <= 256,
  },
  'AES-CBC': { ...AES, ...cipher(({ iv }) => size(iv) === 16) },
  'AES-CTR': { ...AES, ...cipher(({ counter, length }) => size(counter) === 16 && length > 0 && length <= 128) },
  'AES-GCM': { ...AES, ...cipher(({ iv, tagLength = 128 }) => size(iv) > 0 && TAG_BITS.includes(+tagLength)) },
  'AES-KW': { ...AES, wrapKey: any, unwrapKey: any },
  HMAC: { ...keys(hmacSized, hmacSized), ...signing(any) },
  HKDF: {
    importKey: any,
    deriveBits: ({ hash, salt, info }, length) => isHash(hash) && size(salt) + size(info) >= 0 && wholeBytes(length),
  },
  PBKDF2: {
    importKey: any,
    deriveBits: ({ hash, salt, iterations }, length) =>
      isHash(hash) && size(salt) >= 0 && iterations > 0 && wholeBytes(length),
  },
};

function allows(operation: string, algorithm: unknown, length: number | null = null): boolean {
  if (operation === 'digest') return isHash(algorithm);
  const rules = STANDARD[nameOf(algorithm)] ?? {};
  return Object.hasOwn(rules, operation) && rules[operation](Object(algorithm), length);
}

/** The bits that deriveKey takes for a key of this algorithm. An HMAC key's default is its hash's block. */
function derivedBits(algorithm: unknown): number | null {
  if (!allows('generateKey', algorithm)) return null;
  const { length, hash } = Object(algorithm);
  return length ?? (/^SHA-(1|256)$/.test(nameOf(hash)) ? 512 : 1024);
}

/** `other` is the length to derive, or the algorithm of the key that is derived or wrapped. It may throw, for no. */
export function standardSupports(operation: string, algorithm: unknown, other: unknown = null): boolean {
  if (operation === 'deriveBits') return allows(operation, algorithm, other === null ? null : Number(other));
  if (operation === 'wrapKey') return allows('exportKey', other) && allows(operation, algorithm);
  if (operation === 'unwrapKey') return allows('importKey', other) && allows(operation, algorithm);
  if (operation !== 'deriveKey') return allows(operation, algorithm);
  const name = nameOf(other);
  const derivable = /^(AES-|HMAC)/.test(name) ? allows('generateKey', other) : name === 'HKDF' || name === 'PBKDF2';
  return derivable && allows('deriveBits', algorithm, derivedBits(other));
}
