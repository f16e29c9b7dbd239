import type { Platform } from './binary.ts';
import { checkWasm } from './compile.ts';

export const HAS_ADDONS = false;

export const platform: Platform = { checkWasm };
