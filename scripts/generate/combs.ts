// What the curves' generators share: arithmetic modulo a prime, signed combs, and the two files of a curve.
import { array, range } from './ring.ts';

export function field(prime: bigint) {
  const reduce = (value: bigint): bigint => ((value % prime) + prime) % prime;
  function power(base: bigint, exponent: bigint): bigint {
    let result = 1n;
    for (const bit of exponent.toString(2)) result = reduce(result * result * (bit === '1' ? base : 1n));
    return result;
  }
  /** By Euclid's algorithm, keeping `factor * bottom = remainder * top`. */
  function divide(top: bigint, bottom: bigint): bigint {
    let [remainder, next, factor, nextFactor] = [prime, reduce(bottom), 0n, top];
    while (next !== 0n) {
      const quotient = remainder / next;
      [remainder, next] = [next, remainder - quotient * next];
      [factor, nextFactor] = [nextFactor, factor - quotient * nextFactor];
    }
    return reduce(factor);
  }
  return { reduce, power, divide };
}

export type Point = readonly [x: bigint, y: bigint];

export interface Group {
  base: Point;
  add(left: Point, right: Point): Point;
  negate(point: Point): Point;
}

export interface Shape {
  combs: number;
  teeth: number;
  spacing: number;
}

/** Every entry of every comb, as native/curves/scalar.h describes them. */
function combEntries({ base, add, negate }: Group, { combs, teeth, spacing }: Shape): Point[] {
  const powers = [base];
  while (powers.length < combs * teeth) {
    powers.push(range(spacing).reduce((point: Point) => add(point, point), powers[powers.length - 1]));
  }
  return range(combs).flatMap((comb) =>
    range(2 ** (teeth - 1)).map((entry) =>
      powers
        .slice(comb * teeth, (comb + 1) * teeth)
        .map((point, tooth) => (tooth === teeth - 1 || (entry >> tooth) & 1 ? point : negate(point)))
        .reduce(add),
    ),
  );
}

/** Little-endian digits, as C literals. */
const digits = (value: bigint, count: number, bits: number): string[] =>
  range(count).map((i) => {
    const digit = BigInt.asUintN(bits, value >> BigInt(bits * i));
    return `0x${digit.toString(16).padStart(bits / 4, '0')}`;
  });

/** Combs must cover more bits than a scalar has. WebAssembly has fewer of them, because its users download them. */
export interface Shapes {
  native: Shape;
  wasm: Shape;
}

interface Curve extends Shapes {
  name: string;
  prime: bigint;
  order: bigint;
  group: Group;
  entry: { holds: string; of(point: Point): bigint[] };
}

const wordCount = (prime: bigint): number => Math.ceil(prime.toString(2).length / 64);

export const constant = (name: string, value: bigint, prime: bigint): string =>
  array(`static const uint64_t ${name}`, digits(value, wordCount(prime), 64), 4);

/** What every field of the curve includes, with any more constants, and the tables that only one of them defines. */
export function curveFiles(curve: Curve, more = ''): Record<string, string> {
  const { name, prime, order, group, entry } = curve;
  const words = wordCount(prime);
  const byPlatform = (text: (shape: Shape) => string) =>
    `\n#ifdef __wasm__\n${text(curve.wasm)}#else\n${text(curve.native)}#endif\n`;
  const sizes = ({ combs, teeth, spacing }: Shape) =>
    `enum { COMBS = ${combs}, COMB_TEETH = ${teeth}, COMB_SPACING = ${spacing} };\n`;
  const table = (shape: Shape) => {
    const values = combEntries(group, shape).flatMap(entry.of);
    const literals = values.flatMap((value) => digits(value, words, 64));
    return array(`const uint64_t pq_${name}_combs`, literals, 4).trimStart();
  };
  return {
    [`native/curves/generated/${name}.inc`]: [
      '#include <stdint.h>\n',
      constant('PRIME', prime, prime),
      more,
      `\n/* An entry is ${entry.holds}. */\nextern const uint64_t pq_${name}_combs[];`,
      byPlatform(sizes),
    ].join(''),
    [`native/curves/generated/${name}_table.inc`]:
      array(`const uint8_t pq_${name}_order`, digits(order, 8 * words, 8).reverse(), 16) + byPlatform(table),
  };
}
