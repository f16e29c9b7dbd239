// The six-way comparison of "Evaluation of Optimized PQC Standards ML-KEM and ML-DSA on Sargantana RV64GBV core".
import { printTable, times, whole } from '../figures.ts';
import { measure } from './measure.ts';
import { clang, pqclean, pqmagic } from './programs.ts';
import { qemu } from './qemu.ts';
import { type Options, printProfile } from './report.ts';
import { workloads } from './workloads.ts';

const PLAIN = 'rv64,v=false,zba=false,zbb=false,zbc=false,zbs=false';
const ZBB = 'rv64,v=false,zbb=true';
const ZBB_AND_V = 'rv64,v=true,vlen=128,vext_spec=v1.0,zbb=true';

export async function report({ only, signatures = 32, profile }: Options): Promise<void> {
  const compiler = clang('riscv64');
  const reference = (...flags: string[]) => pqclean(compiler, 'clean', flags);
  const ours = await pqmagic(compiler, 'rvv');
  const columns = [
    { name: 'Reference', program: await reference('-march=rv64gc'), cpu: PLAIN },
    // The paper's core has no LMUL above 1.
    {
      name: 'Auto-vectorised',
      program: await reference('-march=rv64gcv', '-mllvm', '-riscv-v-register-bit-width-lmul=1'),
      cpu: ZBB_AND_V,
    },
    { name: 'Compiler Zbb', program: await reference('-march=rv64gc_zbb'), cpu: ZBB },
    { name: 'pqmagic scalar', program: ours, cpu: PLAIN },
    { name: 'With Zbb', program: ours, cpu: ZBB },
    { name: 'With Zbb and V', program: ours, cpu: ZBB_AND_V },
  ];
  const rows: string[][] = [];
  for (const workload of workloads(only, signatures)) {
    const counts: number[] = [];
    for (const { name, program, cpu } of columns) {
      const measured = measure(await qemu('riscv64', cpu), program, workload);
      if (profile && program === ours) printProfile(`${workload.name}, ${name}`, measured);
      counts.push(measured.totals.instructions);
    }
    rows.push([workload.name, ...counts.map(whole), times(counts[0] / counts[counts.length - 1])]);
  }
  printTable(
    `RISC-V: emulated instructions (QEMU, VLEN 128, ${compiler[0]} -O3; signing is the mean of ${signatures} messages)`,
    ['Operation', ...columns.map(({ name }) => name), 'Fewer than the reference'],
    rows,
  );
  console.log("\nThe paper's 3.3–4.6× are cycles on an FPGA. Instructions are a different measure.");
}
