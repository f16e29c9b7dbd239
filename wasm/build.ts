// Builds the committed modules, or with --check fails unless building gives the same bytes.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { root } from '../scripts/build/sources.js';
import { emscripten, MODULES, modulePath, sharedSources, TOOLCHAIN } from './emscripten.ts';

const toolchain = `It needs ${TOOLCHAIN.join(' ')} from conda-forge, with their bin folder on PATH or in PQMAGIC_EMSCRIPTEN.`;

try {
  for (const name of MODULES) {
    const path = modulePath(name);
    // With the stack first, an overflow traps instead of writing over the data.
    const built = await emscripten(
      [...sharedSources(), `wasm/families/${name}.c`],
      ['--stack-first', '--export=__stack_pointer'],
    );
    if (!process.argv.includes('--check')) writeFileSync(join(root, path), built);
    if (!built.equals(readFileSync(join(root, path)))) {
      throw new Error(`${path} is not what its sources build. Run \`npm run build:wasm\``);
    }
    console.log(`${path}: ${built.length} bytes, ${gzipSync(built, { level: 9 }).length} gzipped`);
  }
} catch (error) {
  console.error(`${(error as Error).message}. ${toolchain}`);
  process.exitCode = 1;
}
