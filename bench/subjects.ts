// The algorithms that benchmarks measure, by their names in the library's table.
import type { Algorithms, Dsa, Kem } from '../lib/index.ts';
import { ALGORITHMS, algorithmNamed, isDsa } from '../lib/table/algorithms.ts';
import { type Family, HYBRID, ML_DSA, ML_KEM } from '../lib/table/families.ts';

export type Algorithm = string;

/** In microseconds. A batch, or several inputs, of anything slower would take up a whole run. */
const SLOW = 1000;

export const FAMILIES = [...new Set(ALGORITHMS.map(({ family }) => family))].sort((a, b) => a.id - b.id);

export const algorithmsOf = (wanted: Family): Algorithm[] =>
  ALGORITHMS.filter(({ family }) => family === wanted).map(({ name }) => name);

export const ALL_ALGORITHMS = FAMILIES.flatMap(algorithmsOf);
/** Those that every peer has. */
export const LATTICE_ALGORITHMS = [ML_KEM, ML_DSA].flatMap(algorithmsOf);
export const HYBRID_ALGORITHMS = algorithmsOf(HYBRID);

export const signs = (algorithm: Algorithm): boolean => isDsa(algorithmNamed(algorithm));

export const isSlow = (algorithm: Algorithm): boolean =>
  Object.values(algorithmNamed(algorithm).cost).some((cost) => cost > SLOW);

/** noble's exports have the same names. */
export const exportOf = (algorithm: Algorithm): string => algorithmNamed(algorithm).exported;

export const schemeOf = (algorithms: Algorithms, algorithm: Algorithm): Kem | Dsa =>
  algorithms[exportOf(algorithm) as keyof Algorithms];
