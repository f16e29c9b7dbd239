// npm runs this before it packs, and for a git install: it makes a prebuild for this machine.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gypEnvironment } from '../build/gyp.js';
import { list, root } from '../build/sources.js';
import { isCurrent, refresh, run } from '../build/tools.js';
import { host, pathOf, releaseKey } from './targets.ts';

const key = releaseKey();
const { libc } = host();
const own = pathOf(host());

// A prebuild of older source may not match dist/, so it must never be packed.
for (const path of existsSync(join(root, 'prebuilds')) ? list('prebuilds') : []) {
  if (!isCurrent(path, key) && !isCurrent(path, `host ${key}`)) rmSync(join(root, path));
}

if (!isCurrent(own, key)) {
  const options = ['--napi', '--strip', '--target', process.version, ...(libc ? ['--tag-libc', '--libc', libc] : [])];
  const env = { ...gypEnvironment(), npm_config_loglevel: 'error' };
  await refresh(own, `host ${key}`, () =>
    run(process.execPath, ['node_modules/prebuildify/bin.js', ...options], { env }),
  ).catch((error) => console.error(`pqmagic: no prebuild for this machine, so WebAssembly will serve. ${error}`));
}
