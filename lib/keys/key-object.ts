// What the four kinds of key object have in common.

import { copyOf } from '../checks/bytes.ts';
import { callError, describe, describeName, PqError } from '../checks/errors.ts';
import type { Bytes } from '../checks/value-types.ts';
import type { Algorithm } from './family.ts';
import { encodeJwk } from './jwk.ts';
import { encodePem } from './key-files.ts';
import { KeyState } from './key-state.ts';
import { type Inside, insideOf, stateOf, TOKEN, Token } from './key-token.ts';
import type { Jwk, Key } from './key-types.ts';
import type { KeyParts } from './parts.ts';
import { encodeDer } from './pkix.ts';
import type { StoredAlgorithm } from './storage.ts';

/** Gives a class what `using` calls. As a pure call, it lets a bundler drop the class. */
function disposable(): new () => Disposable {
  return class {
    // Compilers lower `using` to the registered symbol where the runtime has none of its own.
    [Symbol.dispose ?? Symbol.for('Symbol.dispose')](): void {
      own(this, 'destroy').destroy();
    }
  } as unknown as new () => Disposable;
}

const Base = /* @__PURE__ */ disposable();

export class KeyObject<Kind> extends Base implements Key<Kind> {
  readonly kind: Kind;
  readonly algorithm: string;

  constructor(kind: Kind, state: KeyState<StoredAlgorithm>) {
    super();
    this.kind = kind;
    this.algorithm = state.algorithm.name;
    Object.defineProperty(this, TOKEN, { value: new Token({ state }) });
    // biome-ignore lint/correctness/noConstructorReturn: a proxy cannot be cloned, so postMessage and IndexedDB throw, where they would keep an empty shell.
    return new Proxy(this, {});
  }

  export(format: 'raw' | 'der'): Bytes;
  export(format: 'pem'): string;
  export(format: 'jwk'): Jwk;
  export(format: unknown): Bytes | string | Jwk {
    const state = own(this, 'export');
    const call = `${state.algorithm.name} export`;
    const parts = partsOf(call, state);
    if (format === 'raw') return state.raw.slice();
    if (format === 'der') return encodeDer(call, parts, state.algorithm);
    if (format === 'pem') return encodePem(call, parts, state.algorithm);
    if (format === 'jwk') return encodeJwk(call, parts, state.algorithm.family.storage);
    throw callError('ERR_PQ_OPTION', call, `format must be raw, der, pem or jwk, got ${describeName(format)}`);
  }

  destroy(): void {
    own(this, 'destroy').destroy();
  }
}

/** A secret key's public key. It is made at its first use, and prepared at its first operation: most need neither. */
export function publicKeyOf<S extends Algorithm, Public>(
  key: unknown,
  PublicKey: new (state: KeyState<S>) => Public,
): Public {
  const { algorithm, parts } = own<S>(key, 'publicKey');
  const inside = insideOf(key) as Inside;
  inside.publicKey ??= new PublicKey(new KeyState(algorithm, { publicKey: copyOf(parts.publicKey as Bytes) }));
  return inside.publicKey as Public;
}

export class SecretKeyObject<Kind> extends KeyObject<Kind> {
  exportSeed(): Bytes {
    const state = own(this, 'exportSeed');
    const call = `${state.algorithm.name} exportSeed`;
    const { seed } = partsOf(call, state);
    if (!seed) throw callError('ERR_PQ_NO_SEED', call, `this key was imported in its expanded form, without a seed`);
    return seed.slice();
  }
}

/** The state of the key that a method was called on. */
export function own<S extends StoredAlgorithm = Algorithm>(key: unknown, method: string): KeyState<S> {
  const state = stateOf(key);
  if (state) return state as KeyState<S>;
  throw new PqError('ERR_PQ_TYPE', `${method} must be called on a key object, got ${describe(key)}.`);
}

/** A key's own parts, lent to a writer of key files. */
export function partsOf(call: string, state: KeyState<StoredAlgorithm>): KeyParts {
  return { algorithm: state.algorithm.name, ...state.usable(call).parts };
}
