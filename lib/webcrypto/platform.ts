// What is left to the platform's own WebCrypto, and the few gaps around it that are filled here.

import { fail, nameOf, toUsages } from './idl.ts';
import { stateOf } from './key.ts';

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

/** The platform's methods as they are now, bound. One that it lacks is absent. */
export function nativeMethods(): Partial<Methods> {
  const subtle = globalThis.crypto?.subtle as unknown as Partial<Methods> | undefined;
  return Object.fromEntries(Object.keys(METHODS).map((method) => [method, subtle?.[method as Method]?.bind(subtle)]));
}

export const isKey = (value: unknown): value is CryptoKey =>
  Object.prototype.toString.call(value) === '[object CryptoKey]';

const CARRIER = { name: 'HMAC', hash: 'SHA-256' };

/** The public part of each classical private key that is not extractable. Nothing secret is kept here. */
const publicParts = new WeakMap<CryptoKey, CryptoKey | JsonWebKey>();

export class Platform {
  readonly #native: Partial<Methods>;

  constructor(native: Partial<Methods>) {
    this.#native = native;
  }

  /** A call that pqmagic does not serve. */
  async forward(method: Method, args: unknown[]): Promise<unknown> {
    if (args.some(stateOf)) {
      // The call is a mistake. With a key of its own that has no usages, the platform names the mistake as usual.
      const { publicKey } = await this.call<CryptoKeyPair>(
        'generateKey',
        { name: 'ECDSA', namedCurve: 'P-256' },
        false,
        ['sign'],
      );
      args = args.map((arg) => (stateOf(arg) ? publicKey : arg));
    }
    if (this.#native.getPublicKey) return this.call(method, ...args);

    // Libraries that find getPublicKey use it for every algorithm, so it must serve the platform's keys too.
    if (method === 'getPublicKey') return this.#getPublicKey(args[0], args[1]);
    const [result, publicPart] = await Promise.all([
      this.call(method, ...args),
      method === 'importKey' && this.#publicPartOfImport(args),
    ]);
    const pair = result as CryptoKeyPair;
    if (method === 'generateKey' && pair.privateKey) publicParts.set(pair.privateKey, pair.publicKey);
    if (publicPart) publicParts.set(result as CryptoKey, publicPart);
    return result;
  }

  async call<Result>(method: Method, ...args: unknown[]): Promise<Result> {
    const native =
      this.#native[method] ?? fail('NotSupportedError', `This platform has no ${method} for this algorithm.`);
    return native(...args) as Promise<Result>;
  }

  async #publicJwk(key: CryptoKey): Promise<JsonWebKey> {
    const { kty, crv, x, y, n, e } = await this.call<JsonWebKey>('exportKey', 'jwk', key);
    return { kty, crv, x, y, n, e };
  }

  /** Only an extractable key tells its public part, so the data is imported a second time, and that key is dropped. */
  async #publicPartOfImport([format, data, algorithm, extractable, usages]: unknown[]): Promise<
    JsonWebKey | undefined
  > {
    const jwk =
      format === 'jwk' && (data as JsonWebKey | undefined)?.d ? { ...(data as JsonWebKey), ext: true } : undefined;
    if (extractable || !(jwk || format === 'pkcs8')) return undefined;
    return this.call<CryptoKey>('importKey', format, jwk ?? data, algorithm, true, usages)
      .then((key) => this.#publicJwk(key))
      .catch(() => undefined);
  }

  async #getPublicKey(key: unknown, keyUsages: unknown): Promise<CryptoKey> {
    if (!isKey(key)) throw new TypeError('key must be a CryptoKey.');
    const usages = toUsages(keyUsages);
    if (key.type !== 'private')
      fail(key.type === 'public' ? 'InvalidAccessError' : 'NotSupportedError', 'getPublicKey takes a private key.');
    const source = key.extractable ? key : publicParts.get(key);
    if (!source) fail('NotSupportedError', 'This platform cannot give the public part of this key.');
    const jwk = isKey(source) ? await this.#publicJwk(source) : source;
    return this.call('importKey', 'jwk', jwk, key.algorithm, true, usages);
  }

  /** Imports and then wipes a shared secret. */
  async importSecret(
    secret: Uint8Array,
    algorithm: unknown,
    extractable: unknown,
    usages: unknown,
  ): Promise<CryptoKey> {
    try {
      // Older platforms lack 'raw-secret', and 'raw' must not be let loose on public-key algorithms.
      const classical = /^(AES-(CBC|CTR|GCM|KW)|HMAC|HKDF|PBKDF2)$/.test(nameOf(algorithm));
      if (!classical && !this.#native.getPublicKey)
        fail('NotSupportedError', 'A shared key cannot have this algorithm.');
      return await this.call('importKey', classical ? 'raw' : 'raw-secret', secret, algorithm, extractable, usages);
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
