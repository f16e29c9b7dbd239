import { describe, expect, test } from 'vitest';
import { install, subtle } from '../../lib/webcrypto.ts';
import { FIPS_NAMES, formsOf, NAMES } from '../formats/samples.ts';
import { schemesOn } from '../formats/schemes.ts';
import { inNode26 } from '../interop/programs.ts';
import { built } from './built.ts';
import { outcomes, support } from './calls.ts';
import { CHECKED_TOKENS, checkTokens, issueTokens, KEM_NAMES, openMessages, sealMessages } from './peers.ts';

const node = (module, name, ...args) => inNode26(new URL(module, import.meta.url), name, ...args);

function filesOf(algorithm) {
  const scheme = schemesOn()[algorithm];
  const pair = scheme.keygen(Uint8Array.from({ length: scheme.lengths.seed }, (_, i) => i + 1));
  const forms = Object.fromEntries(formsOf(algorithm, pair).map(({ name, der }) => [name, der]));
  const { SPKI: spki, seed: pkcs8, certificate, both, expanded } = forms;
  const mismatched = formsOf(algorithm, { ...pair, seed: pair.seed.toReversed() }).find(({ name }) => name === 'both');
  return { spki, pkcs8, certificate, ...(both && { both, expanded, mismatched: mismatched.der }) };
}

/** Where pqmagic differs on purpose, as docs/webcrypto.md says. */
const DIFFERENCES = {
  ...Object.fromEntries(
    FIPS_NAMES.flatMap((name) =>
      ['spki', 'pkcs8'].map((format) => [`${name} importKey ${format}, too long`, 'DOMException DataError']),
    ),
  ),
  'MLKEM768-X25519 importKey of zeros': 'DOMException DataError',
  'MLKEM768-X25519 importKey raw-public, detached': 'DOMException DataError',
  'MLKEM768-X25519 importKey raw-seed, detached': 'DOMException DataError',
  'MLKEM768-X25519 decapsulateBits, detached': 'DOMException OperationError',
};

describe("the outcomes are those of Node 26's own WebCrypto", () => {
  const files = Object.fromEntries(NAMES.map((name) => [name, filesOf(name)]));
  const native = node('calls.ts', 'outcomes', files);
  const expected = { ...native, ...DIFFERENCES };

  test('each known difference is real', () => {
    expect(Object.keys(DIFFERENCES).filter((label) => [undefined, DIFFERENCES[label]].includes(native[label]))).toEqual(
      [],
    );
  });

  test('the suite meets every kind of error', () => {
    const errors = new Set(Object.values(expected).filter((outcome) => outcome.endsWith('Error')));
    const exceptions = ['Data', 'InvalidAccess', 'NotSupported', 'Operation', 'Syntax'].map(
      (name) => `DOMException ${name}Error`,
    );
    expect(errors).toEqual(new Set(['TypeError', ...exceptions]));
    expect(Object.keys(expected).length).toBeGreaterThan(3000);
  });

  test('on `subtle`', async () => {
    expect(await outcomes(files, subtle)).toEqual(expected);
  });

  test('on `crypto.subtle` after install()', async () => {
    install();
    expect(await outcomes(files)).toEqual(expected);
    expect(support()).toEqual(node('calls.ts', 'support'));
  });
});

test("jose's tokens pass both ways", async () => {
  install();
  expect(node('peers.ts', 'checkTokens', await issueTokens())).toEqual(CHECKED_TOKENS);
  expect(await checkTokens(node('peers.ts', 'issueTokens'))).toEqual(CHECKED_TOKENS);
});

test("hpke's messages pass both ways", async () => {
  install();
  expect(node('peers.ts', 'openMessages', await sealMessages())).toEqual(KEM_NAMES);
  expect(await openMessages(node('peers.ts', 'sealMessages'))).toEqual(KEM_NAMES);
});

test("on Node 26, install() changes nothing, and `subtle` takes the platform's keys beside its own", () => {
  expect(node('native.ts', 'besideNative', built('webcrypto.js'))).toEqual({ changed: [], verified: [true, true] });
});
