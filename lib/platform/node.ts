// Node, Bun, Deno and Electron. Once built, it needs none of Node's modules to load, so any bundler can take it.

import { checkWasm } from './compile.ts';
import { loadAddon } from './find-addon.ts';

const LIBUV_THREADS = 4;

/** Undefined where there is no environment, or no permission to read it. */
function variable(name: string): string | undefined {
  try {
    return process.env[name] || undefined;
  } catch {
    return undefined;
  }
}

/** A constant, so that the builds for other hosts drop all that deals with an addon. */
export const HAS_ADDONS: boolean = true;

export const platform = {
  loadAddon,
  checkWasm,
  forcedBackend: () => variable('PQMAGIC_BACKEND'),
  threads() {
    const pool = Number.parseInt(variable('UV_THREADPOOL_SIZE') ?? '', 10) || LIBUV_THREADS;
    // Node before 20.16 has no getBuiltinModule.
    const cores = process.getBuiltinModule?.('node:os').availableParallelism() ?? pool;
    // With one request more than there are cores, no core idles while the event loop hands out the next.
    return Math.max(1, Math.min(cores > 1 ? cores + 1 : 1, pool - 1));
  },
};
