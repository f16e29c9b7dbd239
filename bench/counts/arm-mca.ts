// What llvm-mca's models of Arm's cores make of one whole operation, as each variant of the NEON back end runs it.

import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/build/sources.js';
import { printTable, whole } from '../figures.ts';
import { disassemble, modelledCycles } from './mca.ts';
import { capture } from './measure.ts';
import { CACHE, type Program } from './programs.ts';
import { type Workload, workloads } from './workloads.ts';

export interface Variant {
  name: string;
  /** A QEMU CPU model on which the back end picks this variant. */
  cpu: string;
  sha3: boolean;
}

const OPERATION = 'ML-KEM-768 encapsulate';
const WITHOUT_SHA3 = ['cortex-a53', 'cortex-a55', 'cortex-a72', 'neoverse-n1'];
const WITH_SHA3 = ['neoverse-n2', 'neoverse-v1', 'neoverse-v2'];

/** The model gives a call 100 cycles, whatever it does, and has no figure for the others here. They are left out. */
const UNMODELLED = /^(bl|blr|br|ret|bti|hint|dc|mrs|nop)\b/;
const HAS_TARGET = /^(b|b\.\w+|cbn?z|tbn?z|adrp?)\s/;

/** The address of each instruction that a run executes. */
function addresses(program: Program, cpu: string, { input }: Workload): number[] {
  const log = join(root, CACHE, `trace-${process.pid}.log`);
  // QEMU 8.1 renamed the setting.
  const stepping = ['env', 'QEMU_SINGLESTEP=1', 'QEMU_ONE_INSN_PER_TB=1', 'qemu-aarch64', '-cpu', cpu];
  capture([...stepping, '-d', 'exec,nochain', '-D', log, program.path, 'run', String(program.backend)], input);
  const steps = readFileSync(log, 'latin1').matchAll(/\[[0-9a-f]+\/([0-9a-f]+)\//g);
  rmSync(log);
  return Array.from(steps, ([, address]) => Number.parseInt(address, 16));
}

export function reportEstimates(program: Program, variants: Variant[]): void {
  const [workload] = workloads(new RegExp(OPERATION), 1);
  const code = new Map(disassemble(program.path, '--mattr=+sha3').map((line) => [line.address, line.instruction]));
  const inRun = disassemble(program.path, '--disassemble-symbols=pq_run').map(({ address }) => address);
  const rows = variants.map(({ name, cpu, sha3 }) => {
    const all = addresses(program, cpu, workload);
    const end = all.map((address) => inRun.includes(address)).lastIndexOf(true);
    const lastCall = all.slice(all.lastIndexOf(inRun[0]), end);
    const instructions = lastCall
      .map((address) => code.get(address) as string)
      .filter((instruction) => !UNMODELLED.test(instruction))
      .map((instruction) => (HAS_TARGET.test(instruction) ? instruction.replace(/0x[0-9a-f]+$/, '.') : instruction));
    const cycles = (core: string): string =>
      whole(modelledCycles(['.arch_extension sha3', ...instructions], 'aarch64', core));
    return [name, ...WITHOUT_SHA3.map((core) => (sha3 ? '' : cycles(core))), ...WITH_SHA3.map(cycles)];
  });
  const title = `AArch64: cycles for ${OPERATION} as llvm-mca estimates them, not measured`;
  printTable(title, ['Variant', ...WITHOUT_SHA3, ...WITH_SHA3], rows);
}
