import type { Platform } from './binary.ts';
import { checkWasm } from './compile.ts';

export const platform: Platform = { checkWasm };
