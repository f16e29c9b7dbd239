// Compiles and starts WebAssembly, with errors that say what to change.

import { PqError, passOverflow } from '../checks/errors.ts';
import { OLDEST_BROWSERS } from './oldest-browsers.ts';

/** A module with a memory and a function type that returns a v128. It runs wherever a family's module would. */
const probe = () => Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 5, 4, 1, 1, 1, 1);

function remedy(): string {
  if (typeof WebAssembly === 'undefined') {
    return 'this runtime has no WebAssembly. Turn it on: --jitless and lockdown modes turn it off, and React Native lacks it.';
  }
  if (!WebAssembly.validate(probe())) {
    return `this engine has no WebAssembly SIMD. Use Node 20, ${OLDEST_BROWSERS} or later, with SSE4.1 on x86.`;
  }
  return "WebAssembly did not compile. Under a Content Security Policy, add 'wasm-unsafe-eval' to script-src. For an edge runtime, bundle with the condition workerd or edge-light.";
}

export function compile(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  try {
    return new WebAssembly.Module(bytes);
  } catch (error) {
    passOverflow(error);
    throw new PqError('ERR_PQ_BACKEND', `${remedy()} (${(error as Error).message})`);
  }
}

/** Gives the instance's exports. */
export function instantiate(module: WebAssembly.Module): unknown {
  try {
    return new WebAssembly.Instance(module).exports;
  } catch (error) {
    passOverflow(error);
    const advice = 'WebAssembly did not start. It needs address space to reserve: lift any limit such as `ulimit -v`.';
    throw new PqError('ERR_PQ_BACKEND', `${advice} (${(error as Error).message})`);
  }
}

export function checkWasm(): void {
  instantiate(compile(probe()));
}
