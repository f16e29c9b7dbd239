// What a command declares, and its arguments and help made from that.

import { parseArgs } from 'node:util';
import { codeOf, Failure } from './failure.ts';

export interface Option {
  short?: string;
  /** What help calls its value. Absent for a switch. */
  value?: string;
  multiple?: true;
  required?: true;
  help: string;
}

type Value<O> = O extends { multiple: true }
  ? string[]
  : O extends { required: true }
    ? string
    : (O extends { value: string } ? string : boolean) | undefined;

export interface Command<Options = Record<string, Option>> {
  name: string;
  summary: string;
  /** What follows its name in the usage line. */
  usage: string;
  options: Options;
  /** Whether a file may be named after the options. */
  takesFile: boolean;
  notes?: string;
  example: string;
  run(options: { [Name in keyof Options]: Value<Options[Name]> }, file: string | undefined): Promise<void>;
}

/** Gives `run` the types of the options. */
export const command = <const Options extends Record<string, Option>>(declared: Command<Options>) =>
  declared as unknown as Command;

export const OUTPUT = { short: 'o', value: 'FILE', help: 'write here, not to standard output' } as const;
const HELP: Option = { short: 'h', help: 'show this' };

export function aligned(rows: readonly (readonly [string, string])[], indent = ''): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `${indent}${left.padEnd(width)}  ${right}\n`).join('');
}

export function helpOf({ name, summary, usage, options, notes, example }: Command): string {
  const rows = Object.entries({ ...options, help: HELP }).map(
    ([long, { short, value, help }]) => [`${short ? `-${short},` : '   '} --${long} ${value ?? ''}`, help] as const,
  );
  const sections = [`${`Usage: pqmagic ${name} ${usage}`.trim()}\n`, `${summary}.\n`, aligned(rows, '  ')];
  if (notes) sections.push(`${notes}\n`);
  return [...sections, `Example:\n  ${example}\n`].join('\n');
}

/** Undefined where help is asked for. */
export function parseCommand({ name, options, takesFile }: Command, args: string[]) {
  const misuse = (fault: string) => new Failure(`${fault}. Try pqmagic ${name} --help`);
  const declared = Object.entries({ ...options, help: HELP });
  const config = declared.map(([long, { short, value }]) => [
    long,
    { type: value ? 'string' : 'boolean', multiple: true, ...(short && { short }) },
  ]);
  let parsed: { values: Record<string, unknown>; positionals: string[] };
  try {
    parsed = parseArgs({ args, options: Object.fromEntries(config), allowPositionals: true });
  } catch (error) {
    if (!codeOf(error)?.startsWith('ERR_PARSE_ARGS')) throw error;
    throw misuse((error as Error).message.split(/\.\s/, 1)[0].replace(/^./, (first) => first.toLowerCase()));
  }
  const { values, positionals } = parsed;
  if (values.help) return undefined;
  // What is left over is not repeated: it may be a passphrase.
  if (positionals.length > Number(takesFile)) {
    throw misuse(takesFile ? `${name} takes one file, got ${positionals.length}` : `${name} takes only options`);
  }
  for (const [long, { short, multiple, required }] of declared) {
    const given = (values[long] ?? []) as unknown[];
    const flag = short ? `-${short}` : `--${long}`;
    if (required && given.length === 0) throw misuse(`${name} needs ${flag}`);
    if (!multiple && given.length > 1) throw misuse(`${flag} may be given only once`);
    values[long] = multiple ? given : given[0];
  }
  return { options: values as Parameters<Command['run']>[0], file: positionals.at(0) };
}
