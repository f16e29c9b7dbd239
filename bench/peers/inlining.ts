// Portable ML-KEM with its Montgomery and Barrett reductions inlined, as it ships, and out of line.
import { execFileSync } from 'node:child_process';
import { BACKEND_NAMES } from '../../lib/platform/abi.ts';
import { build, compile, coreSources, HOST } from '../../scripts/build/native.ts';
import { measure } from '../counts/measure.ts';
import { qemu } from '../counts/qemu.ts';
import { workloads } from '../counts/workloads.ts';
import { change, printTable, whole } from '../figures.ts';
import { race, type Settings } from './core.ts';
import { coreObjects, pqmagic } from './libraries.ts';

const KERNELS = 'native/backends/portable/mlkem.c';
const SCALAR = ['-fno-tree-vectorize'];
const OUT_OF_LINE = ['-DMLKEM_REDUCTION=static PQ_NOINLINE'];

async function variant(flags: string[]) {
  const [kernels] = await compile([KERNELS], HOST, ['-fPIC', ...flags]);
  const core = (await coreObjects()).map((object, i) => (coreSources()[i] === KERNELS ? kernels : object));
  const sources = ['bench/counts/program.c', 'bench/counts/through-pqmagic.c'];
  return {
    contender: await pqmagic('portable', 'portable', core),
    program: { path: await build({ sources, core, flags: ['-static'] }), backend: BACKEND_NAMES.indexOf('portable') },
    codeBytes: Number.parseInt(execFileSync('size', [kernels], { encoding: 'utf8' }).split('\n')[1], 10),
  };
}

/** The first two variants are not vectorised, and so differ by the calls alone. The third is the one that ships. */
export async function inlining({ only, seconds }: Settings): Promise<void> {
  const variants = [await variant([...OUT_OF_LINE, ...SCALAR]), await variant(SCALAR), await variant([])];
  const counter = await qemu(process.arch === 'x64' ? 'x86_64' : 'aarch64', 'max');
  const cells = (values: number[], format: (value: number) => string): string[] =>
    values.map((value, i) => (i === 0 ? format(value) : `${format(value)} (${change(value, values[0])})`));

  const timeRows: string[][] = [];
  const countRows: string[][] = [];
  for (const work of workloads(only, 1).filter(({ algorithm }) => algorithm.includes('KEM'))) {
    const times = await race(
      work,
      variants.map(({ contender }) => contender),
      seconds,
    );
    const counts = variants.map(({ program }) => measure(counter, program, work).totals.instructions);
    timeRows.push([work.name, ...cells(times, (value) => value.toFixed(1))]);
    countRows.push([work.name, ...cells(counts, whole)]);
  }
  const header = ['', 'Out of line', 'Inlined', 'Inlined and vectorised'];
  printTable('Reductions in portable ML-KEM: µs', header, timeRows);
  printTable('Reductions in portable ML-KEM: emulated instructions', header, countRows);
  printTable('Reductions in portable ML-KEM: bytes', header, [
    [
      'Kernels',
      ...cells(
        variants.map(({ codeBytes }) => codeBytes),
        whole,
      ),
    ],
  ]);
}
