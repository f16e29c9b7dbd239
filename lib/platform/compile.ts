import { PqError } from '../checks/errors.ts';

/** A module whose one function returns a v128, so that it is valid only with SIMD. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];

function remedy(): string {
  if (typeof WebAssembly === 'undefined') {
    return 'this runtime has no WebAssembly. Turn it on: --jitless and some lockdown modes turn it off.';
  }
  if (!WebAssembly.validate(new Uint8Array(SIMD_PROBE))) {
    return 'this engine has no WebAssembly SIMD. Use Node 20, Chrome 91, Firefox 89, Safari 16.4 or later, with SSE4.1 on x86.';
  }
  return "WebAssembly did not compile. Under a Content Security Policy, add 'wasm-unsafe-eval' to script-src.";
}

/** Compiles the core, or throws an ERR_PQ_BACKEND that says what to change. */
export function compile(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  try {
    return new WebAssembly.Module(bytes);
  } catch (error) {
    throw new PqError('ERR_PQ_BACKEND', `${remedy()} (${(error as Error).message})`);
  }
}
