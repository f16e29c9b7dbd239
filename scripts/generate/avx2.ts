// The roots of the AVX2 NTTs, in the lane order that native/backends/avx2/kernels.h draws, and the compaction shuffles.
import { array, DSA, KEM, range } from './ring.ts';

/** In each of the last three layers, which of a pair of vectors' blocks each 32-bit lane belongs to. */
const LANE_BLOCKS = [
  [0, 0, 0, 0, 1, 1, 1, 1],
  [0, 1, 0, 1, 2, 3, 2, 3],
  [0, 1, 2, 3, 4, 5, 6, 7],
];

/** The forward roots' indices for one pair of vectors, of `pairs`, in one of those layers. */
function laneIndices(pairs: number, pair: number, layer: number): number[] {
  return LANE_BLOCKS[layer].map((block) => (2 << layer) * (pairs + pair) + block);
}

/** The inverse transform takes each layer's roots in reverse. */
function mirror(index: number): number {
  return index === 0 ? 0 : 3 * 2 ** Math.floor(Math.log2(index)) - 1 - index;
}

function kemTables(): string {
  const withTwists = (roots: number[]): number[] => {
    const scaled = roots.map((root) => KEM.montgomery(root));
    return [...scaled, ...scaled.map((root) => KEM.twist(root))];
  };
  const table = (root: (index: number) => number): number[] => {
    const blocks = range(16).map((block) => range(8).map(() => block));
    const lanes = range(3).flatMap((layer) => range(8).map((pair) => laneIndices(8, pair, layer)));
    return [...blocks, ...lanes].flatMap((indices) => withTwists(indices.flatMap((i) => [root(i), root(i)])));
  };
  const scale = KEM.montgomery(KEM.inverse(128));
  const inverse = (index: number): number => KEM.multiply(KEM.zeta(mirror(index)), index >= 64 ? scale : 1);
  const gammas = range(16).flatMap((vector) =>
    withTwists(range(4).flatMap((i) => [1, KEM.zeta(64 + 4 * vector + i), 1, -KEM.zeta(64 + 4 * vector + i)])),
  );
  const declare = (name: string, values: number[]): string =>
    array(`alignas(32) static const int16_t ${name}`, values, 16);
  return (
    declare(
      'FORWARD_ROOTS',
      table((index) => KEM.zeta(index)),
    ) +
    declare('INVERSE_ROOTS', table(inverse)) +
    declare('GAMMAS', gammas)
  );
}

function dsaTables(name: string, root: (index: number) => number): string {
  const blocks = range(32).flatMap((index) => [root(index), DSA.quotient(root(index))]);
  const lanes = range(16 * 3).flatMap((i) => {
    const roots = laneIndices(16, Math.floor(i / 3), i % 3).map(root);
    return [...roots.map((value) => DSA.quotient(value)), ...roots];
  });
  return (
    array(`static const int32_t ${name}_BLOCKS`, blocks, 8) +
    array(`alignas(64) static const int32_t ${name}_LANES`, lanes, 8)
  );
}

export function files(): Record<string, string> {
  const scale = DSA.montgomery(DSA.inverse(256));
  const compact = range(256).flatMap((mask) => {
    const kept = range(8).filter((lane) => (mask >> lane) & 1);
    return range(8).flatMap((lane) => (lane < kept.length ? [2 * kept[lane], 2 * kept[lane] + 1] : [128, 128]));
  });
  return {
    'native/backends/avx2/generated/compact.inc': array('alignas(64) const uint8_t pq_avx2_compact', compact, 16),
    'native/backends/avx2/generated/mlkem_roots.inc': kemTables(),
    'native/backends/avx2/generated/mldsa_roots.inc':
      dsaTables('FORWARD', (index) => DSA.zeta(index)) +
      dsaTables('INVERSE', (index) => DSA.multiply(DSA.zeta(mirror(index)), index < 2 ? scale : 1)),
  };
}
