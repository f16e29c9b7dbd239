// Makes this process, its workers and its children load the sanitized addon in place of the one built here.
const { isMainThread } = require('node:worker_threads');

const { dlopen } = process;
process.dlopen = (module, path, ...flags) => {
  if (!path.endsWith('build/Release/pqmagic.node')) return dlopen(module, path, ...flags);
  dlopen(module, process.env.PQMAGIC_SANITIZED_ADDON, ...flags);
  // Only a test file says so, because the programs that it starts must print nothing else.
  if (isMainThread && globalThis.__vitest_worker__) console.log('loaded the sanitized addon');
};
