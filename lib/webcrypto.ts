// pqmagic/webcrypto: the "Modern Algorithms" of WebCrypto. Importing it changes no global.

import { PqError } from './checks/errors.ts';
import { nativeMethods, Platform } from './webcrypto/platform.ts';
import { createSubtle, NAMES, XOF } from './webcrypto/subtle.ts';
import { createSupports, type Supports } from './webcrypto/supports.ts';
import type { Subtle } from './webcrypto/types.ts';

export type { CryptoKey, CryptoKeyPair, KeyUsage, Subtle } from './webcrypto/types.ts';

/** ML-KEM, ML-DSA and MLKEM768-X25519 from pqmagic, and everything else from the platform's `crypto.subtle`. */
export const subtle = createSubtle(NAMES, new Platform(nativeMethods())) as unknown as Subtle;

function define(target: object, name: string, value: unknown): void {
  Object.defineProperty(target, name, { value, writable: true, enumerable: true, configurable: true });
}

/** Adds to the global `crypto.subtle` those of pqmagic's algorithms that it lacks. A second call changes nothing. */
export function install(): void {
  if (!globalThis.crypto?.subtle) {
    throw new PqError(
      'ERR_PQ_BACKEND',
      'install: there is no crypto.subtle here. In a browser it needs HTTPS or localhost.',
    );
  }
  const prototype = Object.getPrototypeOf(crypto.subtle);
  const supports: Supports | undefined = prototype.constructor.supports?.bind(prototype.constructor);
  const missing = NAMES.filter(
    (name) => !supports?.(name === XOF ? 'digest' : 'generateKey', { name, outputLength: 256 }),
  );
  if (missing.length === 0) return;
  const methods = createSubtle(missing, new Platform(nativeMethods()));
  for (const [name, method] of Object.entries(methods)) define(prototype, name, method);
  define(prototype.constructor, 'supports', createSupports(missing, supports));
}
