// The files and flags of every native build. binding.gyp runs this file, and the other build scripts import it.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

export const FLAGS = ['-O3', '-fwrapv', '-fvisibility=hidden', '-fomit-frame-pointer', '-Wall', '-Wextra'];
export const C_FLAGS = ['-std=c11'];
export const CXX_FLAGS = ['-fno-exceptions', '-fno-rtti', '-fno-threadsafe-statics', '-fvisibility-inlines-hidden'];
export const DEFINES = ['NAPI_VERSION=8', 'NAPI_DISABLE_CPP_EXCEPTIONS'];

/**
 * The files below a folder of the package, sorted, as paths from its root with forward slashes.
 * @param {string} folder
 * @param {RegExp} [pattern]
 * @returns {string[]}
 */
export function list(folder, pattern = /./) {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter((entry) => entry.name !== 'node_modules')
    .flatMap((entry) => (entry.isDirectory() ? list(`${folder}/${entry.name}`) : `${folder}/${entry.name}`))
    .filter((path) => pattern.test(path))
    .sort();
}

/** What the addon is compiled from. */
export const addonSources = () => list('native', /\.(c|cc|S)$/);

/** @type {Record<string, () => string[]>} */
const FOR_GYP = {
  sources: addonSources,
  // MSVC cannot assemble GAS, and native/backends/cpu.h leaves it only the portable back end.
  'msvc-sources': () => list('native', /\.(c|cc)$/),
  flags: () => FLAGS,
  'c-flags': () => C_FLAGS,
  'cxx-flags': () => CXX_FLAGS,
  defines: () => DEFINES,
};
if (process.argv[2] === '--gyp') console.log(FOR_GYP[process.argv[3]]().join('\n'));
