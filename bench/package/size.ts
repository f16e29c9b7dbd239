// `npm run bench -- size`: what a browser bundle of the built package weighs. It fails when one is past its limit.
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { root } from '../../scripts/build/sources.js';

const BUNDLES = [
  { name: 'pqmagic', entries: ['index'], target: 60, limit: 80 },
  { name: 'pqmagic and pqmagic/webcrypto', entries: ['index', 'webcrypto'], target: 80, limit: 80 },
];

for (const { name, entries, target, limit } of BUNDLES) {
  const contents = entries.map((entry) => `export * from './dist/browser/${entry}.js';`).join('');
  const options = { bundle: true, minify: true, format: 'esm', write: false } as const;
  const [bundle] = buildSync({ stdin: { contents, resolveDir: root }, ...options }).outputFiles;
  const size = gzipSync(bundle.contents, { level: 9 }).length / 1000;
  const verdict = size <= target ? 'met' : 'MISSED';
  console.log(`${name}: ${size.toFixed(1)} KB minified and gzipped; target ${target} KB ${verdict}, limit ${limit} KB`);
  if (size > limit) process.exitCode = 1;
}
