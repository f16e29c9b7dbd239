import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';
import { root } from '../build/sources.js';

/** Runs commands in the package's root, one on each core, and gives the output of those that failed. */
export async function runAll(commands: string[][]): Promise<string[]> {
  const failures: string[] = [];
  const queue = commands.values();
  const drain = async () => {
    for (const [program, ...args] of queue) {
      await promisify(execFile)(program, args, { cwd: root, maxBuffer: 1 << 26 }).catch((error) =>
        failures.push(`${error.message}${error.stdout}`),
      );
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, drain));
  return failures;
}
