// The NEON back end's roots, in the order that native/backends/neon/ntt.S reads them, and its table for rejection sampling.
import { array, DSA, KEM, type Ring, range } from './ring.ts';

/** One vector of factors and one of their quotients by q, for a Barrett product. The factors share the lanes evenly. */
function twiddle(ring: Ring, factors: number[]): number[] {
  const lanes = 128 / ring.bits;
  const spread = range(lanes).map((lane) => factors[Math.floor((lane * factors.length) / lanes)]);
  return [...spread, ...spread.map((factor) => ring.quotient(factor, ring.bits - 1))];
}

type Factor = (root: number) => number;

/** The numbers of the roots for layers across eight vectors, from distance 1 up. The first of them is `first`. */
const across = (first: number, layers: number): number[] =>
  range(layers).flatMap((layer) => range(4 >> layer).map((i) => (first >> layer) + i));

/** Eight factors, each followed by its quotient. Any that are left out are 1. */
const shared = (ring: Ring, factors: number[]): number[] =>
  range(8).flatMap((i) => [factors[i] ?? 1, ring.quotient(factors[i] ?? 1, ring.bits - 1)]);

/** The roots of each pass. The eighth shared root is `scale` in the outer pass, and 1 in the middle one. */
function passes(
  ring: Ring,
  way: 'forward' | 'inverse',
  factor: Factor,
  scale = 1,
): Record<'outer' | 'middle' | 'inner', number[]> {
  const spans = range(ring.bits / 4);
  const middle = (span: number): number[] => across(4 * (spans.length + span), ring.bits === 32 ? 3 : 2);
  // Transposed, lane i of a four belongs to its i-th vector.
  const inner = (span: number): number[][] => {
    const fours = [0, 4].map((first) => range(4).map((i) => 8 * (spans.length + span) + first + i));
    const halves = fours.flatMap((roots) => [0, 1].map((half) => roots.map((root) => 2 * root + half)));
    return way === 'forward' ? [...fours, ...halves] : [...halves, ...fours];
  };
  return {
    outer: shared(ring, [...across(4, 3).map(factor), scale]),
    middle: spans.flatMap((span) => shared(ring, middle(span).map(factor))),
    inner: spans.flatMap(inner).flatMap((roots) => twiddle(ring, roots.map(factor))),
  };
}

function forward(ring: Ring): number[] {
  const { outer, middle, inner } = passes(ring, 'forward', (root) => ring.zeta(root));
  return [...outer, ...middle, ...inner];
}

/** The scale is folded into the roots of one layer: those for which `scaled` holds. */
function inverse(ring: Ring, size: number, scaled: (root: number) => boolean): number[] {
  const scale = ring.montgomery(ring.inverse(size));
  const factor = (root: number): number => ring.multiply(ring.inverse(ring.zeta(root)), scaled(root) ? scale : 1);
  const { outer, middle, inner } = passes(ring, 'inverse', factor, scale);
  // ML-KEM scales in its first layer, so it reads the outer roots twice.
  return [...(ring === KEM ? outer : []), ...inner, ...middle, ...outer];
}

/** For each mask of eight lanes of `width` bytes, the bytes that bring those lanes to the front. */
function compaction(width: number): number[] {
  const all = range(8 * width);
  return range(256).flatMap((mask) => {
    const bytes = all.filter((byte) => (mask >> Math.floor(byte / width)) & 1);
    return all.map((i) => bytes[i] ?? 0);
  });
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
    'native/backends/neon/generated/mlkem_tables.inc':
      array('alignas(32) static const int16_t FORWARD', forward(KEM), 16) +
      array('alignas(32) static const int16_t INVERSE', kemInverse, 16) +
      array('alignas(32) static const int16_t GAMMAS', gammas, 16) +
      array('alignas(32) static const int16_t MONTGOMERY', twiddle(KEM, [KEM.montgomery(1)]), 16),
    'native/backends/neon/generated/mldsa_tables.inc':
      array('alignas(32) static const int32_t FORWARD', forward(DSA), 8) +
      array('alignas(32) static const int32_t INVERSE', dsaInverse, 8),
    'native/backends/neon/generated/compaction.inc':
      array('alignas(16) const uint8_t pq_neon_compaction', compaction(2), 32) +
      array('alignas(8) const uint8_t pq_neon_byte_compaction', compaction(1), 32),
  };
}
