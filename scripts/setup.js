// Makes a checkout ready to run: installs the dependencies and compiles the addon, each only if it is stale.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { nodeGyp } from './gyp.js';
import { addonSources, list, root } from './sources.js';
import { digest, npm, refresh } from './tools.js';

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));

const { packages } = readJson('package-lock.json');
const installed = Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies }).every((name) => {
  const folder = `node_modules/${name}`;
  const manifest = `${folder}/package.json`;
  return existsSync(join(root, manifest)) && readJson(manifest).version === packages[folder].version;
});
if (!installed) npm(['install', '--no-save', '--ignore-scripts', '--include=dev']);

const { CC, CXX, CFLAGS, CXXFLAGS } = process.env;
const toolchain = [process.version, process.arch, CC, CXX, CFLAGS, CXXFLAGS];
const configuration = [digest(['binding.gyp', 'scripts/sources.js']), ...toolchain, ...addonSources()].join();
await refresh('build/Release/pqmagic.node', configuration + digest(list('native')), async () => {
  console.error('Compiling the addon');
  await refresh('build/config.gypi', configuration, () => nodeGyp('configure'));
  nodeGyp('build');
});
