// `npm run check -- lint` checks all code, tests included. `npm run format` passes --write, and mends what it can.

import { readFileSync } from 'node:fs';
import { run } from '../build/tools.js';
import { checkoutFiles } from './checkout.ts';

const write = process.argv.includes('--write');

run('biome', ['check', '--error-on-warnings', ...(write ? ['--write'] : [])]);
run('clang-format', [...(write ? ['-i'] : ['--dry-run', '--Werror']), ...checkoutFiles('*.c', '*.cc', '*.h')]);

const isShell = (file: string) => file.endsWith('.sh') || /^#!.*sh\n/.test(readFileSync(file, 'latin1'));
if (!write) run('shellcheck', ['--shell=bash', ...checkoutFiles().filter(isShell)]);
