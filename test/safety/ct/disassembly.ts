// Machine code as text, for any architecture and file format.
import { execFileSync } from 'node:child_process';
import { CLANG } from '../../../scripts/build/native.ts';

const objdump = execFileSync(CLANG, ['-print-prog-name=llvm-objdump'], { encoding: 'utf8' }).trim();

export const disassemble = (path: string, ...options: string[]) =>
  execFileSync(objdump, ['-d', ...options, path], { encoding: 'utf8', maxBuffer: 1 << 28 });
