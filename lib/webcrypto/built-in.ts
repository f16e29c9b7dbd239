// What is left to the platform's own WebCrypto, and the few gaps around it that are filled here.

import { outOfHeap } from '../checks/bytes.ts';
import { PqError } from '../checks/errors.ts';
import { decompress } from './compressed-point.ts';
import { fail, type KeyFormat, nameOf, toBytes, toFormat, toUsages } from './idl.ts';
import { isKey, rightsOf } from './key.ts';

/** Each method, with the number of arguments that it requires. */
export const METHODS = {
  encrypt: 3,
  decrypt: 3,
  sign: 3,
  verify: 4,
  digest: 2,
  generateKey: 3,
  deriveKey: 5,
  deriveBits: 2,
  importKey: 5,
  exportKey: 2,
  wrapKey: 4,
  unwrapKey: 7,
  getPublicKey: 2,
  encapsulateBits: 2,
  encapsulateKey: 5,
  decapsulateBits: 3,
  decapsulateKey: 6,
};
export type Method = keyof typeof METHODS;
export type Methods = Record<Method, (...args: unknown[]) => Promise<unknown>>;

export const globalSubtle = () => globalThis.crypto?.subtle as unknown as Partial<Methods> | undefined;

export function noSubtle(call: string): never {
  const advice = 'In a browser it needs HTTPS or localhost.';
  throw new PqError('ERR_PQ_BACKEND', `${call}: there is no crypto.subtle here. ${advice}`);
}

/** The methods of `crypto.subtle` as they are now, bound. One that it lacks is absent. */
export function nativeMethods(): Partial<Methods> | undefined {
  const subtle = globalSubtle();
  const bound = (method: string) => [method, subtle?.[method as Method]?.bind(subtle)];
  return subtle && Object.fromEntries(Object.keys(METHODS).map(bound));
}

/** The algorithms for which the older 'raw' means each of the newer formats. */
const RAW_ALIASES: Record<string, RegExp> = {
  'raw-secret': /^(AES-(CBC|CTR|GCM|KW)|HMAC|HKDF|PBKDF2)$/,
  'raw-public': /^(ECDSA|ECDH|ED25519|ED448|X25519|X448)$/,
};

/** For each method that takes a format first, which argument is the key in that format, or else its algorithm. */
const SUBJECT: Partial<Record<Method, number>> = { importKey: 2, exportKey: 1, wrapKey: 1, unwrapKey: 4 };

/** The format as a platform from before the Modern Algorithms knows it. */
function olderFormat(format: KeyFormat, subject: unknown): KeyFormat {
  if (!format.startsWith('raw-')) return format;
  const key = isKey(subject) ? subject : undefined;
  if (key && !key.extractable) fail('InvalidAccessError', 'The key is not extractable.');
  if (key?.type !== 'private' && RAW_ALIASES[format]?.test(nameOf(key?.algorithm ?? subject))) return 'raw';
  return fail('NotSupportedError', `A key of this algorithm and type has no ${format} format.`);
}

const CARRIER = { name: 'HMAC', hash: 'SHA-256' };

/** The public key of each classical private key that was generated here, or its JWK's public members if imported so. */
const publicParts = new WeakMap<CryptoKey, CryptoKey | JsonWebKey>();

const publicMembers = ({ kty, crv, x, y, n, e }: JsonWebKey): JsonWebKey => ({ kty, crv, x, y, n, e });

/** RFC 7748. A private key's shared secret with its curve's base point is its public key. */
const BASE_POINTS: Record<string, [u: number, bytes: number]> = { X25519: [9, 32], X448: [5, 56] };

export class BuiltIn {
  readonly #find: () => Partial<Methods> | undefined;
  #found: Partial<Methods> | undefined;

  /** `find` is called at once, and at each use until it gives methods: a polyfill may come late. */
  constructor(find: () => Partial<Methods> | undefined) {
    this.#find = find;
    this.#found = find();
  }

