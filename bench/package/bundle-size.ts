import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { root } from '../../scripts/build/sources.js';

/** The kilobytes of a program that imports the built package, once bundled for browsers, minified and gzipped. */
export function bundleSize(contents: string): number {
  // The project's own tsconfig.json would send 'pqmagic' to lib/.
  const options = { bundle: true, minify: true, format: 'esm', write: false, tsconfigRaw: {} } as const;
  const [bundle] = buildSync({ stdin: { contents, resolveDir: root }, platform: 'browser', ...options }).outputFiles;
  return gzipSync(bundle.contents, { level: 9 }).length / 1000;
}

/** A program that keeps one export. */
export const usingOnly = (name: string): string => `export { ${name} } from 'pqmagic';`;

/** A program that keeps every export of these entry points. */
export const usingAllOf = (...entries: string[]): string =>
  entries.map((entry, index) => `export * as entry${index} from '${entry}';`).join('');
