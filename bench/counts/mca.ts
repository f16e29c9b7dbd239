// LLVM's disassembler, and its models of CPUs.
import { llvmProgram } from '../../scripts/check/needs.ts';
import { capture } from './measure.ts';

export interface Line {
  address: number;
  instruction: string;
}

export function disassemble(program: string, option: string): Line[] {
  const listing = String(
    capture([llvmProgram('llvm-objdump'), '--disassemble', '--no-show-raw-insn', option, program]),
  );
  // A comment starts with `//`, or with `#` and a space.
  const lines = listing.matchAll(/^ +([0-9a-f]+):\s+(.+?)\s*(?:<.*|\/\/.*|# .*)?$/gm);
  return Array.from(lines, ([, address, instruction]) => ({ address: Number.parseInt(address, 16), instruction }));
}

/** An estimate for instructions in the order that they run. It knows of no cache miss and no mispredicted branch. */
export function modelledCycles(instructions: string[], triple: string, cpu: string): number {
  const options = [`-mtriple=${triple}`, `-mcpu=${cpu}`, '-iterations=1', '-all-views=false', '-summary-view'];
  const summary = capture([llvmProgram('llvm-mca'), ...options], Buffer.from(instructions.join('\n')));
  return Number(/Total Cycles: +(\d+)/.exec(String(summary))?.[1]);
}
