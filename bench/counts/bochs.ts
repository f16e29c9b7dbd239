// Exact counts of instructions, and of those that touch memory or branch, from single-stepping under Bochs.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/build/sources.js';
import { emulated } from '../../scripts/check/avx512-runner.ts';
import { type Counter, capture } from './measure.ts';
import { CACHE } from './programs.ts';

const folder = join(root, CACHE, 'bochs');

/** The emulator is deterministic and steps a million instructions a second, so runs are kept by program and input. */
function profile([program, ...args]: string[], input: Buffer): { output: Buffer; text: string } {
  const hash = createHash('sha256').update(readFileSync(program)).update(args.join(' ')).update(input);
  const path = join(folder, hash.digest('hex').slice(0, 20));
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true });
    const command = [...emulated('Tiger Lake', '--profile', `${path}.partial`), program, ...args];
    writeFileSync(`${path}.output`, capture(command, input));
    renameSync(`${path}.partial`, path);
  }
  return { output: readFileSync(`${path}.output`), text: readFileSync(path, 'utf8') };
}

/** Counts everything but the functions named in `ignored`. */
export function bochs(...ignored: string[]): Counter {
  return (command, input) => {
    const { output, text } = profile(command, input);
    const totals = { instructions: 0, memory: 0, branches: 0 };
    const functions: Record<string, number> = {};
    for (const [, name, instructions, memory, branches] of text.matchAll(/^function (\S+) (\d+) \d+ (\d+) (\d+)$/gm)) {
      if (ignored.includes(name.split('.')[0])) continue; // GCC's clones take a suffix
      functions[name] = Number(instructions);
      totals.instructions += Number(instructions);
      totals.memory += Number(memory);
      totals.branches += Number(branches);
    }
    if (totals.instructions === 0) throw new Error(`the runner's profile of ${command[0]} names no function`);
    return { output, totals, functions };
  };
}
