import type { Platform } from './binary.ts';
import { compile } from './compile.ts';
import { wasmBytes } from './files.ts';
import { wasmBinary } from './wasm.ts';

export const platform: Platform = { openWasm: () => wasmBinary(compile(wasmBytes())) };
