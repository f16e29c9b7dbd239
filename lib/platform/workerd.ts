// Cloudflare Workers and Vercel's edge runtime may not compile WebAssembly, so there the build imports each module.
import type { Platform } from './binary.ts';

export const HAS_ADDONS = false;

export const platform: Platform = { isolatesRequests: true };
