// npm runs this before it packs, and for a git install: it makes a prebuild for this machine.
import { basename } from 'node:path';
import { gypEnvironment } from '../build/gyp.js';
import { isCurrent, refresh, run } from '../build/tools.js';
import { host, pathOf, releaseKey } from './targets.ts';

const key = releaseKey();
const own = pathOf(host());

if (!isCurrent(own, key)) {
  const options = ['--napi', '--strip', '--target', process.version, '--name', basename(own, '.node')];
  const env = { ...gypEnvironment(), npm_config_loglevel: 'error' };
  await refresh(own, `host ${key}`, () =>
    run(process.execPath, ['node_modules/prebuildify/bin.js', ...options], { env }),
  ).catch((error) => console.error(`pqmagic: no prebuild for this machine, so WebAssembly will serve. ${error}`));
}
