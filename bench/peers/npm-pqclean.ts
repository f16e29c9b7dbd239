// The npm package pqclean. Installing it compiles all of PQClean, which takes minutes, so it is no devDependency.
import { existsSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { root } from '../../scripts/build/sources.js';
import { run } from '../../scripts/build/tools.js';

const PACKAGE = 'pqclean@0.8.1';

/** Its exports, from .cache/. Only its addon will do: it would otherwise fall back to its slower WebAssembly. */
export function nativePqclean(): object {
  const folder = join(root, '.cache', PACKAGE);
  const installed = join(folder, 'node_modules/pqclean');
  // The last file that its install script writes.
  if (!existsSync(join(installed, 'install-config.gen.js'))) {
    console.error(`Compiling ${PACKAGE}, once`);
    mkdirSync(folder, { recursive: true });
    const npm = (cwd: string, ...args: string[]) =>
      run('npm', [...args, '--loglevel=error'], {
        cwd,
        env: { ...process.env, npm_config_pqclean_backend: 'native' },
        stdio: ['ignore', 'ignore', 'inherit'],
        shell: process.platform === 'win32',
      });
    npm(folder, 'install', '--prefix=.', '--ignore-scripts', '--no-audit', PACKAGE);
    npm(installed, 'run', 'install');
  }
  return createRequire(import.meta.url)(installed);
}
