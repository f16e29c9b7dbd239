// The tables of the WebAssembly kernels. wasm/ntt.h, bits.h and reject.h say how each is read.
import { array, DSA, KEM, type Ring, range } from './ring.ts';

/** A swizzle gives zero for this index. */
const NOTHING = 128;

/**
 * The `count` roots, then the first 16 again times the 2^bits / count that an inverse transform owes, then the Barrett
 * quotients of all those. Each is repeated to fill 32 bits.
 */
function roots(ring: Ring, count: number, quotientBits: number): string {
  const zetas = range(count).map((i) => ring.zeta(i));
  const scale = ring.montgomery(ring.inverse(count));
  const values = [...zetas, ...zetas.slice(0, 16).map((zeta) => ring.multiply(zeta, scale))];
  const table = [...values, ...values.map((root) => ring.quotient(root, quotientBits))];
  const units = table.flatMap((x) => range(32 / ring.bits).map(() => x));
  return array(`static alignas(16) const int${ring.bits}_t ROOTS`, units, 256 / ring.bits);
}

/** The five vectors of a `layout`, for four fields that fill `size` bytes. */
function layout(size: number): number[] {
  const width = 2 * size;
  const first = (lane: number): number => (lane * width) >> 3;
  const last = (lane: number): number => (lane * width + width - 1) >> 3;
  const shift = (lane: number): number => (lane * width) & 7;
  const words = (value: (lane: number) => number): number[] => range(4).flatMap((lane) => [value(lane), 0, 0, 0]);
  const scatter = (lanes: number[]): number[] =>
    range(16).map((byte) => {
      const lane = lanes.find((lane) => first(lane) <= byte && byte <= last(lane));
      return lane === undefined ? NOTHING : 4 * lane + byte - first(lane);
    });
  return [
    ...range(16).map((i) => first(i >> 2) + (i & 3)),
    ...words((lane) => 1 << (6 - shift(lane))),
    ...words((lane) => 1 << shift(lane)),
    ...scatter([0, 2]),
    ...scatter([1, 3]),
  ];
}

/** The bytes of the 16-bit lanes whose bit is set in `mask`. Whatever follows them is never kept. */
function compaction(mask: number): number[] {
  const bytes = range(16).filter((byte) => (mask >> (byte >> 1)) & 1);
  return range(16).map((i) => bytes[i] ?? 0);
}

export function files(): Record<string, string> {
  const layouts = range(13).flatMap((i) => layout(i + 1));
  return {
    'wasm/generated/mlkem_roots.inc': roots(KEM, 128, 15),
    'wasm/generated/mldsa_roots.inc': roots(DSA, 256, 32),
    'wasm/generated/tables.inc':
      array('alignas(16) const uint8_t pq_wasm_layouts', layouts, 16) +
      array('alignas(16) const uint8_t pq_wasm_compactions', range(256).flatMap(compaction), 16),
  };
}
