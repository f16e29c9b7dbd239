// Compiles the addon when no prebuild loads. It never fails the install, because WebAssembly serves without an addon.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { nodeGyp } from './gyp.js';
import { root } from './sources.js';

/** Asks the package itself, in another process in case a foreign binary crashes it. */
function runsNatively() {
  const probe = "process.exitCode = require('pqmagic').backend().available.some((name) => name !== 'wasm') ? 0 : 1";
  const env = { ...process.env, PQMAGIC_BACKEND: '' };
  return spawnSync(process.execPath, ['--eval', probe], { cwd: root, env }).status === 0;
}

// A checkout is built by scripts/build/setup.js, which is not published.
if (!existsSync(join(root, 'scripts/build/setup.js')) && !runsNatively()) {
  try {
    nodeGyp('rebuild');
  } catch (error) {
    console.error(`pqmagic: no prebuild fits and the addon did not compile, so WebAssembly will serve. ${error}`);
  }
}
