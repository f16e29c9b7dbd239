// The base point's combs, as native/curves/x25519.h describes them, from the definition of edwards25519 in RFC 7748.
import { array, range } from './ring.ts';

const COMBS = 4;
const TEETH = 5;
const SPACING = 13;

const P = 2n ** 255n - 19n;
const ORDER = 2n ** 252n + 0x14def9dea2f79cd65812631a5cf5d3edn;

const reduce = (value: bigint): bigint => ((value % P) + P) % P;

function power(base: bigint, exponent: bigint): bigint {
  let result = 1n;
  for (const bit of exponent.toString(2)) result = reduce(result * result * (bit === '1' ? base : 1n));
  return result;
}

const divide = (top: bigint, bottom: bigint): bigint => reduce(top * power(bottom, P - 2n));

const D = divide(-121665n, 121666n);

type Point = readonly [x: bigint, y: bigint];

function add([x1, y1]: Point, [x2, y2]: Point): Point {
  const cross = reduce(D * x1 * x2 * y1 * y2);
  return [divide(x1 * y2 + x2 * y1, 1n + cross), divide(y1 * y2 + x1 * x2, 1n - cross)];
}

/** The point with u = 9. Either sign of x serves, since only u is ever given out. */
function basePoint(): Point {
  const y = divide(9n - 1n, 9n + 1n);
  const square = divide(y * y - 1n, D * y * y + 1n);
  const root = power(square, (P + 3n) / 8n);
  return [reduce(root * root) === square ? root : reduce(root * power(2n, (P - 1n) / 4n)), y];
}

/** Little-endian digits, as C literals. */
const digits = (value: bigint, count: number, bits: number): string[] =>
  range(count).map((i) => {
    const digit = BigInt.asUintN(bits, value >> BigInt(bits * i));
    return `0x${digit.toString(16).padStart(bits / 4, '0')}`;
  });

export function files(): Record<string, string> {
  const teeth = [basePoint()];
  while (teeth.length < COMBS * TEETH) {
    teeth.push(range(SPACING).reduce((point: Point) => add(point, point), teeth[teeth.length - 1]));
  }
  const words = range(COMBS).flatMap((comb) =>
    range(2 ** (TEETH - 1)).flatMap((entry) => {
      const [x, y] = teeth
        .slice(comb * TEETH, (comb + 1) * TEETH)
        .map(([x, y], tooth): Point => [tooth === TEETH - 1 || (entry >> tooth) & 1 ? x : -x, y])
        .reduce(add);
      return [divide(y + x, 2n), divide(y - x, 2n), reduce(D * x * y)].flatMap((value) => digits(value, 4, 64));
    }),
  );
  const offset = ORDER + 2n ** BigInt(COMBS * TEETH * SPACING) - 1n;
  return {
    'native/curves/generated/x25519_table.inc':
      array('const uint64_t pq_x25519_combs', words, 4) +
      array('const uint8_t pq_x25519_comb_offset', digits(offset, 33, 8), 11),
  };
}
