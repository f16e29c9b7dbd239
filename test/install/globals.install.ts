// The browser's build in a realm that lacks one of the host's globals, and is given it after the import.
import { createContext, runInContext } from 'node:vm';
import { buildSync } from 'esbuild';
import { expect, inject, test } from 'vitest';

const { project } = inject('install');
const [{ text }] = buildSync({
  absWorkingDir: project,
  entryPoints: ['globals.js'],
  bundle: true,
  write: false,
}).outputFiles;

const NAMES = 'crypto CryptoKey DOMException MessageChannel setTimeout TextDecoder TextEncoder WebAssembly'.split(' ');
const HOST = Object.fromEntries(NAMES.map((name) => [name, globalThis[name]]));

async function failures(realm) {
  const found = [];
  for (const call of Object.values(realm.calls)) await (async () => call())().catch((error) => found.push(error));
  return found;
}

/** Every other global of the host, such as `performance` or `Buffer`, is absent throughout. */
test.each(NAMES)('without %s, each call works or names it, and once it comes each works', async (name) => {
  const realm = createContext({ ...HOST });
  runInContext(`delete globalThis.${name}; ${text}`, realm);
  for (const { name: kind, code, message } of await failures(realm)) {
    // WebCrypto's name for a failure of the platform.
    if (kind !== 'OperationError') expect(code, message).toBe('ERR_PQ_BACKEND');
    expect(message).toContain(name);
  }
  realm[name] = HOST[name];
  expect(await failures(realm)).toEqual([]);
});
