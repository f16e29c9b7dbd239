// What llvm-mca's models of two CPUs make of the AVX-512 kernels.
import { printTable, whole } from '../figures.ts';
import { disassemble, modelledCycles } from './mca.ts';

const CPUS = ['znver4', 'sapphirerapids'];
/** `turns` is how often its one loop runs. */
const KERNELS: Record<string, { symbol: string; turns?: number }> = {
  'Keccak, 1 state': { symbol: 'pq_avx512_keccak1', turns: 24 },
  'Keccak, 2 states': { symbol: 'pq_avx512_keccak2', turns: 24 },
  'Keccak, 4 states': { symbol: 'pq_avx512_keccak4', turns: 24 },
  'Keccak, 8 states': { symbol: 'pq_avx512_keccak8', turns: 24 },
  'ML-KEM NTT': { symbol: 'pq_avx512_mlkem_ntt' },
  'ML-KEM inverse NTT': { symbol: 'pq_avx512_mlkem_inverse_ntt' },
  'ML-DSA NTT': { symbol: 'pq_avx512_mldsa_ntt' },
  'ML-DSA inverse NTT': { symbol: 'pq_avx512_mldsa_inverse_ntt' },
  'X25519 ladder, with IFMA': { symbol: 'pq_ifma_ladder', turns: 255 },
};

/** The instructions of one call in the order that they run. */
function trace(program: string, symbol: string, turns = 1): string[] {
  const lines = disassemble(program, `--disassemble-symbols=${symbol}`);
  if (lines.length === 0) throw new Error(`${program} has no ${symbol}`);
  const code = lines.map(({ instruction }) => instruction);
  const end = code.findIndex((instruction) => instruction.startsWith('j')) + 1;
  if (end === 0) return code;
  const start = lines.findIndex(({ address }) => code[end - 1].endsWith(`0x${address.toString(16)}`));
  if (start < 0 || start >= end) throw new Error(`${symbol} is not one plain loop`);
  const loop = Array.from({ length: turns }, () => code.slice(start, end));
  return [...code.slice(0, start), ...loop.flat(), ...code.slice(end)];
}

export function reportEstimates(program: string): void {
  const rows = Object.entries(KERNELS).map(([name, { symbol, turns }]) => {
    const instructions = trace(program, symbol, turns);
    const modelled = instructions.filter((instruction) => !instruction.startsWith('ret'));
    return [name, whole(instructions.length), ...CPUS.map((cpu) => whole(modelledCycles(modelled, 'x86_64', cpu)))];
  });
  const title = 'AVX-512 kernels: cycles for one call as llvm-mca estimates them, not measured';
  printTable(title, ['Kernel', 'Instructions', ...CPUS], rows);
}
