// What engines.browser.ts calls inside Chromium.
import { wasmBinary } from '../../lib/platform/wasm.ts';
import { binaryExecutor } from '../conformance/calls.ts';
import { SUITES } from '../conformance/suites.ts';

export { failedKernels } from './kernel-tests.ts';

/** `modules` has each family's bytes, by its id. */
export function runSuite(modules: Uint8Array[], index: number) {
  const executor = binaryExecutor((family) => {
    const id = modules[family] ? family : 0;
    return wasmBinary({ family: { id }, module: () => new WebAssembly.Module(modules[id]) });
  });
  return SUITES[index][1]({ executor, read: globalThis.readVectors, rounds: 100 });
}
