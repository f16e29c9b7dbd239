// Counting what one call costs, under any emulator.
import { spawnSync } from 'node:child_process';
import type { Program } from './programs.ts';
import type { Workload } from './workloads.ts';

export interface Counts {
  /** `instructions`, and whatever else the emulator counts. */
  totals: Record<string, number>;
  /** Instructions by function. */
  functions: Record<string, number>;
}

/** Runs a static program to its end. */
export type Counter = (command: string[], input: Buffer) => Counts & { output: Buffer };

/** Gives what a command prints, and throws if it fails. */
export function capture([program, ...args]: string[], input?: Buffer): Buffer {
  const { error, status, signal, stdout } = spawnSync(program, args, {
    input,
    maxBuffer: Infinity,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  if (status === 0) return stdout;
  if (status === null && signal === null) throw new Error(`cannot run ${program}: ${error?.message}`);
  throw new Error(`${[program, ...args].join(' ')} ended with ${signal ?? `status ${status}`}`);
}

/**
 * The mean count for one call. A dry run, which starts, reads and prints but makes no call, is subtracted.
 * Throws unless every output is right.
 */
export function measure(counter: Counter, program: Program, workload: Workload): Counts {
  const count = (mode: string) => counter([program.path, mode, String(program.backend)], workload.input);
  const real = count('run');
  if (!real.output.equals(workload.expected)) throw new Error(`${program.path} gets ${workload.name} wrong`);
  const dry = count('dry');
  const perCall = (part: keyof Counts): Record<string, number> =>
    Object.fromEntries(
      Object.entries(real[part]).map(([name, value]) => [name, (value - (dry[part][name] ?? 0)) / workload.calls]),
    );
  return { totals: perCall('totals'), functions: perCall('functions') };
}
