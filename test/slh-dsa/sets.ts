// The twelve sets. Nothing here needs Node.
import { ALGORITHMS, type DsaAlgorithm } from '../../lib/table/algorithms.ts';
import { SLH_DSA } from '../../lib/table/families.ts';

export const SLH_ROWS = ALGORITHMS.filter(({ family }) => family === SLH_DSA) as DsaAlgorithm[];
export const SLH_SETS = SLH_ROWS.map(({ exported }) => exported);
export const SLH_NAMES = SLH_ROWS.map(({ name }) => name);

/** The `f` sets sign ten to twenty times as fast as the `s` sets, and between them use every kernel at every n. */
export const isFast = (name: string) => name.endsWith('f');
