// The text form of an age file: strict PEM. It holds only ciphertext, so its base64 need not take constant time.

import { base64 } from '@scure/base';
import { refuse } from '../encoding/refusal.ts';
import type { Bytes } from '../index.ts';
import { refuseOtherFile } from './header.ts';
import { Block, type Sink, utf8 } from './sink.ts';

const BEGIN = '-----BEGIN AGE ENCRYPTED FILE-----';
const END = '-----END AGE ENCRYPTED FILE-----';
const COLUMNS = 64;
const BYTES_PER_LINE = 48;
const LINES_PER_PIECE = 1024;

/** Roughly how many microseconds a byte takes to put in armor or take out. */
export const ARMOR_COST = 0.025;

export function armor(next: Sink<Bytes>): Sink<Bytes> {
  const block = new Block(BYTES_PER_LINE * LINES_PER_PIECE);
  let lines = [BEGIN];
  function flush(...closing: string[]) {
    const digits = base64.encode(block.take());
    for (let at = 0; at < digits.length; at += COLUMNS) lines.push(digits.slice(at, at + COLUMNS));
    next.write(utf8([...lines, ...closing, ''].join('\n')));
    lines = [];
  }
  return {
    write(piece) {
      for (let rest = block.fill(piece); block.full; rest = block.fill(rest)) flush();
    },
    end() {
      flush(END);
      next.end();
    },
  };
}

const refuseArmor = (fault: string): never => refuse(`has malformed armor: ${fault}`);

function decodeLines(digits: string): Uint8Array {
  try {
    return base64.decode(digits);
  } catch {
    return refuseArmor('what lies between its BEGIN and END lines is not canonical, padded base64');
  }
}

class ArmorReader implements Sink {
  readonly #next: Sink;
  readonly #decoder = new TextDecoder();
  /** 'last' follows a short or padded line, when only the END line may come. */
  #place: 'before' | 'body' | 'last' | 'after' = 'before';
  /** An unfinished line. */
  #rest = '';

  constructor(next: Sink) {
    this.#next = next;
  }

  write(piece: Uint8Array): void {
    const lines = (this.#rest + this.#decoder.decode(piece, { stream: true })).split('\n');
    this.#rest = lines.pop() as string;
    const digits = lines.map((line) => this.#digitsOf(line.endsWith('\r') ? line.slice(0, -1) : line));
    // Only white space around the armor makes a line longer, and it is not kept.
    if (this.#place === 'before') this.#rest = this.#rest.trimStart();
    if (this.#rest.length > COLUMNS + 1) {
      this.#digitsOf(this.#rest);
      this.#rest = '';
    }
    this.#next.write(decodeLines(digits.join('')));
  }

  end(): void {
    const line = this.#rest + this.#decoder.decode();
    const inside = this.#place === 'body' || this.#place === 'last';
    if (!inside || line.startsWith(END)) this.#digitsOf(line);
    if (this.#place === 'before') refuseOtherFile();
    if (this.#place !== 'after') refuse('is cut short: its armor has no END line');
    this.#next.end();
  }

  /** The base64 in a line, if any. */
  #digitsOf(line: string): string {
    if (this.#place === 'before') {
      if (line.includes('\0')) refuse('is not an age file, or is armor saved as UTF-16. Save armor as UTF-8');
      if (line.trimStart() === BEGIN) this.#place = 'body';
      else if (line.includes(BEGIN))
        refuseArmor('its BEGIN line must end at once, in LF or CRLF, and have no text before it');
      else if (line.trim()) refuseOtherFile();
      return '';
    }
    if (this.#place === 'after' || line.startsWith(END)) {
      if (line.slice(this.#place === 'after' ? 0 : END.length).trim()) refuseArmor('there is text after its END line');
      this.#place = 'after';
      return '';
    }
    if (this.#place === 'last' || line.length === 0 || line.length > COLUMNS) {
      refuseArmor(`every line but the last must be ${COLUMNS} characters long, and the END line must follow`);
    }
    if (line.length < COLUMNS || line.endsWith('=')) this.#place = 'last';
    return line;
  }
}

/** The "a" of the version line. */
const BINARY_START = 0x61;

export const isArmored = (start: Uint8Array): boolean => start[0] !== BINARY_START;

/** Takes an age file in either form, and writes the binary one. */
export function unarmor(next: Sink): Sink & { mayBeArmored(): boolean } {
  let target: Sink | undefined;
  return {
    write(piece) {
      if (piece.length === 0) return;
      target ??= isArmored(piece) ? new ArmorReader(next) : next;
      target.write(piece);
    },
    end: () => (target ?? next).end(),
    mayBeArmored: () => target !== next,
  };
}
