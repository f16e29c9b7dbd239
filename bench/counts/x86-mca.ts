// What llvm-mca's models of two CPUs make of the AVX-512 assembly.
import { printTable, whole } from '../figures.ts';
import { disassemble, modelledCycles } from './mca.ts';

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

/** The instructions of one call in the order that they run. The only loop in any kernel is over Keccak's rounds. */
function trace(program: string, symbol: string): string[] {
  const lines = disassemble(program, `--disassemble-symbols=${symbol}`);
  if (lines.length === 0) throw new Error(`${program} has no ${symbol}`);
  const code = lines.map(({ instruction }) => instruction);
  const end = code.findIndex((instruction) => instruction.startsWith('jne')) + 1;
  if (end === 0) return code;
  const start = lines.findIndex(({ address }) => code[end - 1].endsWith(`0x${address.toString(16)}`));
  const rounds = Array.from({ length: KECCAK_ROUNDS }, () => code.slice(start, end));
  return [...code.slice(0, start), ...rounds.flat(), ...code.slice(end)];
}

export function reportEstimates(program: string): void {
  const rows = Object.entries(KERNELS).map(([name, kernel]) => {
    const instructions = trace(program, `pq_avx512_${kernel}`);
    const modelled = instructions.filter((instruction) => !instruction.startsWith('ret'));
    return [name, whole(instructions.length), ...CPUS.map((cpu) => whole(modelledCycles(modelled, 'x86_64', cpu)))];
  });
  const title = 'AVX-512 assembly: cycles for one call as llvm-mca estimates them, not measured';
  printTable(title, ['Kernel', 'Instructions', ...CPUS], rows);
}
