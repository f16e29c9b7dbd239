// How C becomes WebAssembly, for the shipped module and for the tests' modules alike.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { C_FLAGS, list } from '../scripts/sources.js';
import { run } from '../scripts/tools.js';

/** The conda-forge packages that give the committed module byte for byte. */
export const TOOLCHAIN = ['emscripten=4.0.9', 'clang=21.1.8', 'lld=21.1.8'];
export const MODULE = 'wasm/pqmagic.wasm';

const COMPILE = [
  ...C_FLAGS,
  ...['-O2', '-fwrapv', '-Wall', '-Wextra', '-Werror', '-msimd128'],
  // wasm/libc.c says why.
  ...['-mno-bulk-memory', '-mno-bulk-memory-opt'],
];
// With the stack first, an overflow traps instead of writing over the data.
const LINK = ['--no-entry', '--no-growable-memory', '--stack-first', '--strip-all', '--compress-relocations'];

/** The core's own C, without the native back ends. */
export const coreSources = (): string[] => list('native', /^native\/[^/]+\.c$/);
export const moduleSources = (): string[] => [
  ...coreSources(),
  ...list('wasm', /\.c$/),
  ...list('native/portable', /\.c$/),
];

/** Every file that the module's bytes depend on. */
export const moduleInputs = (): string[] => [
  ...list('native', /^native\/[^/]+\.(c|h|inc)$/),
  ...list('wasm', /(\.c|\.h|\.inc|emscripten\.ts)$/),
];

/**
 * Compiles and links C files, named from the package's root. The linker is called directly, because emcc would add a
 * run-time, exports and a Binaryen pass that could undo the barriers around secrets.
 */
export function emscripten(sources: string[], flags: string[] = [], linkFlags: string[] = []): Buffer<ArrayBuffer> {
  const bin = process.env.PQMAGIC_EMSCRIPTEN;
  const env = { ...process.env, PATH: bin ? `${bin}${delimiter}${process.env.PATH}` : process.env.PATH };
  const folder = mkdtempSync(join(tmpdir(), 'pqmagic-wasm-'));
  try {
    const objects = sources.map((source, i) => {
      const object = join(folder, `${i}.o`);
      run('emcc', [...COMPILE, ...flags, '-c', source, '-o', object], { env });
      return object;
    });
    const output = join(folder, 'module.wasm');
    run('wasm-ld', [...LINK, ...linkFlags, ...objects, '-o', output], { env });
    return readFileSync(output);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
