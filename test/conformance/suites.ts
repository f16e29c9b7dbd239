// Every set of public vectors that a back end must pass.
import { ACVP } from './acvp.ts';
import { CCTV } from './cctv.ts';
import type { Suite } from './suite.ts';
import { X_WING } from './xwing.ts';

export const SUITES: [string, Suite][] = [...ACVP, ...CCTV, ...X_WING];
