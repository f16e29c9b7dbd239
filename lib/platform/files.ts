// Where the binaries are in a checkout. The build replaces this module in each bundle: see scripts/build/bundle.ts.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { compile } from './compile.ts';

/** The package's folder, or undefined when its code has been bundled into another program. */
export function packageRoot(): string | undefined {
  return fileURLToPath(new URL('../..', import.meta.url));
}

export function wasmBytes(name: string): Uint8Array<ArrayBuffer> {
  return readFileSync(new URL(`../../wasm/modules/${name}.wasm`, import.meta.url));
}

/** Call it with a literal name, which the build replaces by the module's bytes. */
export const wasmModule = (name: string): WebAssembly.Module => compile(wasmBytes(name));
