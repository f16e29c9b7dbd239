import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../build/sources.js';

/** The files that are committed or would be, out of those that match Git's patterns. */
export function checkoutFiles(...patterns: string[]): string[] {
  return execFileSync('git', ['ls-files', '-coz', '--exclude-standard', ...patterns], { cwd: root, encoding: 'utf8' })
    .split('\0')
    .filter((file) => file && existsSync(join(root, file)));
}
