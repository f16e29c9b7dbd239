// Where the binaries are in a checkout. The build replaces this module in each bundle: see scripts/build/bundle.ts.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The package's folder, or undefined when its code has been bundled into another program. */
export function packageRoot(): string | undefined {
  return fileURLToPath(new URL('../..', import.meta.url));
}

export function wasmBytes(): Uint8Array<ArrayBuffer> {
  return readFileSync(new URL('../../wasm/pqmagic.wasm', import.meta.url));
}
