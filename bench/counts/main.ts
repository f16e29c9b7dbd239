// What each operation costs in instructions, on CPUs that an emulator stands in for. `--only PATTERN` picks operations,
// `--signatures` is how many messages to sign, and `--profile` also lists pqmagic's instructions by function.
import { chooseParts, readFlags } from '../settings.ts';
import { report as arm } from './arm.ts';
import { report as riscv } from './riscv.ts';
import { report as x86 } from './x86.ts';

const { names, signatures, ...options } = readFlags({ only: /./, signatures: 0, profile: false });
const parts = chooseParts({ x86, arm, riscv }, names);
console.log('Every figure is an emulated count for one call on raw bytes, not a timing.');
for (const [, report] of parts) await report({ ...options, signatures: Math.ceil(signatures) || undefined });
