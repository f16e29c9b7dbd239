// What engines.browser.ts calls inside Chromium.
import { wasmBinary } from '../../lib/platform/wasm.ts';
import { binaryExecutor } from '../conformance/calls.ts';
import { SUITES } from '../conformance/suites.ts';

export { failedKernels } from './kernel-tests.ts';

export function runSuite(bytes: Uint8Array, index: number) {
  const executor = binaryExecutor(wasmBinary(new WebAssembly.Module(bytes)));
  return SUITES[index][1]({ executor, read: globalThis.readVectors, rounds: 100 });
}
