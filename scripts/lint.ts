// `npm run lint` checks all code, tests included. `npm run format` passes --write, and mends what it can.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './sources.js';
import { run } from './tools.js';

const write = process.argv.includes('--write');
const cFiles = execFileSync('git', ['ls-files', '-co', '--exclude-standard', '*.c', '*.cc', '*.h'], { cwd: root })
  .toString()
  .split('\n')
  .filter((file) => file && existsSync(join(root, file)));

run('biome', ['check', '--error-on-warnings', ...(write ? ['--write'] : [])]);
run('clang-format', [...(write ? ['-i'] : ['--dry-run', '--Werror']), ...cFiles]);
