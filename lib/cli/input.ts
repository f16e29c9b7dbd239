// The files that a command reads. Each is remembered, so that none is overwritten and no pipe is read twice.

import { type BigIntStats, fstatSync, openSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isatty } from 'node:tty';
import { free, readChunks, writeChunks } from './descriptors.ts';
import { cannot, Failure } from './failure.ts';

const STDIN = 0;

export interface Input {
  /** For messages. */
  name: string;
  fd: number;
  stats: BigIntStats;
  /** Whether `chunksOf` starts afresh each time. */
  rereadable: boolean;
}

const opened: Input[] = [];

export const isStandard = (path: string | undefined): path is undefined | '-' => path === undefined || path === '-';

/** Windows gives every pipe and console the inode 0. */
export const isSameFile = (a: BigIntStats, b: BigIntStats): boolean =>
  a.ino !== 0n && a.ino === b.ino && a.dev === b.dev;

export const inputThatIs = (stats: BigIntStats): Input | undefined =>
  opened.find((input) => isSameFile(input.stats, stats));

const isStream = (fd: number, stats: BigIntStats): boolean => stats.isFIFO() || stats.isSocket() || isatty(fd);

export const temporaryName = (): string => `.pqmagic-${crypto.randomUUID()}.tmp`;

export function openInput(path: string | undefined): Input {
  if (path === '') throw new Failure('the name of a file to read is empty');
  const name = isStandard(path) ? 'standard input' : path;
  try {
    const fd = isStandard(path) ? STDIN : openSync(path, 'r');
    const stats = fstatSync(fd, { bigint: true });
    if (stats.isDirectory()) throw new Failure(`cannot read ${name}: it is a directory`);
    // The second reader would find it empty, and might sign or encrypt nothing.
    if (opened.some((input) => input.fd === fd) || (isStream(fd, stats) && inputThatIs(stats))) {
      throw new Failure(`${name} can be read only once. Name a file for one of its uses`);
    }
    // Standard input may be a file that is already partly read.
    const input = { name, fd, stats, rereadable: stats.isFile() && fd !== STDIN };
    opened.push(input);
    return input;
  } catch (error) {
    throw cannot(`read ${name}`, error);
  }
}

/** A chunk is valid only until the next is asked for. */
export async function* chunksOf({ name, fd, stats, rereadable }: Input): AsyncGenerator<Uint8Array> {
  try {
    // Node's standard input is the quicker way to read a pipe, but takes a disk for empty.
    if (fd === STDIN && isStream(fd, stats)) {
      for await (const chunk of process.stdin) {
        yield chunk;
        free([chunk]);
      }
    } else {
      // Only a file is read ahead. A read that waits on a pipe would keep the process from ending.
      yield* readChunks(fd, stats.isFile(), rereadable ? 0 : undefined);
    }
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
  const path = join(tmpdir(), temporaryName());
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
