import type { Platform } from '../binary.ts';
import { wasmBinary } from '../wasm.ts';
import { wasmBytes } from './files.ts';
import { compile } from './wasm.ts';

export const platform: Platform = { openWasm: () => wasmBinary(compile(wasmBytes())) };