  #native(call: Method): Partial<Methods> {
    this.#found ??= this.#find();
    return this.#found ?? noSubtle(call);
  }

  /** A call that pqmagic does not serve. */
  async forward(method: Method, args: unknown[]): Promise<unknown> {
    if (args.some(rightsOf)) {
      // The call is a mistake. With a key of its own that has no usages, the platform names the mistake as usual.
      const { publicKey } = await this.call<CryptoKeyPair>(
        'generateKey',
        { name: 'ECDSA', namedCurve: 'P-256' },
        false,
        ['sign'],
      );
      args = args.map((arg) => (rightsOf(arg) ? publicKey : arg));
    }
    // A platform that has this method has the newer formats too.
    if (this.#native(method).getPublicKey) return this.call(method, ...args);

    const subject = SUBJECT[method];
    if (subject) args = [olderFormat(toFormat(args[0]), args[subject]), ...args.slice(1)];

    // Libraries that find getPublicKey use it for every algorithm, so it must serve the platform's keys too.
    if (method === 'getPublicKey') return this.#getPublicKey(args[0], args[1]);
    const given = method === 'importKey' && args[0] === 'jwk' ? publicMembers(Object(args[1])) : undefined;
    const result = await (method === 'importKey' && args[0] === 'spki'
      ? this.#importSpki(args)
      : this.call(method, ...args));
    const pair = result as CryptoKeyPair;
    if (method === 'generateKey' && pair.privateKey) publicParts.set(pair.privateKey, pair.publicKey);
    if (given && (result as CryptoKey).type === 'private') publicParts.set(result as CryptoKey, given);
    return result;
  }

  async call<Result>(method: Method, ...args: unknown[]): Promise<Result> {
    const native =
      this.#native(method)[method] ?? fail('NotSupportedError', `This platform has no ${method} for this algorithm.`);
    return native(...args) as Promise<Result>;
  }

  async #importSpki(args: unknown[]): Promise<unknown> {
    const [, data, algorithm, ...rest] = args;
    const { namedCurve } = Object(algorithm);
    const point = namedCurve && decompress(namedCurve, toBytes('keyData', data));
    try {
      return await this.call('importKey', ...args);
    } catch (error) {
      if (!point || (error as Error).name !== 'DataError') throw error;
      return this.call('importKey', 'raw', point, algorithm, ...rest);
    }
  }

  /** It never exports a key that is not extractable, nor a copy of one. */
  async #getPublicKey(key: unknown, keyUsages: unknown): Promise<CryptoKey> {
    if (!isKey(key)) throw new TypeError('key must be a CryptoKey.');
    const usages = toUsages(keyUsages);
    if (key.type !== 'private')
      fail(key.type === 'public' ? 'InvalidAccessError' : 'NotSupportedError', 'getPublicKey takes a private key.');
    const source = key.extractable ? key : publicParts.get(key);
    if (!source) return this.#derivePublicKey(key, usages);
    const jwk = isKey(source) ? publicMembers(await this.call('exportKey', 'jwk', source)) : source;
    return this.call('importKey', 'jwk', jwk, key.algorithm, true, usages);
  }

  async #derivePublicKey(key: CryptoKey, usages: unknown): Promise<CryptoKey> {
    const { name } = key.algorithm;
    // On this error, hpke works out a NIST curve's public key in another way.
    if (!BASE_POINTS[name] || !key.usages.includes('deriveBits')) {
      fail('OperationError', 'This platform cannot give the public part of this key. Import it from a JWK.');
    }
    const [u, bytes] = BASE_POINTS[name];
    const base = await this.call('importKey', 'raw', new Uint8Array(bytes).fill(u, 0, 1), name, true, []);
    const point = await this.call('deriveBits', { name, public: base }, key, 8 * bytes);
    return this.call('importKey', 'raw', point, name, true, usages);
  }

  /** Imports and then wipes a shared secret. */
  async importSecret(given: Uint8Array, algorithm: unknown, extractable: unknown, usages: unknown): Promise<CryptoKey> {
    const secret = outOfHeap(given);
    try {
      return (await this.forward('importKey', ['raw-secret', secret, algorithm, extractable, usages])) as CryptoKey;
    } finally {
      secret.fill(0);
    }
  }

  /** Wraps and then wipes any bytes. They travel as an HMAC key, since the wrapping key may lack the encrypt usage. */
  async wrap(bytes: Uint8Array, wrappingKey: unknown, algorithm: unknown): Promise<unknown> {
    const carrier = await this.importSecret(bytes, CARRIER, true, ['sign']);
    return this.forward('wrapKey', ['raw', carrier, wrappingKey, algorithm]);
  }

  async unwrap(wrapped: unknown, unwrappingKey: unknown, algorithm: unknown): Promise<Uint8Array> {
    const carrier = await this.forward('unwrapKey', [
      'raw',
      wrapped,
      unwrappingKey,
      algorithm,
      CARRIER,
      true,
      ['sign'],
    ]);
    return new Uint8Array(await this.call<ArrayBuffer>('exportKey', 'raw', carrier));
  }
}
