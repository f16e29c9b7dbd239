// node-gyp, made to use the headers that came with Node instead of downloading them.
import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { run } from './tools.js';

/** The folder that holds this Node's `include/node`, if there is one. Windows also needs node.lib, so it downloads. */
export function nodeDirectory() {
  if (process.platform === 'win32') return undefined;
  const prefix = dirname(dirname(realpathSync(process.execPath)));
  return existsSync(join(prefix, 'include/node/common.gypi')) ? prefix : undefined;
}

/** The environment for node-gyp. A `nodedir` that the user has set wins. */
export function gypEnvironment() {
  const nodedir = process.env.npm_config_nodedir ?? nodeDirectory();
  return { JOBS: 'max', ...process.env, ...(nodedir && { npm_config_nodedir: nodedir }) };
}

/** A checkout has its own node-gyp. An install uses the package manager's. */
function findNodeGyp() {
  try {
    return createRequire(import.meta.url).resolve('node-gyp/bin/node-gyp.js');
  } catch {
    return process.env.npm_config_node_gyp;
  }
}

/** @param {'configure' | 'build' | 'rebuild'} command */
export function nodeGyp(command) {
  const args = [command, '--loglevel=error'];
  const env = { MAKEFLAGS: '-s', ...gypEnvironment() };
  const script = findNodeGyp();
  if (script?.endsWith('.js')) run(process.execPath, [script, ...args], { env });
  else run('node-gyp', args, { env, shell: process.platform === 'win32' });
}
