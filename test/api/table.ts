// Every back end that runs here, against every algorithm, with noble's as the second opinion.
import { createHash } from 'node:crypto';
import { ml_kem768_x25519 } from '@noble/post-quantum/hybrid.js';
import { ml_dsa44, ml_dsa65, ml_dsa87 } from '@noble/post-quantum/ml-dsa.js';
import { ml_kem512, ml_kem768, ml_kem1024 } from '@noble/post-quantum/ml-kem.js';
import { expect } from 'vitest';
import { backend, PqError, withBackend } from '../../lib/index.ts';

export const NOBLE = { ml_kem512, ml_kem768, ml_kem1024, ml_kem768_x25519, ml_dsa44, ml_dsa65, ml_dsa87 };
export const BACKENDS = backend().available;
export const KEM_SETS = ['ml_kem512', 'ml_kem768', 'ml_kem1024', 'ml_kem768_x25519'] as const;
export const DSA_SETS = ['ml_dsa44', 'ml_dsa65', 'ml_dsa87'] as const;

export const KEMS = BACKENDS.flatMap((backend) =>
  KEM_SETS.map((set) => {
    const hybrid = set === 'ml_kem768_x25519';
    return { backend, set, kem: withBackend(backend)[set], noble: NOBLE[set], hybrid, randomness: hybrid ? 64 : 32 };
  }),
);
export const DSAS = BACKENDS.flatMap((backend) =>
  DSA_SETS.map((set, index) => ({
    backend,
    set,
    dsa: withBackend(backend)[set],
    noble: NOBLE[set],
    shortestDigest: [32, 48, 64][index],
  })),
);

/** Makes fast-check repeatable and quick. */
export const SEEDED = { seed: 204, numRuns: 5 };
export const DETERMINISTIC = { extraEntropy: false } as const;

export const shake = (bits, length, ...parts) =>
  new Uint8Array(
    parts.reduce((hash, part) => hash.update(part), createHash(`shake${bits}`, { outputLength: length })).digest(),
  );

/** The same bytes for the same label, on every run. */
export const bytes = (length, label: unknown = '') =>
  length === 0 ? new Uint8Array() : shake(128, length, String(label));
export const hex = (value) => Buffer.from(value).toString('hex');
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export function flipped(value, index = 0) {
  const copy = value.slice();
  copy[index < 0 ? copy.length + index : index] ^= 1;
  return copy;
}

export function detach(value) {
  structuredClone(value.buffer, { transfer: [value.buffer] });
  return value;
}

/** An ML-KEM public key whose first coefficient is 4095. */
export const unreduced = (publicKey) => publicKey.slice().fill(0xff, 0, 2);

function expectError(error, code, { index = undefined, message = /./ }: { index?: number; message?: RegExp | string }) {
  expect(error).toBeInstanceOf(PqError);
  expect({ code: error.code, index: error.index }).toEqual({ code, index });
  expect(error.message).toMatch(message);
  return error;
}

export function throws(action, code, details = {}) {
  try {
    action();
  } catch (error) {
    return expectError(error, code, details);
  }
  expect.unreachable(`expected ${code}`);
}

/** Takes the promise itself, so a call that throws in place of rejecting fails its test. */
export async function rejects(promise, code, details = {}) {
  const error = await promise.then(
    () => 'it resolved',
    (reason) => reason,
  );
  return expectError(error, code, details);
}
