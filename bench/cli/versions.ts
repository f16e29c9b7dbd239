import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const require = createRequire(import.meta.url);

export const ownVersion = (): string => require('pqmagic/package.json').version;

/** Of a package, whose `exports` may hide its package.json. A peer that is no package is built on Node's OpenSSL. */
export function peerVersion(name: string): string {
  const manifest = require.resolve
    .paths(name)
    ?.map((folder) => join(folder, name, 'package.json'))
    .find(existsSync);
  return manifest ? JSON.parse(readFileSync(manifest, 'utf8')).version : `(OpenSSL ${process.versions.openssl})`;
}
