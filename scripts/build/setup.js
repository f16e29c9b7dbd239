// Makes a checkout ready to run: installs the dependencies and compiles the addon, each only if it is stale.
import { installDependencies } from './dependencies.js';
import { nodeGyp } from './gyp.js';
import { addonSources, list } from './sources.js';
import { digest, refresh } from './tools.js';

installDependencies('.');

const { CC, CXX, CFLAGS, CXXFLAGS } = process.env;
const toolchain = [process.version, process.arch, CC, CXX, CFLAGS, CXXFLAGS];
const configuration = [digest(['binding.gyp', 'scripts/build/sources.js']), ...toolchain, ...addonSources()].join();
await refresh('build/Release/pqmagic.node', configuration + digest(list('native')), async () => {
  console.error('Compiling the addon');
  await refresh('build/config.gypi', configuration, () => nodeGyp('configure'));
  nodeGyp('build');
});
