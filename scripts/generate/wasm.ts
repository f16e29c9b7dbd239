// The layouts by which the WebAssembly kernels pack and unpack. wasm/bits.h says how they are read.
import { array, range } from './ring.ts';

/** A swizzle gives zero for this index. */
const NOTHING = 128;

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

export function files(): Record<string, string> {
  const layouts = range(13).flatMap((i) => layout(i + 1));
  return { 'wasm/generated/tables.inc': array('alignas(16) const uint8_t pq_wasm_layouts', layouts, 16) };
}
