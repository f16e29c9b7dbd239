// Table 2 of the AVX-512 paper: branches in ML-DSA's matrix expansion.

import { createHash } from 'node:crypto';
import { printTable, whole } from '../figures.ts';
import { bochs } from './bochs.ts';
import { measure } from './measure.ts';
import { type Compiler, pqclean, pqmagic } from './programs.ts';
import { workload } from './workloads.ts';

const Q = 8380417;

/** `paper` is what the paper found in the code of pq-crystals' AVX2 function, and of its own. */
const SETS = [
  { algorithm: 'ML-DSA-44', k: 4, l: 4, paper: '1 and 1' },
  { algorithm: 'ML-DSA-65', k: 6, l: 5, paper: '9 and 1' },
  { algorithm: 'ML-DSA-87', k: 8, l: 7, paper: '11 and 1' },
] as const;

/** The sum of A's coefficients modulo 2^32, which is the same in any implementation's order. */
function checksum(rho: Uint8Array, k: number, l: number): Uint8Array {
  const sum = new Uint32Array(1);
  for (let entry = 0; entry < k * l; entry++) {
    const position = Uint8Array.of(entry % l, Math.floor(entry / l));
    const stream = createHash('shake128', { outputLength: 1024 }).update(rho).update(position).digest();
    for (let at = 0, taken = 0; taken < 256; at += 3) {
      const candidate = stream.readUIntLE(at, 3) & 0x7fffff;
      if (candidate >= Q) continue;
      sum[0] += candidate;
      taken++;
    }
  }
  return new Uint8Array(sum.buffer);
}

export async function reportMatrix(compiler: Compiler, peerFlags: string[], only: RegExp): Promise<void> {
  const sets = SETS.filter(({ algorithm }) => only.test(`${algorithm} matrix`));
  if (sets.length === 0) return;
  const ours = (backend: 'avx2' | 'avx512') =>
    pqmagic(compiler, backend, [], 'bench/counts/matrix-pqmagic.c', ['native/schemes/mldsa.c']);
  const programs = [
    await pqclean(compiler, 'avx2', peerFlags, 'bench/counts/matrix-pqclean.c'),
    await ours('avx2'),
    await ours('avx512'),
  ];
  const rho = Uint8Array.from({ length: 32 }, (_, i) => i);
  const rows = sets.map(({ algorithm, k, l, paper }) => {
    const expansion = workload(algorithm, 'keygen', [{ input: rho, output: checksum(rho, k, l) }]);
    const branches = programs.map((program) => measure(bochs('write_checksum'), program, expansion).totals.branches);
    return [algorithm, ...branches.map(whole), paper];
  });
  const header = ['Matrix', 'pq-crystals AVX2', 'AVX2', 'AVX-512', "The paper's table 2"];
  printTable('x86-64: emulated branches, calls and returns in one matrix expansion', header, rows);
  console.log(
    '\nThe paper counts the branches written in one function, for pq-crystals and for itself.' +
      '\nThese count every one executed, in Keccak and the sampler too.',
  );
}
