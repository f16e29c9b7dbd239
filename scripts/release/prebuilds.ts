// `npm run prebuilds [-- name ...]` cross-builds the addon with Zig's clang, into the layout that prebuildify uses.
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { addonSources, C_FLAGS, CXX_FLAGS, DEFINES, FLAGS, root } from '../build/sources.js';
import { refresh } from '../build/tools.js';
import { findZig } from '../check/needs.ts';
import { runAll } from '../check/parallel.ts';
import { nameOf, pathOf, releaseKey, TARGETS, type Target } from './targets.ts';

const headers: { include_dir: string; symbols: { v8: Record<string, string[]> } } = createRequire(import.meta.url)(
  'node-api-headers',
);

const zigProgram = findZig();

async function zig(invocations: string[][]) {
  if (!zigProgram) throw new Error('Zig is not on PATH: pip install ziglang');
  const failures = await runAll(invocations.map((args) => [zigProgram, ...args]));
  if (failures.length > 0) throw new Error(failures.join('\n'));
}

/**
 * An import library would name node.exe, and the addon would then fail in Electron, Bun or a renamed Node.
 * This C fills the import pointers from whichever program loads the addon, or else from its libnode.dll.
 */
function windowsImports(): string {
  const names = Object.values(headers.symbols.v8).flat();
  return `#include <windows.h>
${names.map((name) => `FARPROC __imp_${name};`).join('\n')}
__attribute__((constructor(101))) static void import_node_api(void) {
  HMODULE host = GetModuleHandleW(NULL);
  if (GetProcAddress(host, "napi_create_function") == NULL) host = GetModuleHandleW(L"libnode.dll");
${names.map((name) => `  __imp_${name} = GetProcAddress(host, "${name}");`).join('\n')}
}
`;
}

const CXX = ['c++', '-std=c++17', ...CXX_FLAGS, '-fvisibility-global-new-delete=force-hidden'];
const COMPILE_FLAGS = {
  linux: ['-fPIC'],
  darwin: [],
  win32: ['-DNAPI_EXTERN=__declspec(dllimport)'],
};
const LINK_FLAGS = {
  linux: ['-Wl,--gc-sections', '-Wl,-z,noexecstack'],
  darwin: ['-Wl,-dead_strip', '-Wl,-install_name,pqmagic.node', '-undefined', 'dynamic_lookup'],
  win32: ['-Wl,--gc-sections', '-ladvapi32'],
};

async function crossBuild(target: Target) {
  const work = join(root, '.cache/prebuilds', nameOf(target));
  rmSync(work, { recursive: true, force: true });
  mkdirSync(work, { recursive: true });

  const sources = [...addonSources(), 'scripts/release/prebuild-runtime.cc'];
  if (target.platform === 'win32') {
    writeFileSync(join(work, 'imports.c'), windowsImports());
    sources.push(join(work, 'imports.c'));
  }
  const flags = [
    ...['-target', target.triple, ...FLAGS, '-g0', '-ffunction-sections', '-fdata-sections'],
    ...['native', 'node_modules/node-addon-api', headers.include_dir].map((folder) => `-I${folder}`),
    ...[...DEFINES, 'BUILDING_NODE_EXTENSION'].map((define) => `-D${define}`),
    ...COMPILE_FLAGS[target.platform],
  ];
  const objects = sources.map((_, index) => join(work, `${index}.o`));
  const language = (source: string) => (source.endsWith('.cc') ? CXX : ['cc', ...C_FLAGS]);
  await zig(sources.map((source, index) => [...language(source), ...flags, '-c', source, '-o', objects[index]]));

  const linked = join(work, 'pqmagic.node');
  const link = ['-shared', '-O3', '-s', ...LINK_FLAGS[target.platform]];
  await zig([['cc', '-target', target.triple, ...objects, ...link, '-o', linked]]);
  // An ELF library links with symbols missing, and then fails to load. Stripped, it names only imports and exports.
  const missing = target.platform === 'linux' && readFileSync(linked, 'latin1').match(/(?<=\0)_Z[a-zA-Z]\w{2,}(?=\0)/g);
  if (missing) throw new Error(`${nameOf(target)} needs a C++ library, for ${missing.join(', ')}.`);
  const output = join(root, pathOf(target));
  mkdirSync(dirname(output), { recursive: true });
  copyFileSync(linked, output);
}

const chosen = process.argv.slice(2).map((name) => {
  const target = TARGETS.find((known) => nameOf(known) === name);
  if (!target) throw new Error(`unknown target ${name}: choose from ${TARGETS.map(nameOf).join(', ')}`);
  return target;
});
for (const target of chosen.length > 0 ? chosen : TARGETS) {
  await refresh(pathOf(target), releaseKey(), () => crossBuild(target));
  console.log(pathOf(target));
}
