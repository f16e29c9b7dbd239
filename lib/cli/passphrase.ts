// A passphrase comes from a file or the terminal. An argument would show in the process list and the shell's history.

import { openSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { ReadStream } from 'node:tty';
import { Failure } from './failure.ts';
import { openInput, startOf } from './input.ts';
import { escapeLine } from './terminal.ts';

const MAX_BYTES = 1 << 16;

export const PASSPHRASE_FILE = { value: 'FILE', help: "the key's passphrase is the first line of this file" } as const;

/** The first line, as bytes: OpenSSL takes them in whatever encoding they are. */
export async function readPassphrase(path: string): Promise<Uint8Array> {
  const input = openInput(path);
  const text = (await startOf(input, MAX_BYTES)).toString('latin1');
  const [line] = text.replace(/^\xef\xbb\xbf/, '').split(/[\r\n]/, 1);
  if (text.length > MAX_BYTES) throw new Failure(`${input.name} is past the limit of 64 KiB for a passphrase file`);
  if (text.includes('\0')) throw new Failure(`${input.name} is binary or UTF-16. Save the passphrase as UTF-8`);
  if (line === '') throw new Failure(`the first line of ${input.name} is empty, and should be the passphrase`);
  return Buffer.from(line, 'latin1');
}

/** The terminal itself, since the standard streams may be carrying the data. */
function openTerminal() {
  const [keyboard, screen] =
    process.platform === 'win32' ? ['\\\\.\\CONIN$', '\\\\.\\CONOUT$'] : ['/dev/tty', '/dev/tty'];
  try {
    return { input: new ReadStream(openSync(keyboard, 'r+')), screen: openSync(screen, 'r+') };
  } catch {
    throw new Failure('a passphrase is needed, and there is no terminal to ask on. Use --passphrase-file');
  }
}

/** One answer to each question. */
async function ask(...questions: string[]): Promise<string[]> {
  const { input, screen } = openTerminal();
  // With no output, the line can be edited but is not shown.
  const editor = createInterface({ input, terminal: true, historySize: 0 });
  editor.on('SIGINT', () => {
    editor.close();
    writeSync(screen, '\n');
    process.kill(process.pid, 'SIGINT');
  });
  const lines = editor[Symbol.asyncIterator]();
  const answers: string[] = [];
  try {
    for (const question of questions) {
      writeSync(screen, `${escapeLine(question)}: `);
      const { value } = await lines.next();
      writeSync(screen, '\n');
      if (!value) throw new Failure('no passphrase was typed');
      answers.push(value);
    }
    return answers;
  } finally {
    editor.close();
    input.destroy();
  }
}

export const askPassphrase = async (name: string): Promise<string> => (await ask(`Passphrase for ${name}`))[0];

export async function askNewPassphrase(): Promise<string> {
  const [first, second] = await ask('Passphrase for the new key', 'The same again');
  if (first !== second) throw new Failure('the two passphrases differ');
  return first;
}
