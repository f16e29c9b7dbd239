// What the four kinds of key object have in common.

import { copyOf } from '../checks/bytes.ts';
import { describe, describeName, PqError } from '../checks/errors.ts';
import type { Bytes } from '../checks/value-types.ts';
import { encodeDer, encodeJwk, encodePem, type KeyParts } from './key-files.ts';
import type { Spec } from './key-spec.ts';
import type { Jwk, Key, SecretKey } from './key-types.ts';
import { Material } from './material.ts';

/** The material of a key object. Anything else has none. */
export let materialOf: (value: unknown) => Material | undefined;

export class KeyObject<Kind> implements Key<Kind> {
  readonly kind: Kind;
  readonly algorithm: string;
  /** Behind a function, because a browser's console shows private fields. */
  readonly #material: () => Material;
  declare [Symbol.dispose]: () => void;

  static {
    materialOf = (value) =>
      typeof value === 'object' && value !== null && #material in value ? value.#material() : undefined;
    // Compilers lower `using` to the registered symbol where the engine has none of its own.
    Object.defineProperty(KeyObject.prototype, Symbol.dispose ?? Symbol.for('Symbol.dispose'), {
      value: KeyObject.prototype.destroy,
      writable: true,
      configurable: true,
    });
  }

  constructor(kind: Kind, material: Material) {
    this.kind = kind;
    this.algorithm = material.spec.name;
    this.#material = () => material;
  }

  export(format: 'raw' | 'der'): Bytes;
  export(format: 'pem'): string;
  export(format: 'jwk'): Jwk;
  export(format: unknown): Bytes | string | Jwk {
    const material = own(this, 'export');
    const call = `${material.spec.name} export`;
    const parts = partsOf(call, material);
    if (format === 'raw') return material.raw.slice();
    if (format === 'der') return encodeDer(parts);
    if (format === 'pem') return encodePem(parts);
    if (format === 'jwk') return encodeJwk(call, parts);
    throw new PqError('ERR_PQ_OPTION', `${call}: format must be raw, der, pem or jwk, got ${describeName(format)}.`);
  }

  destroy(): void {
    own(this, 'destroy').destroy();
  }
}

export class SecretKeyObject<Kind, Public, S extends Spec> extends KeyObject<Kind> implements SecretKey<Kind, Public> {
  readonly #PublicKey: new (
    material: Material<S>,
  ) => Public;
  #publicKey: Public | undefined;

  constructor(kind: Kind, material: Material<S>, PublicKey: new (material: Material<S>) => Public) {
    super(kind, material);
    this.#PublicKey = PublicKey;
  }

  /** Made at its first use, and prepared at its first operation: most secret keys need neither. */
  get publicKey(): Public {
    const { engine, spec, parts } = own<S>(this, 'publicKey');
    this.#publicKey ??= new this.#PublicKey(
      new Material(engine, spec, { publicKey: copyOf(parts.publicKey as Bytes) }),
    );
    return this.#publicKey;
  }

  exportSeed(): Bytes {
    const material = own(this, 'exportSeed');
    const call = `${material.spec.name} exportSeed`;
    const { seed } = partsOf(call, material);
    if (!seed)
      throw new PqError('ERR_PQ_NO_SEED', `${call}: this key was imported in its expanded form, without a seed.`);
    return seed.slice();
  }
}

/** The material of the key that a method was called on. */
export function own<S extends Spec = Spec>(key: unknown, method: string): Material<S> {
  const material = materialOf(key);
  if (material) return material as Material<S>;
  throw new PqError('ERR_PQ_TYPE', `${method} must be called on a key object, got ${describe(key)}.`);
}

/** A key's own parts, lent to a writer of key files. */
export function partsOf(call: string, material: Material): KeyParts {
  return { algorithm: material.spec.name, ...material.usable(call).parts };
}

export const describeKey = (name: string, secret: boolean) => `an ${name} ${secret ? 'secret' : 'public'} key`;

/** The material of an argument that may be a key object, which must then be of this algorithm and kind. */
export function keyArgument(call: string, spec: Spec, secret: boolean, value: unknown): Material | undefined {
  const material = materialOf(value);
  if (!material || (material.spec.name === spec.name && material.secret === secret)) return material?.usable(call);
  const [name, expected] = [secret ? 'secretKey' : 'publicKey', describeKey(spec.name, secret)];
  const got = describeKey(material.spec.name, material.secret);
  throw new PqError('ERR_PQ_ALGORITHM', `${call}: ${name} must be ${expected}, got ${got}.`);
}
