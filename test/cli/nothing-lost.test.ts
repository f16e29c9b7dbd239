import { once } from 'node:events';
import { chmodSync, closeSync, linkSync, lstatSync, openSync, statSync, symlinkSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CHUNK, sha256 } from '../age/helpers.ts';
import { data, FILES, key } from './keys.ts';
import { folder } from './run.ts';

const modeOf = (path) => statSync(path).mode & 0o777;

function descriptor(path, flags) {
  const fd = openSync(path, flags);
  onTestFinished(() => closeSync(fd));
  return fd;
}

test('a secret key has mode 0600, also in a file that the shell made for it', () => {
  const { ok, at } = folder();
  ok('keygen -o named');
  ok('keygen -t age', { stdio: ['pipe', descriptor(at('redirected'), 'w'), 'pipe'] });
  expect([modeOf(at('named')), modeOf(at('redirected'))]).toEqual([0o600, 0o600]);
});

test('a secret key replaces no file, and follows no link', () => {
  const { fails, at, read, list } = folder({ old: 'kept' });
  symlinkSync('elsewhere', at('link'));
  for (const name of ['old', 'link']) expect(fails(2, `keygen -o ${name}`)).toMatch('never replaces');
  expect([read('old').toString(), list()]).toEqual(['kept', ['link', 'old']]);
});

test('a file that does not decrypt leaves no output, and old output as it was', () => {
  const { fails, read, list } = folder({ ...FILES, old: 'kept' });
  const before = list();
  for (const name of ['old', 'new']) expect(fails(1, `decrypt -i identity -o ${name} cut.age`)).toMatch('cut short');
  expect([read('old').toString(), list()]).toEqual(['kept', before]);
});

test.each(['SIGINT', 'SIGTERM'])('%s leaves no partial plaintext, and old output as it was', async (signal) => {
  const { start, at, read, list } = folder({ ...FILES, old: 'kept' });
  const before = list();
  const child = start('decrypt -i identity -o old');
  child.stdin.write(FILES['cut.age']);
  const partial = () => at(list().find((name) => !before.includes(name)));
  await vi.waitFor(() => expect(statSync(partial()).size).toBe(2 * CHUNK), { timeout: 30_000, interval: 20 });
  expect(modeOf(partial())).toBe(0o600);
  child.kill(signal);
  expect(await once(child, 'exit')).toEqual([null, signal]);
  expect([read('old').toString(), list()]).toEqual(['kept', before]);
});

test('Ctrl-C, which also ends the pipe that feeds it, does not pass for the end of the plaintext', async () => {
  const { start, read, list } = folder({ ...FILES, old: 'kept' });
  const before = list();
  const child = start('encrypt -R recipient -o old');
  await vi.waitFor(() => expect(list()).not.toEqual(before), { timeout: 30_000, interval: 20 });
  child.kill('SIGINT');
  child.stdin.destroy();
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  expect([read('old').toString(), list()]).toEqual(['kept', before]);
});

test('a failure ends the command although its input is still open', async () => {
  const child = folder(FILES).start('decrypt -i identity');
  child.stdin.write('something else\n');
  expect(await once(child, 'exit')).toEqual([1, null]);
});

test('output that is also an input is refused, under any name', () => {
  const { fails, at, read } = folder(FILES);
  symlinkSync('key', at('soft'));
  linkSync(at('data'), at('hard'));
  const messages = [
    fails(2, 'sign -k key -o soft data'),
    fails(2, 'encrypt -R recipient -o hard data'),
    fails(2, 'pubkey -o key', { stdio: [descriptor(at('key'), 'r'), 'pipe', 'pipe'] }),
    fails(2, 'encrypt -R recipient data', { stdio: ['pipe', descriptor(at('data'), 'a'), 'pipe'] }),
  ];
  for (const message of messages) expect(message).toMatch('also an input');
  expect([read('key').toString(), sha256(read('data'))]).toEqual([key.export('pem'), sha256(data)]);
});

test('output replaces the file behind a link, and keeps its mode', () => {
  const { ok, at, read } = folder({ ...FILES, old: 'replaced' });
  chmodSync(at('old'), 0o640);
  symlinkSync('old', at('link'));
  ok('decrypt -i identity -o link data.age');
  expect([sha256(read('old')), modeOf(at('old')), lstatSync(at('link')).isSymbolicLink()]).toEqual([
    sha256(data),
    0o640,
    true,
  ]);
});
