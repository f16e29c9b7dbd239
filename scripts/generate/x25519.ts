// The base point's combs for X25519, from the definition of edwards25519 in RFC 7748.
import { curveFiles, field, type Point } from './combs.ts';

const P = 2n ** 255n - 19n;
const { reduce, power, divide } = field(P);
const D = divide(-121665n, 121666n);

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

export const files = (): Record<string, string> =>
  curveFiles({
    name: 'x25519',
    prime: P,
    order: 2n ** 252n + 0x14def9dea2f79cd65812631a5cf5d3edn,
    group: { base: basePoint(), add, negate: ([x, y]) => [-x, y] },
    entry: {
      holds: '(y + x) / 2, (y - x) / 2 and dxy, on the Edwards curve',
      of: ([x, y]) => [divide(y + x, 2n), divide(y - x, 2n), reduce(D * x * y)],
    },
    native: { combs: 13, teeth: 5, spacing: 4 },
    wasm: { combs: 3, teeth: 5, spacing: 18 },
  });
