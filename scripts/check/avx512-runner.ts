// Commands that run a static x86-64 program on a CPU other than this one.
import { basename, join } from 'node:path';
import { root } from '../build/sources.js';

/** Each CPU's name in the Bochs runner and in Intel SDE. */
const CPUS = {
  'Tiger Lake': ['tigerlake', '-tgl'],
  'Cannon Lake': ['corei3_cnl', '-cnl'],
  'Skylake-X': ['corei7_skylake_x', '-skx'],
} as const;

export type Cpu = keyof typeof CPUS;

/**
 * What to put before a program so that test/avx512-emulator runs it, or the runner in PQMAGIC_AVX512_RUNNER. `options`
 * are those that only the Bochs runner has, such as --xcr0 and --profile.
 */
export function emulated(cpu: Cpu, ...options: string[]): string[] {
  const runner = process.env.PQMAGIC_AVX512_RUNNER || join(root, 'test/avx512-emulator/run');
  const [bochs, sde] = CPUS[cpu];
  if (!/^sde(64)?$/.test(basename(runner))) {
    return [runner, '--cpu', bochs, '--timeout', '900', '--stdin', '-', ...options];
  }
  if (options.length > 0) throw new Error(`Intel SDE has no ${options[0]}, so this needs the Bochs runner.`);
  return [runner, sde, '--'];
}
