// The files that a command reads. Each is remembered, so that none is overwritten and no pipe is read twice.

import { type BigIntStats, closeSync, fstatSync, openSync, unlinkSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { isatty } from 'node:tty';
import { attempt } from '../checks/errors.ts';
import { free, readChunks, writeChunks } from './descriptors.ts';
import { cannot, codeOf, Failure } from './failure.ts';
import { isMangled } from './flags.ts';
import { isStandard, nameForMessages, statsOf, temporaryName, windowsDevice } from './paths.ts';
import { hungUpUnasked } from './signals.ts';

const STDIN = 0;

export interface Input {
  /** For messages. */
  name: string;
  fd: number;
  stats: BigIntStats;
  /** Whether `chunksOf` starts afresh each time. */
  rereadable: boolean;
  /** Whether it was a terminal when it was opened. */
  typed?: boolean;
  /** Whether the command would find out by itself that it was cut short. */
  authenticated?: boolean;
}

/** The name of each file that is read, by its device and inode. */
const opened = new Map<string, string>();
let standardInputTaken = false;

const idOf = ({ dev, ino }: BigIntStats) => `${dev}:${ino}`;
/** Windows gives every pipe and console the inode 0. */
const remember = (name: string, stats: BigIntStats) => stats.ino !== 0n && opened.set(idOf(stats), name);

/** The name of the input that a file is, if it is one. */
export const inputThatIs = (stats: BigIntStats): string | undefined => opened.get(idOf(stats));

const isStream = (fd: number, stats: BigIntStats): boolean => stats.isFIFO() || stats.isSocket() || isatty(fd);

/** Keeps a file that was named from being replaced, even if it turns out not to be needed. */
export function protect(path: string): void {
  const stats = statsOf(path);
  if (stats?.isFile()) remember(path, stats);
}

/** `option` is the one that named the file, if any did. */
export function openInput(
  path: string | undefined,
  option?: string,
  name = isStandard(path) ? 'standard input' : nameForMessages(path, option),
): Input {
  const input = openUnprotected(path, name);
  remember(input.name, input.stats);
  return input;
}

/** The same for a file that is protected already, or that the command is meant to replace. */
export function openUnprotected(path: string | undefined, name: string): Input {
  if (isMangled(path ?? '')) throw new Failure(`the name of ${name} is not valid UTF-8`);
  if (path === '') throw new Failure('the name of a file to read is empty');
  try {
    const fd = isStandard(path) ? STDIN : openSync(windowsDevice(path) ?? path, 'r');
    const stats = fstatSync(fd, { bigint: true });
    if (stats.isDirectory()) throw new Failure(`cannot read ${name}: it is a directory`);
    // The second reader would find it empty, and might sign or encrypt nothing.
    if ((fd === STDIN && standardInputTaken) || (isStream(fd, stats) && inputThatIs(stats))) {
      throw new Failure(`${name} can be read only once. Name a file for one of its uses`);
    }
    standardInputTaken ||= fd === STDIN;
    // Standard input may be a file that is already partly read.
    return { name, fd, stats, rereadable: stats.isFile() && fd !== STDIN, typed: isatty(fd) };
  } catch (error) {
    throw cannot(`read ${name}`, error);
  }
}

/** Only a named file is closed. A read of one that is still on its way has its own position, and disturbs nothing. */
export function closeInput({ fd, rereadable }: Input): void {
  if (rereadable) closeSync(fd);
}

/** Node's standard input is the quicker way to read a pipe, but gives an empty stream for what it cannot read. */
async function* readStandardInput(name: string): AsyncGenerator<Uint8Array> {
  const isRead = process.stdin instanceof Socket || process.versions.bun || process.versions.deno;
  if (!isRead) throw new Failure(`cannot read ${name}: it is a socket that carries packets, not a stream`);
  for await (const chunk of process.stdin) {
    yield chunk;
    free([chunk]);
  }
}

/** Linux's major numbers for consoles, /dev/tty and pseudo-terminals, as /proc/devices lists them. */
const TERMINAL_MAJORS = process.platform === 'linux' ? [4n, 5n, 136n] : [];

/**
 * It reads like Ctrl-D, and its hang-up may come later or never. Linux's usual terminals are known by their device
 * numbers. Any other is known by having been a terminal at the start, or by a write, where the descriptor allows one.
 */
function isClosedTerminal({ fd, stats, typed }: Input): boolean {
  if (!stats.isCharacterDevice() || isatty(fd)) return false;
  if (typed || TERMINAL_MAJORS.includes((stats.rdev >> 8n) & 0xfffn)) return true;
  return attempt(() => writeSync(fd, ''), codeOf) === 'EIO';
}

/** An end of input is one only if all that came before it belongs together, and nothing is missing. */
async function checkEnd(input: Input): Promise<void> {
  const { name, fd, stats, authenticated } = input;
  if (stats.isFile()) {
    const { size, mtimeNs } = fstatSync(fd, { bigint: true });
    if (size !== stats.size || mtimeNs !== stats.mtimeNs) throw new Failure(`${name} changed while it was being read`);
  } else if (isClosedTerminal(input)) {
    throw new Failure(`${name} was cut short, since its terminal was closed`);
  } else if (!authenticated && (await hungUpUnasked())) {
    throw new Failure(`${name} ended after a hang-up, and may be cut short. Run the whole pipeline under nohup`);
  }
}

/** A chunk is valid only until the next is asked for. */
export async function* chunksOf(input: Input): AsyncGenerator<Uint8Array> {
  const { name, fd, stats, rereadable } = input;
  try {
    if (fd === STDIN && isStream(fd, stats)) yield* readStandardInput(name);
    // Only a file is read ahead. A read that waits on a pipe would keep the process from ending.
    else yield* readChunks(fd, stats.isFile() ? Number(stats.size) : undefined, rereadable ? 0 : undefined);
    await checkEnd(input);
  } catch (error) {
    throw cannot(`read ${name}`, error);
  }
}

/** The whole of an input, or its start if that is longer than `limit`. */
export async function startOf(input: Input, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of chunksOf(input)) {
    chunks.push(Buffer.from(chunk));
    length += chunk.length;
    if (length > limit) break;
  }
  return Buffer.concat(chunks);
}

/** A copy that can be read again. It has no name, so it goes with the process however that ends. */
export async function spool(name: string, chunks: AsyncIterable<Uint8Array>): Promise<Input> {
  const path = `${tmpdir()}/${temporaryName()}`;
  try {
    const fd = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    async function* copies() {
      for await (const chunk of chunks) yield Buffer.from(chunk);
    }
    await writeChunks(fd, copies());
    return { name, fd, stats: fstatSync(fd, { bigint: true }), rereadable: true };
  } catch (error) {
    throw cannot(`keep a copy of ${name} in ${tmpdir()}`, error);
  }
}
