// The NEON back end's roots, in the order that native/neon/ntt.h reads them, and its table for rejection sampling.
import { array, DSA, KEM, type Ring, range } from './ring.ts';

/** One vector of factors and one of their quotients by q, for a Barrett product. The factors share the lanes evenly. */
function twiddle(ring: Ring, factors: number[]): number[] {
  const lanes = 128 / ring.bits;
  const spread = range(lanes).map((lane) => factors[Math.floor((lane * factors.length) / lanes)]);
  return [...spread, ...spread.map((factor) => ring.quotient(factor, ring.bits - 1))];
}

/** The roots that the layers across `vectors` vectors take, by their numbers, below root number `top`. */
function across(top: number, vectors: number): number[][][] {
  return range(Math.log2(vectors)).map((layer) => range(2 ** layer).map((i) => [top * 2 ** layer + i]));
}

/** The same for every layer of one of the eight blocks. The last two work within each pair of vectors. */
function block(ring: Ring, index: number): number[][][] {
  const vectors = ring.bits / 4;
  const within = (roots: number): number[][] =>
    range(vectors / 2).map((pair) => range(roots).map((i) => (((8 + index) * vectors) / 2 + pair) * roots + i));
  return [...across(8 + index, vectors), within(2), within(4)];
}

function forward(ring: Ring): number[] {
  const layers = [...across(1, 8), ...range(8).flatMap((index) => block(ring, index))];
  const zetas = (roots: number[]): number[] => roots.map((root) => ring.zeta(root));
  return layers.flat().flatMap((roots) => twiddle(ring, zetas(roots)));
}

/** The scale comes first. It is folded into the roots of one layer: those for which `scaled` holds. */
function inverse(ring: Ring, size: number, scaled: (root: number) => boolean): number[] {
  const scale = ring.montgomery(ring.inverse(size));
  const layers = [...range(8).flatMap((index) => block(ring, index).reverse()), ...across(1, 8).reverse()];
  const factor = (root: number): number => ring.multiply(ring.inverse(ring.zeta(root)), scaled(root) ? scale : 1);
  return [...twiddle(ring, [scale]), ...layers.flat().flatMap((roots) => twiddle(ring, roots.map(factor)))];
}

/** For each mask of eight 16-bit lanes, the bytes that bring those lanes to the front. */
function compaction(mask: number): number[] {
  const bytes = range(16).filter((byte) => (mask >> (byte >> 1)) & 1);
  return range(16).map((i) => bytes[i] ?? 0);
}

export function files(): Record<string, string> {
  const gamma = (pair: number): number => KEM.zeta(64 + (pair >> 1)) * (pair % 2 ? -1 : 1);
  const gammas = range(16).flatMap((i) =>
    twiddle(
      KEM,
      range(128)
        .map(gamma)
        .slice(8 * i, 8 * i + 8),
    ),
  );
  const kemInverse = inverse(KEM, 128, (root) => root >= 64);
  const dsaInverse = inverse(DSA, 256, (root) => root === 1);
  return {
    'native/neon/mlkem_tables.inc':
      array('alignas(32) static const int16_t FORWARD', forward(KEM), 16) +
      array('alignas(32) static const int16_t INVERSE', kemInverse, 16) +
      array('alignas(32) static const int16_t GAMMAS', gammas, 16) +
      array('alignas(32) static const int16_t MONTGOMERY', twiddle(KEM, [KEM.montgomery(1)]), 16),
    'native/neon/mldsa_tables.inc':
      array('alignas(32) static const int32_t FORWARD', forward(DSA), 8) +
      array('alignas(32) static const int32_t INVERSE', dsaInverse, 8),
    'native/neon/compaction.inc': array(
      'alignas(16) const uint8_t pq_neon_compaction',
      range(256).flatMap(compaction),
      32,
    ),
  };
}
