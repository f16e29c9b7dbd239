// Each variant of the NEON back end, beside the reference code and PQClean's own code for AArch64.
import { printTable, times, whole } from '../figures.ts';
import { reportEstimates, type Variant } from './arm-mca.ts';
import { measure } from './measure.ts';
import { clang, type Program, pqclean, pqmagic } from './programs.ts';
import { qemu } from './qemu.ts';
import { type Options, printProfile } from './report.ts';
import { workloads } from './workloads.ts';

const VARIANTS: Variant[] = [
  { name: 'SHA3', cpu: 'max', sha3: true },
  { name: 'SHA3, Neoverse V1', cpu: 'max,midr=0x411fd401', sha3: true },
  { name: 'Neoverse N1', cpu: 'neoverse-n1', sha3: false },
  { name: 'Cortex-A72', cpu: 'cortex-a72', sha3: false },
  { name: 'Cortex-A53', cpu: 'cortex-a53', sha3: false },
];

export async function report({ only, signatures = 32, profile }: Options): Promise<void> {
  const compiler = clang('aarch64');
  const ours = await pqmagic(compiler, 'neon');
  const clean = await pqclean(compiler, 'clean');
  const tuned = await pqclean(compiler, 'aarch64', ['-march=armv8.2-a+sha3']);
  const counts: string[][] = [];
  const againstReference: string[][] = [];
  const againstPeer: string[][] = [];
  for (const workload of workloads(only, signatures)) {
    const count = async (program: Program, cpu: string): Promise<number> => {
      const measured = measure(await qemu('aarch64', cpu), program, workload);
      if (profile && program === ours) printProfile(`${workload.name}, ${cpu}`, measured);
      return measured.totals.instructions;
    };
    const reference = await count(clean, 'cortex-a53');
    const peer = await count(tuned, 'max');
    const row: number[] = [];
    for (const { cpu } of VARIANTS) row.push(await count(ours, cpu));
    counts.push([workload.name, ...[reference, peer, ...row].map(whole)]);
    againstReference.push([workload.name, ...row.map((figure) => times(reference / figure))]);
    const withSha3 = row.filter((_, i) => VARIANTS[i].sha3);
    againstPeer.push([workload.name, ...withSha3.map((figure) => times(peer / figure))]);
  }
  const names = VARIANTS.map(({ name }) => name);
  printTable(
    `AArch64: emulated instructions (QEMU, ${compiler[0]} -O3; signing is the mean of ${signatures} messages)`,
    ['Operation', 'Reference', 'PQClean, SHA3', ...names],
    counts,
  );
  printTable('AArch64: times fewer than the reference', ['Operation', ...names], againstReference);
  const namesWithSha3 = names.filter((_, i) => VARIANTS[i].sha3);
  printTable("AArch64: times fewer than PQClean's aarch64 code", ['Operation', ...namesWithSha3], againstPeer);
  reportEstimates(ours, VARIANTS);
}
