// What needs Linux: a terminal, a full disk, and the files under /dev.

import { once } from 'node:events';
import { chmodSync, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { encrypt } from '../../lib/age.ts';
import { decryptSecretKey, encryptSecretKey } from '../../lib/index.ts';
import { sha256 } from '../helpers/age.ts';
import { data, FILES, key, recipient } from './keys.ts';
import { folder } from './run.ts';
import { inShell, onTerminal, openTerminal, scriptOf } from './shell.ts';

test.each([
  'pqmagic sign -k key data',
  'pqmagic encrypt -R recipient data',
  'pqmagic decrypt -i identity data.age',
  'pqmagic reencrypt -i identity -R recipient data.age',
  'pqmagic keygen --format der',
  'pqmagic pubkey --format der key',
])('%s writes no binary to a terminal', async (line) => {
  const { status, screen } = await onTerminal(folder(FILES).cwd, line);
  expect([status, screen]).toEqual([2, expect.stringMatching(/^pqmagic: will not write binary[ -~]+\r\n$/)]);
});

test('armor that is re-encrypted may go to a terminal', async () => {
  const { cwd, ok } = folder({ ...FILES, note: encrypt(Buffer.from('note\n'), [recipient], { armor: true }) });
  const { status, screen } = await onTerminal(cwd, 'pqmagic reencrypt -i identity -R recipient note');
  expect([status, `${ok('decrypt -i identity', { input: screen })}`]).toEqual([0, 'note\n']);
});

test('decrypted text is escaped on a terminal', async () => {
  const note = encrypt(Buffer.from('é\t\x1b]0;title\x07\u202e\r\n'), [recipient]);
  expect(await onTerminal(folder({ ...FILES, note }).cwd, 'pqmagic decrypt -i identity note')).toEqual({
    status: 0,
    screen: 'é\t\\u001b]0;title\\u0007\\u202e\r\n',
  });
});

test('a passphrase is typed twice and never shown, and is asked for while a pipe carries the message', async () => {
  const { cwd, read } = folder({ data });
  const made = await onTerminal(
    cwd,
    'pqmagic keygen -p -o key',
    ['new key: ', 'sésamx\x7fe\r'],
    ['again: ', 'sésame\r'],
  );
  expect(made).toEqual({ status: 0, screen: 'Passphrase for the new key: \r\nThe same again: \r\n' });
  const signed = await onTerminal(cwd, 'cat data | pqmagic sign -k key > sig 2> log', ['for key: ', 'sésame\r']);
  expect(signed).toEqual({ status: 0, screen: 'Passphrase for key: \r\n' });
  expect(`${read('log')}`).toBe('');
  expect((await decryptSecretKey({ pem: read('key') }, 'sésame')).publicKey.verify(read('sig'), data)).toBe(true);
});

test.each([
  ['two passphrases that differ', 'two\r', 2],
  ['Ctrl-D', '\x04', 2],
  ['Ctrl-C', '\x03', 130],
])('%s at the prompt: no key is made', async (_, typed, expected) => {
  const { cwd, list } = folder();
  const { status } = await onTerminal(cwd, 'pqmagic keygen -p -o key', ['new key: ', 'one\r'], ['again: ', typed]);
  expect([status, list()]).toEqual([expected, []]);
});

test('long work shows progress on a terminal, and clears it', async () => {
  // The first `cat` ends only once the command is reading, since a pipe holds less.
  const line = '(cat data; sleep 0.7; cat data) | pqmagic encrypt -R recipient -o out';
  const { status, screen } = await onTerminal(folder(FILES).cwd, line);
  expect([status, screen.replaceAll('\r\x1b[K', '|')]).toEqual([0, expect.stringMatching(/^(\|Encrypting 0 MB)+\|$/)]);
});

test.each([
  ['ulimit -f 100; pqmagic decrypt -i identity -o old data.age', 'cannot write old: file too large'],
  ['ulimit -f 0; pqmagic keygen -o new', 'cannot write new: file too large'],
  ['pqmagic sign -k key data > /dev/full', 'cannot write standard output: no space left on device'],
  ['pqmagic encrypt -R recipient -o nowhere/new data', 'cannot write nowhere/new: no such file or directory'],
  ['set -o pipefail; pqmagic encrypt -R recipient /dev/zero | true', 'cannot write standard output: broken pipe'],
  ['cat key | pqmagic sign -k /dev/stdin -o new', '/dev/stdin can be read only once'],
  ['pqmagic encrypt -R recipient -o new < .', 'cannot read standard input: it is a directory'],
  ['pqmagic sign -k /dev/zero -o new data', 'past the limit of 4 MiB'],
])('%s fails and changes nothing', (line, cause) => {
  const { cwd, list, read } = folder({ ...FILES, old: 'kept' });
  const before = list();
  expect(inShell(cwd, line)).toEqual({ status: 2, stderr: expect.stringContaining(cause) });
  expect([read('old').toString(), list()]).toEqual(['kept', before]);
});

test('a last write that only partly fits is a failure', () => {
  expect(inShell(folder(FILES).cwd, 'ulimit -f 1; pqmagic sign -k key data > sig').status).toBe(2);
});

test('named pipes serve as files, and /dev/stdout is added to, not replaced', () => {
  const { cwd, read } = folder({ ...FILES, log: 'kept\n' });
  const line = `set -e; mkfifo pipe; timeout 50 cat pipe > out &
    pqmagic decrypt -i <(cat identity) -o pipe <(cat data.age); wait; test -p pipe
    pqmagic pubkey -o /dev/stdout key >> log`;
  expect(inShell(cwd, line)).toEqual({ status: 0, stderr: '' });
  expect([sha256(read('out')), read('log').toString()]).toEqual([sha256(data), `kept\n${key.publicKey.export('pem')}`]);
});

test.each([
  ['Ctrl-Z', 'pqmagic verify -k locked -s forged data'],
  ['Ctrl-Z in a pipeline', '(cat data; sleep 1) | pqmagic verify -k locked -s forged'],
])('after %s and fg, the prompt still hides the passphrase and a forgery still fails', async (_, line) => {
  const { cwd } = folder({ data, locked: await encryptSecretKey(key, 'sesame'), forged: Buffer.alloc(2420) });
  const { screen } = await onTerminal(
    cwd,
    'HISTFILE=/dev/null PS1=ready bash --norc -i',
    ['ready', `${scriptOf(line)}\r`],
    ['Passphrase for locked: ', 'forgotten\x1a'],
    ['Stopped', 'fg; echo "status" $?; exit\r'],
    [/Stopped.*Passphrase for locked: /s, 'sesame\r'],
  );
  expect(screen).toMatch('status 1');
  expect(screen).not.toMatch('sesame');
});

test('a passphrase that is typed in another encoding than UTF-8 is refused', async () => {
  const { cwd, list } = folder();
  const { status, screen } = await onTerminal(cwd, 'pqmagic keygen -p -o key', [
    'key: ',
    Buffer.from('café!\r', 'latin1'),
  ]);
  expect([status, screen, list()]).toEqual([2, expect.stringContaining('not valid UTF-8'), []]);
});

test('on a terminal, a hang-up ends it and leaves no plaintext', async () => {
  const { cwd, list } = folder(FILES);
  const before = list();
  const line = `pqmagic decrypt -i identity -o new < <(cat cut.age; sleep 5) & p=$!
    until ls -A | grep -q '^[.]'; do sleep 0.05; done; kill -HUP $p; wait $p`;
  expect([(await onTerminal(cwd, line)).status, list()]).toEqual([129, before]);
});

// Where the command takes itself to be on another system, it has no device numbers to go by.
test.each([
  ['before', 'O_RDONLY', 'linux'],
  ['after', 'O_RDWR', 'linux'],
  ['before', 'O_RDWR', 'freebsd'],
  ['after', 'O_RDONLY', 'freebsd'],
])('a terminal closed %s the start does not pass for an end of input (%s, %s)', async (when, access, system) => {
  const flags = ['--import', `data:text/javascript,Object.defineProperty(process,'platform',{value:'${system}'})`];
  const { start, list, read } = folder({ ...FILES, old: 'kept' });
  const [before, terminal] = [list(), await openTerminal(access)];
  if (when === 'before') await terminal.close();
  const child = start('encrypt -R recipient -o old', { flags, stdio: [terminal.fd, 'ignore', 'pipe'] });
  const ended = Promise.all([once(child, 'exit'), text(child.stderr)]);
  if (when === 'after') await vi.waitFor(() => expect(list()).not.toEqual(before), { timeout: 30_000 });
  await terminal.close();
  expect(await ended).toEqual([[2, null], expect.stringMatching(/^pqmagic: .*standard input.*\n$/)]);
  expect([`${read('old')}`, list()]).toEqual(['kept', before]);
});

test('work that outlasts the terminal that it was started on succeeds', async () => {
  const { start, read } = folder(FILES);
  const [terminal, file] = [await openTerminal(), read('data.age')];
  const child = start('decrypt -i identity -o new', { stdio: ['pipe', terminal.fd, terminal.fd] });
  const ended = once(child, 'exit');
  let sent = 0;
  const trickle = setInterval(() => child.stdin.write(file.subarray(sent, ++sent)), 20);
  await terminal.shows('Decrypting').finally(() => clearInterval(trickle));
  await terminal.close();
  child.stdin.end(file.subarray(sent));
  expect([await ended, sha256(read('new'))]).toEqual([[0, null], sha256(data)]);
});

test.each([
  'nohup pqmagic encrypt -R recipient -o new < <(slowly) & p=$!',
  `nohup sh -c '(cat data; sleep 1) | "$@" & echo $! > pid; wait $!' sh pqmagic encrypt -R recipient -o new & until [ -s pid ]; do sleep 0.05; done; p=$(<pid)`,
])('under nohup, a pipe is still trusted after a hang-up: %s', (start) => {
  const line = `slowly() { cat data; sleep 1; }; ${start}
    until ls -A | grep -q '^[.]'; do sleep 0.05; done; kill -HUP $p; wait $! && pqmagic decrypt -i identity new | cmp - data`;
  expect(inShell(folder(FILES).cwd, line)).toEqual({ status: 0, stderr: '' });
});

test('a failure to create the output does not wait for a named pipe', () => {
  const line = 'mkfifo idle; exec 3<> idle; timeout 20 pqmagic encrypt -R recipient -o /proc/new idle';
  expect(inShell(folder(FILES).cwd, line).status).toBe(2);
});

test('two names that are not UTF-8 do not become one', () => {
  const { cwd, list } = folder({ data, recipient });
  expect(inShell(cwd, String.raw`pqmagic encrypt -R recipient -o $'\xe9' data`).status).toBe(2);
  expect(list()).toEqual(['data', 'recipient']);
});

test('output goes into a folder whose name is not UTF-8', () => {
  const line = String.raw`mkdir $'\xe9' && ln -s $'\xe9' link && for _ in new old; do pqmagic decrypt -i identity -o link/out data.age || exit; done
    cmp data link/out; s=$?; rm -r $'\xe9'; exit $s`;
  expect(inShell(folder(FILES).cwd, line)).toEqual({ status: 0, stderr: '' });
});

test('/dev/stderr and /dev/fd/3 are added to, not replaced', () => {
  const { cwd, read } = folder({ ...FILES, log: 'kept\n' });
  const line = 'pqmagic pubkey -o /dev/stderr key 2>> log && pqmagic pubkey -o /dev/fd/3 key 3>> log';
  expect([inShell(cwd, line).status, read('log').toString()]).toEqual([0, `kept\n${FILES.pub}${FILES.pub}`]);
});

test('a socket that carries packets is not taken for an empty input', () => {
  const feed = `import socket, subprocess, sys
ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
ours.send(b'precious'); ours.close()
sys.exit(subprocess.run(sys.argv[1:], stdin=theirs).returncode)`;
  const { status, stderr } = inShell(
    folder({ recipient, feed }).cwd,
    'python3 feed pqmagic encrypt -R recipient -o new',
  );
  expect([status, stderr]).toEqual([2, expect.stringContaining('carries packets')]);
});

test.each([
  ['', ''],
  [' in a folder that is read-only', 'mount --bind box box && mount -o remount,ro,bind box && '],
])('a file that is mounted by itself%s is written in place', (_, readOnly) => {
  const { cwd, read } = folder({ ...FILES, host: Buffer.alloc(500_000) });
  const inside = `${readOnly}mount --bind host box/out && pqmagic decrypt -i identity -o box/out data.age`;
  expect(inShell(cwd, `mkdir box; touch box/out; unshare -rm sh -c "${inside}"`)).toEqual({ status: 0, stderr: '' });
  expect(sha256(read('host'))).toBe(sha256(data));
});

test('a mounted file whose disk fills up is put back as it was', () => {
  const { cwd } = folder(FILES);
  const inside = `mount -t tmpfs -o size=16k none small && echo kept > small/host && mount --bind small/host out &&
    { pqmagic decrypt -i identity -o out data.age; cat out >&2; }`;
  const { stderr } = inShell(cwd, `mkdir small; touch out; unshare -rm sh -c "${inside}"`);
  expect(stderr).toBe('pqmagic: cannot write out: no space left on device\nkept\n');
});

test.each([
  ["the file's own ACL", 'setfacl -m u:1234:r old'],
  ["its folder's default ACL", 'chmod 640 old; setfacl -d -m u:1234:r .'],
])('%s gives a replaced file no new reader', (_, setUp) => {
  const { cwd, at, read } = folder({ ...FILES, old: 'replaced' });
  chmodSync(at('old'), 0o600);
  const line = `set -e; ${setUp}; before=$(getfacl old); pqmagic decrypt -i identity -o old data.age; [ "$before" = "$(getfacl old)" ]`;
  expect([inShell(cwd, line), sha256(read('old'))]).toEqual([{ status: 0, stderr: '' }, sha256(data)]);
});

test('a file with no ACL is replaced by renaming, which a crash cannot cut short', () => {
  const { ok, at } = folder({ ...FILES, old: 'replaced' });
  const { ino } = statSync(at('old'));
  ok('decrypt -i identity -o old data.age');
  expect(statSync(at('old')).ino).not.toBe(ino);
});

test('endless blank lines are refused', () => {
  expect(inShell(folder(FILES).cwd, 'yes "" | pqmagic decrypt -i identity').status).toBe(1);
});

test('with many files, a passphrase is asked for once', async () => {
  const { cwd, read } = folder({ a: 'a', b: 'b' });
  const made = await onTerminal(
    cwd,
    'pqmagic encrypt -p --each a b && rm a b',
    ['the files: ', 'x\r'],
    ['again: ', 'x\r'],
  );
  expect(made.status).toBe(0);
  const opened = await onTerminal(cwd, 'pqmagic decrypt --each a.age b.age 2> log', ['the files: ', 'x\r']);
  expect([opened, `${read('a')}${read('b')}${read('log')}`]).toEqual([
    { status: 0, screen: 'Passphrase for the files: \r\n' },
    'ab',
  ]);
});

test('Ctrl-D at the prompt for many files fails each by name', async () => {
  const locked = encrypt(Buffer.from('a'), [{ passphrase: 'x', workFactor: 2 }]);
  const { cwd, read } = folder({ 'a.age': locked, 'b.age': locked });
  const { status } = await onTerminal(cwd, 'pqmagic decrypt --each a.age b.age 2> log', ['the files: ', '\x04']);
  expect([status, `${read('log')}`]).toEqual([
    2,
    'pqmagic: a.age: no passphrase was typed\npqmagic: b.age: no passphrase was typed\n',
  ]);
});

test("one file's failure does not land on the prompt for another", async () => {
  const slowly = `const fs = require('node:fs'), { writev } = fs;
    fs.writev = (fd, ...rest) => setTimeout(writev, fd === 2 ? 600 : 0, fd, ...rest);
    require('node:module').syncBuiltinESMExports();`;
  const locked = encrypt(Buffer.from('b'), [{ passphrase: 'x', workFactor: 2 }]);
  const { cwd } = folder({ 'b.age': locked, 'slowly.cjs': slowly });
  const line = 'NODE_OPTIONS="-r ./slowly.cjs" pqmagic decrypt --each absent.age b.age';
  const { status, screen } = await onTerminal(cwd, line, ['the files: ', 'x\r']);
  expect([status, screen]).toEqual([2, expect.stringMatching(/^pqmagic: .*absent.*\r\n.*the files: \r\n/s)]);
  // The prompt clears the progress that the slow line has let show.
  expect(screen).toMatch(/ 50%\r.\[KPassphrase/);
});

test('a signal that comes as the prompt ends is heard', async () => {
  const preload = `const { prototype } = require('node:readline').Interface, { close } = prototype;
    prototype.close = function () { process.kill(process.pid, 'SIGTERM'); close.call(this) };`;
  const { cwd, list } = folder({ data, locked: await encryptSecretKey(key, 'sesame'), 'preload.cjs': preload });
  const before = list();
  const line = 'NODE_OPTIONS="-r ./preload.cjs" pqmagic sign -k locked -o new data';
  expect([(await onTerminal(cwd, line, ['for locked: ', 'sesame\r'])).status, list()]).toEqual([143, before]);
});

test('armor that is pasted is read to its end before the passphrase is asked for', async () => {
  const armor = Buffer.from(encrypt(Buffer.alloc(600, 'x'), [{ passphrase: 'y', workFactor: 2 }], { armor: true }));
  const { cwd, read } = folder();
  const { status } = await onTerminal(cwd, 'pqmagic decrypt -o out', ['', `${armor}\x04`], ['standard input: ', 'y\r']);
  expect([status, `${read('out')}`]).toEqual([0, 'x'.repeat(600)]);
});
