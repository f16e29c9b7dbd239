// What llvm-mca's models of two CPUs make of the AVX-512 assembly.
import { CLANG } from '../../scripts/native.ts';
import { capture } from './measure.ts';
import { printTable, whole } from './report.ts';

const CPUS = ['znver4', 'sapphirerapids'];
const KERNELS = {
  'Keccak, 1 state': 'keccak1',
  'Keccak, 2 states': 'keccak2',
  'Keccak, 4 states': 'keccak4',
  'Keccak, 8 states': 'keccak8',
  'ML-KEM NTT': 'mlkem_ntt',
  'ML-KEM inverse NTT': 'mlkem_inverse_ntt',
  'ML-DSA NTT': 'mldsa_ntt',
  'ML-DSA inverse NTT': 'mldsa_inverse_ntt',
};
const KECCAK_ROUNDS = 24;

/** The LLVM tool that goes with clang: llvm-mca-19 for clang-19. */
const tool = (name: string): string => CLANG.replace(/clang(?=[^/]*$)/, `llvm-${name}`);

/** The instructions of one call in the order that they run. The only loop in any kernel is over Keccak's rounds. */
function trace(program: string, symbol: string): string[] {
  const listing = capture([tool('objdump'), '--no-show-raw-insn', `--disassemble-symbols=${symbol}`, program]);
  const lines = [...String(listing).matchAll(/^ +([0-9a-f]+):\s+([^#<\n]+)/gm)];
  if (lines.length === 0) throw new Error(`${program} has no ${symbol}`);
  const code = lines.map(([, , instruction]) => instruction);
  const end = code.findIndex((instruction) => instruction.startsWith('jne')) + 1;
  if (end === 0) return code;
  const start = lines.findIndex(([, address]) => code[end - 1].includes(`0x${address}`));
  const rounds = Array.from({ length: KECCAK_ROUNDS }, () => code.slice(start, end));
  return [...code.slice(0, start), ...rounds.flat(), ...code.slice(end)];
}

function cycles(instructions: string[], cpu: string): number {
  const options = ['-mtriple=x86_64', `-mcpu=${cpu}`, '-iterations=1', '-all-views=false', '-summary-view'];
  const summary = capture([tool('mca'), ...options], Buffer.from(instructions.join('\n')));
  return Number(/Total Cycles: +(\d+)/.exec(String(summary))?.[1]);
}

export function reportEstimates(program: string): void {
  const rows = Object.entries(KERNELS).map(([name, kernel]) => {
    const instructions = trace(program, `pq_avx512_${kernel}`);
    const modelled = instructions.filter((instruction) => !instruction.startsWith('ret'));
    return [name, whole(instructions.length), ...CPUS.map((cpu) => whole(cycles(modelled, cpu)))];
  });
  const title = `AVX-512 assembly: cycles for one call as ${tool('mca')} estimates them, not measured`;
  printTable(title, ['Kernel', 'Instructions', ...CPUS], rows);
}
