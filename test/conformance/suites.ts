// Every set of public vectors that a back end must pass.
import { ACVP } from './acvp.ts';
import { CCTV } from './cctv.ts';
import { HYBRID } from './hybrid.ts';
import type { Suite } from './suite.ts';

export const SUITES: [string, Suite][] = [...ACVP, ...CCTV, ...HYBRID];
