// The evaluation of the AVX-512 paper: instructions, memory accesses and branches beside pq-crystals' AVX2 code.
import { printTable, whole } from '../figures.ts';
import { bochs } from './bochs.ts';
import { type Counts, measure } from './measure.ts';
import { type Compiler, type Program, pqclean, pqmagic } from './programs.ts';
import { type Options, printProfile } from './report.ts';
import { workloads } from './workloads.ts';
import { reportMatrix } from './x86-matrix.ts';
import { reportEstimates } from './x86-mca.ts';

const COMPILER: Compiler = ['gcc'];
const PEER_FLAGS = ['-march=icelake-server'];

const MEASURES = {
  instructions: 'instructions',
  memory: 'instructions that access memory',
  branches: 'branches, calls and returns',
};

const saving = (ours: number, theirs: number): string => `${(100 * (1 - ours / theirs)).toFixed(1)} %`;

export async function report({ only, signatures = 8, profile }: Options): Promise<void> {
  const avx512 = await pqmagic(COMPILER, 'avx512');
  const columns: [string, Program][] = [
    ['pq-crystals AVX2', await pqclean(COMPILER, 'avx2', PEER_FLAGS)],
    ['Portable', await pqmagic(COMPILER, 'portable')],
    ['AVX2', await pqmagic(COMPILER, 'avx2')],
    ['AVX-512', avx512],
  ];
  const results = workloads(only, signatures).map((workload) => {
    const totals = columns.map(([name, program]): Counts['totals'] => {
      const counts = measure(bochs(), program, workload);
      if (profile && name.startsWith('AVX')) printProfile(`${workload.name}, ${name}`, counts);
      return counts.totals;
    });
    return { workload, totals };
  });

  const setting = `Bochs, ${COMPILER[0]} -O3, pq-crystals with ${PEER_FLAGS}; signing is the mean of ${signatures} messages`;
  for (const [key, title] of Object.entries(MEASURES)) {
    const rows = results.map(({ workload, totals }) => {
      const counts = totals.map((total) => total[key]);
      return [workload.name, ...counts.map(whole), saving(counts[counts.length - 1], counts[0])];
    });
    const header = ['Operation', ...columns.map(([name]) => name), 'AVX-512 saves'];
    printTable(`x86-64: emulated ${title} (${setting})`, header, rows);
  }
  console.log('\nA repeated string instruction, as in a large memset, counts once for each repetition.');
  await reportMatrix(COMPILER, PEER_FLAGS, only);
  reportEstimates(avx512.path);
}
