// How C becomes WebAssembly, for the shipped module and for the tests' modules alike.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { C_FLAGS, list } from '../scripts/build/sources.js';
import { run } from '../scripts/build/tools.js';

/** The conda-forge packages that give the committed module byte for byte. */
export const TOOLCHAIN = ['emscripten=4.0.9', 'clang=21.1.8', 'lld=21.1.8'];
export const MODULE = 'wasm/pqmagic.wasm';

const COMPILE = [
  ...C_FLAGS,
  ...['-fwrapv', '-Wall', '-Wextra', '-Werror', '-msimd128', '-Inative'],
  // wasm/libc.c says why.
  ...['-mno-bulk-memory', '-mno-bulk-memory-opt'],
];
/** Files that only call kernels and the sponge, where size matters and speed does not. */
const GLUE = /^native\/(core\/(abi|selftest)\.c$|schemes\/)/;
const LINK = ['--no-entry', '--no-growable-memory', '--strip-all', '--compress-relocations'];

/** The core without its native back ends and bindings. */
const coreFiles = () => list('native', /^native\/(?!bindings|backends\/(?!generated)\w+\/)/);

export const moduleSources = (): string[] => [...coreFiles(), ...list('wasm')].filter((file) => file.endsWith('.c'));

/** Every file that the module's bytes depend on. */
export const moduleInputs = (): string[] => [...coreFiles(), ...list('wasm', /(\.c|\.h|\.inc|emscripten\.ts)$/)];

/** The toolchain has a Node and a clang of its own, so it is on PATH only for its own programs. */
export function toolchainEnvironment(): NodeJS.ProcessEnv {
  const { PQMAGIC_EMSCRIPTEN: bin, PATH } = process.env;
  return { ...process.env, PATH: bin ? `${bin}${delimiter}${PATH}` : PATH };
}

/**
 * Compiles and links C files, named from the package's root, with linker options for the memory's layout. The linker
 * is called directly, because emcc would add a run-time and a Binaryen pass that could undo the barriers on secrets.
 */
export function emscripten(sources: string[], layout: string[]): Buffer<ArrayBuffer> {
  const env = toolchainEnvironment();
  const folder = mkdtempSync(join(tmpdir(), 'pqmagic-wasm-'));
  try {
    const objects = sources.map((source, i) => {
      const object = join(folder, `${i}.o`);
      run('emcc', [...COMPILE, GLUE.test(source) ? '-Os' : '-O2', '-c', source, '-o', object], { env });
      return object;
    });
    const output = join(folder, 'module.wasm');
    run('wasm-ld', [...LINK, ...layout, ...objects, '-o', output], { env });
    return readFileSync(output);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
