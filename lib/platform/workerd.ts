// Cloudflare Workers may not compile WebAssembly at run time, only import it.
// @ts-expect-error: TypeScript does not know that workerd gives a WebAssembly.Module.
import core from '../../wasm/pqmagic.wasm';
import type { Platform } from './binary.ts';
import { wasmBinary } from './wasm.ts';

export const platform: Platform = { openWasm: () => wasmBinary(core) };
