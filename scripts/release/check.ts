// `npm run check -- release` packs the publishable tarball, unless a binary is missing, stale or short of a back end.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MODULES } from '../../wasm/emscripten.ts';
import { root } from '../build/sources.js';
import { isCurrent, run } from '../build/tools.js';
import { missingKernels, nameOf, pathOf, releaseKey, TARGETS } from './targets.ts';

function refuse(faults: string[]) {
  if (faults.length === 0) return;
  console.error(`Not fit to publish:\n${faults.map((fault) => `  ${fault}`).join('\n')}`);
  process.exit(1);
}

const key = releaseKey();
refuse(
  TARGETS.flatMap((target) => {
    const path = pathOf(target);
    const remedy = `npm run prebuilds -- ${nameOf(target)}`;
    if (!existsSync(join(root, path))) return `${path} is missing: ${remedy}`;
    if (!isCurrent(path, key)) return `${path} was not cross-built from this source: ${remedy}`;
    return missingKernels(target).map((kernels) => `${path} holds no ${kernels} code`);
  }),
);

try {
  run(process.execPath, [...process.execArgv, 'wasm/build.ts', '--check']);
} catch {
  refuse(['wasm/modules could not be rebuilt byte for byte from this source: npm run build:wasm']);
}

// `npm publish --dry-run` passes its setting down, and would leave no tarball.
const report = execFileSync('npm', ['pack', '--json', '--dry-run=false'], { cwd: root, stdio: ['ignore', 'pipe', 2] });
const [tarball] = Object.values<{ filename: string; size: number; files: { path: string }[] }>(JSON.parse(`${report}`));
const packed = new Set(tarball.files.map((file) => file.path));
refuse(
  [...TARGETS.map(pathOf), ...MODULES.map((name) => `dist/workerd/${name}.wasm`)]
    .filter((path) => !packed.has(path))
    .map((path) => `${path} is not in the tarball`),
);
console.log(
  `${tarball.filename}: ${packed.size} files, ${Math.ceil(tarball.size / 1000)} KB, ${TARGETS.length} prebuilds`,
);
