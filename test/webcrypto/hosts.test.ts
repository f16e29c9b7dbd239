// Hosts whose WebCrypto is a mock, is absent, or comes after the import.

import { webcrypto } from 'node:crypto';
import { afterEach, expect, test, vi } from 'vitest';

const getRandomValues = (bytes) => webcrypto.getRandomValues(bytes);
const signingPair = (subtle) => subtle.generateKey('ML-DSA-44', true, ['sign', 'verify']);
const naming = (name) => ({ code: 'ERR_PQ_BACKEND', message: expect.stringContaining(name) });

/** A fresh copy of the entry point, imported beside these globals. */
function importWith(globals) {
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
  vi.resetModules();
  return import('../../lib/webcrypto.ts');
}

afterEach(() => vi.unstubAllGlobals());

class Service {}

test.each([
  ['a plain object', () => ({})],
  ['an object with no prototype', () => Object.create(null)],
  ["an instance of the program's own class", () => new Service()],
  ["an heir of the platform's", () => Object.create(webcrypto.subtle)],
])('install() on %s writes to it alone, and only once', async (_, make) => {
  const mock = Object.assign(make(), { digest: async () => 'mocked' });
  const holders = [Object, Object.prototype, Service, Service.prototype, webcrypto.subtle, SubtleCrypto.prototype];
  const before = holders.map(Reflect.ownKeys);
  const { install } = await importWith({ crypto: { getRandomValues, subtle: mock } });
  install();
  const { sign } = mock;
  install();
  expect(mock.sign).toBe(sign);
  expect(holders.map(Reflect.ownKeys)).toEqual(before);
  expect((await signingPair(mock)).publicKey.type).toBe('public');
  expect(await mock.digest('SHA-256', new Uint8Array())).toBe('mocked');
});

test('install() says so when crypto.subtle is frozen', async () => {
  const { install } = await importWith({ crypto: { subtle: Object.freeze({}) } });
  expect(install).toThrow(expect.objectContaining(naming('frozen')));
});

test.each(['pqmagic', { prefer: 'native' }, { prefers: 'pqmagic' }, null])(
  'install(%j) is refused',
  async (options) => {
    const { install } = await importWith({});
    expect(() => install(options)).toThrow(expect.objectContaining({ code: 'ERR_PQ_OPTION' }));
  },
);

test('crypto.subtle and CryptoKey are named while absent, and used once they come', async () => {
  const { subtle } = await importWith({ crypto: { getRandomValues }, CryptoKey: undefined });
  const digest = () => subtle.digest('SHA-256', new Uint8Array());
  await signingPair(subtle);
  await expect(digest()).rejects.toMatchObject(naming('crypto.subtle'));
  vi.unstubAllGlobals();
  expect((await digest()).byteLength).toBe(32);
  expect((await signingPair(subtle)).publicKey).toBeInstanceOf(CryptoKey);
});

test('`subtle` can be made the global one', async () => {
  const { subtle, install } = await importWith({ crypto: { getRandomValues } });
  crypto.subtle = subtle;
  install();
  expect((await signingPair(crypto.subtle)).publicKey.type).toBe('public');
  await expect(subtle.digest('SHA-256', new Uint8Array())).rejects.toMatchObject(naming('crypto.subtle'));
});

test.each(['DOMException', 'TextEncoder', 'TextDecoder'])(
  'a call that needs %s names it while absent',
  async (name) => {
    const { subtle } = await importWith({});
    const { publicKey } = await signingPair(subtle);
    const wrapper = await subtle.generateKey({ name: 'AES-KW', length: 128 }, false, ['wrapKey', 'unwrapKey']);
    const wrap = () => subtle.wrapKey('jwk', publicKey, wrapper, 'AES-KW');
    const wrapped = await wrap();
    const calls = {
      DOMException: () => subtle.exportKey('pkcs8', publicKey),
      TextEncoder: wrap,
      TextDecoder: () => subtle.unwrapKey('jwk', wrapped, wrapper, 'AES-KW', 'ML-DSA-44', true, []),
    };
    vi.stubGlobal(name, undefined);
    await expect(calls[name]()).rejects.toMatchObject(naming(name));
  },
);
