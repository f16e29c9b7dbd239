// Builds the committed module, or with --check fails unless building gives the same bytes.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { root } from '../scripts/build/sources.js';
import { emscripten, MODULE, moduleSources, TOOLCHAIN } from './emscripten.ts';

const toolchain = `It needs ${TOOLCHAIN.join(' ')} from conda-forge, with their bin folder on PATH or in PQMAGIC_EMSCRIPTEN.`;

try {
  // With the stack first, an overflow traps instead of writing over the data.
  const built = emscripten(moduleSources(), ['--stack-first']);
  if (!process.argv.includes('--check')) writeFileSync(join(root, MODULE), built);
  if (!built.equals(readFileSync(join(root, MODULE)))) {
    throw new Error(`${MODULE} is not what its sources build. Run \`npm run build:wasm\``);
  }
  console.log(`${MODULE}: ${built.length} bytes, ${gzipSync(built, { level: 9 }).length} gzipped`);
} catch (error) {
  console.error(`${(error as Error).message}. ${toolchain}`);
  process.exitCode = 1;
}
