// Writing without loss: a file appears only when it is whole, and an input or a secret key's file is never replaced.

import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { isatty } from 'node:tty';
import { promisify } from 'node:util';
import { type Chunks, writeChunks } from './descriptors.ts';
import { cannot, codeOf, Failure } from './failure.ts';
import { inputThatIs, isSameFile, isStandard, temporaryName } from './input.ts';

const STDOUT = 1;
const PRIVATE = 0o600;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

export interface Output {
  isTerminal: boolean;
  write(chunks: Chunks): Promise<void>;
}

function outputTo(name: string, isTerminal: boolean, write: Output['write']): Output {
  return {
    isTerminal,
    write: (chunks) =>
      write(chunks).catch((error) => {
        throw cannot(`write ${name}`, error);
      }),
  };
}

const descriptor = (name: string, fd: number) => outputTo(name, isatty(fd), (chunks) => writeChunks(fd, chunks));

/** Creates `path`, which must not exist, for `fill`. It is removed again if `fill` fails or a signal comes first. */
async function create(path: string, mode: number, fill: (fd: number) => Promise<void>): Promise<void> {
  const remove = () => fs.rmSync(path, { force: true });
  const unlisten = () => {
    for (const signal of SIGNALS) process.off(signal, interrupted);
  };
  function interrupted(signal: NodeJS.Signals) {
    remove();
    unlisten();
    // A shell stops its script only if the command died of the signal.
    process.kill(process.pid, signal);
  }
  for (const signal of SIGNALS) process.on(signal, interrupted);
  try {
    const fd = fs.openSync(path, 'wx', mode);
    await fill(fd).catch((error) => {
      remove();
      throw error;
    });
  } finally {
    unlisten();
  }
}

/** The new file is no more open than the one that it replaces. */
function inherit(fd: number, { uid, gid, mode }: fs.BigIntStats): void {
  try {
    fs.fchownSync(fd, Number(uid), Number(gid));
    fs.fchmodSync(fd, Number(mode) & 0o777);
  } catch {
    // Under another owner or group, the old mode would let other people in. The file stays private.
  }
}

function replace(path: string, old: fs.BigIntStats | undefined, chunks: Chunks): Promise<void> {
  const temporary = join(dirname(path), temporaryName());
  return create(temporary, old ? PRIVATE : 0o666, async (fd) => {
    await writeChunks(fd, chunks);
    if (old) {
      inherit(fd, old);
      // Or a power cut could leave neither the old contents nor the new. It may be slow, so Ctrl-C must be heard.
      await promisify(fs.fsync)(fd);
    }
    fs.closeSync(fd);
    fs.renameSync(temporary, path);
  });
}

function checkName(path: string): void {
  if (path === '') throw new Failure('the name of the file to write is empty');
}

/** To be called once every input is open. */
export function openOutput(path: string | undefined): Output {
  const name = isStandard(path) ? 'standard output' : path;
  checkName(name);
  try {
    const stdout = fs.fstatSync(STDOUT, { bigint: true });
    const stats = isStandard(path) ? stdout : fs.statSync(path, { bigint: true, throwIfNoEntry: false });
    if (!stats) {
      if (fs.lstatSync(name, { throwIfNoEntry: false })) throw new Failure(`cannot write ${name}: it is a broken link`);
      return outputTo(name, false, (chunks) => replace(name, undefined, chunks));
    }
    const input = (stats.isFile() || stats.isBlockDevice()) && inputThatIs(stats);
    if (input) throw new Failure(`will not write ${name}: it is also an input (${input.name})`);
    if (stats === stdout || isSameFile(stats, stdout)) return descriptor(name, STDOUT);
    // A device or a pipe cannot be replaced.
    if (!stats.isFile()) return descriptor(name, fs.openSync(name, 'w'));
    fs.accessSync(name, fs.constants.W_OK);
    return outputTo(name, false, (chunks) => replace(fs.realpathSync(name), stats, chunks));
  } catch (error) {
    throw cannot(`write ${name}`, error);
  }
}

export function openSecretOutput(path: string | undefined): Output {
  if (isStandard(path)) {
    const output = openOutput(path);
    const stats = fs.fstatSync(STDOUT);
    // The shell has just made this file for the key, with the usual mode.
    if (stats.isFile() && stats.size === 0 && stats.uid === process.geteuid?.()) fs.fchmodSync(STDOUT, PRIVATE);
    return output;
  }
  checkName(path);
  const exists = new Failure(`will not write ${path}: it exists, and a secret key never replaces a file`);
  // This only spares the user a prompt. Creating the file is the real test.
  if (fs.existsSync(path)) throw exists;
  return outputTo(path, false, (chunks) =>
    create(path, PRIVATE, async (fd) => {
      await writeChunks(fd, chunks);
      fs.fsyncSync(fd);
      fs.closeSync(fd);
    }).catch((error) => {
      throw codeOf(error) === 'EEXIST' ? exists : error;
    }),
  );
}

export function refuseTerminal(output: Output, advice = ''): void {
  if (output.isTerminal) throw new Failure(`will not write binary to a terminal. Use -o FILE${advice}`);
}

export const print = (text: string): Promise<void> => openOutput(undefined).write([text]);
