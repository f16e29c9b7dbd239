import { packageRoot } from './files.ts';

/** The addons that might fit this process: one compiled here, and then the prebuilds. */
function candidates(root: string): string[] {
  const { platform, arch } = process;
  // Asking which C library this is costs more than a failed load. glibc refuses musl's prebuild, so that goes first.
  const tags = platform === 'linux' ? ['.musl', '.glibc'] : [''];
  const prebuilds = tags.map((tag) => `prebuilds/${platform}-${arch}/pqmagic${tag}.node`);
  return ['build/Release/pqmagic.node', ...prebuilds].map((path) => `${root}/${path}`);
}

/** The addon's exports. Throws an Error that says why if there are none. */
export function loadAddon(): unknown {
  if (typeof process === 'undefined' || typeof process.dlopen !== 'function') {
    throw new Error('this runtime cannot load native addons');
  }
  const root = packageRoot();
  if (root === undefined) {
    throw new Error('pqmagic has been bundled without its addon; mark it as external for native speed');
  }
  const failures: string[] = [];
  for (const path of candidates(root)) {
    const addon = { exports: {} };
    try {
      // Bundlers would follow a `require`, and fail on the binary.
      process.dlopen(addon, path);
      return addon.exports;
    } catch (error) {
      failures.push((error as Error).message);
    }
  }
  throw new Error(`no addon loads on ${process.platform}-${process.arch}: ${failures.join('; ')}`);
}
