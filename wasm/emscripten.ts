// How C becomes WebAssembly, for the shipped modules and for the tests' modules alike.
import { readFileSync } from 'node:fs';
import { basename, delimiter } from 'node:path';
import { cached, compileEach } from '../scripts/build/native.ts';
import { C_FLAGS, list } from '../scripts/build/sources.js';

/** The conda-forge packages that give the committed modules byte for byte. */
export const TOOLCHAIN = ['emscripten=4.0.9', 'clang=21.1.8', 'lld=21.1.8'];

/** Each file of families/ gives a module of its name. */
export const MODULES: string[] = list('wasm/families').map((file) => basename(file, '.c'));
export const modulePath = (name: string): string => `wasm/modules/${name}.wasm`;

const COMPILE = [
  ...C_FLAGS,
  ...['-fwrapv', '-Wall', '-Wextra', '-Werror', '-msimd128', '-Inative'],
  // wasm/libc.c says why.
  ...['-mno-bulk-memory', '-mno-bulk-memory-opt'],
];
/** Files that only call kernels and the sponge, or move a few bytes, where size matters and speed does not. */
const GLUE = /^(native\/(core\/(abi|ct)\.c$|schemes\/)|wasm\/libc\.c$)/;
/** Files that run once as a module opens, or whose time is all in their kernels. */
const COLD = /^(native\/core\/selftest|native\/schemes\/slhdsa\/\w+|wasm\/tables)\.c$/;
const levelOf = (source: string) => (COLD.test(source) ? '-Oz' : GLUE.test(source) ? '-Os' : '-O2');
const LINK = ['--no-entry', '--no-growable-memory', '--strip-all', '--compress-relocations'];

/** What every module is linked from: this folder, and the core without its native back ends and list of families. */
export const sharedSources = (): string[] => [
  ...list('native', /^native\/(?!bindings\/|backends\/\w+\/|core\/families).*\.c$/),
  ...list('wasm', /^wasm\/[^/]+\.c$/),
];

/** The toolchain has a Node and a clang of its own, so it is on PATH only for its own programs. */
export function toolchainEnvironment(): NodeJS.ProcessEnv {
  const { PQMAGIC_EMSCRIPTEN: bin, PATH } = process.env;
  return { ...process.env, PATH: bin ? `${bin}${delimiter}${PATH}` : PATH };
}

/**
 * Compiles and links C files, named from the package's root, with linker options for the memory's layout. The linker
 * is called directly, because emcc would add a run-time and a Binaryen pass that could undo the barriers on secrets.
 */
export async function emscripten(sources: string[], layout: string[]): Promise<Buffer<ArrayBuffer>> {
  const env = toolchainEnvironment();
  const objects = await compileEach(sources, (source) => ['emcc', ...COMPILE, levelOf(source)], env);
  return readFileSync(await cached('module.wasm', ['wasm-ld', ...LINK, ...layout, ...objects], [], env));
}
