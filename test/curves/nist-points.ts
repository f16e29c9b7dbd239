// P-256 and P-384, with their awkward scalars and points. Nothing here needs Node.
import { field } from '../../scripts/generate/combs.ts';
import { encode } from './x25519-points.ts';

interface Constants {
  name: string;
  /** Its name in node:crypto. */
  alias: string;
  bytes: number;
  p: bigint;
  b: bigint;
  order: bigint;
  /** A point whose y stays within its bytes when p is added. */
  smallY: [bigint, bigint];
}

function describe(constants: Constants) {
  const { bytes, p, b, order, smallY } = constants;
  const { reduce, power } = field(p);
  const limit = 2n ** BigInt(8 * bytes);
  const number = (value: bigint) => encode(value, bytes).reverse();
  const point = (x: bigint, y: bigint, form = 4) => Uint8Array.of(form, ...number(x), ...number(y));

  /** The first point from x on, in steps of `step`. A square root is one power, as p is 3 modulo 4. */
  function nearest(x: bigint, step: bigint, constant = b): [bigint, bigint] {
    const square = reduce(x ** 3n - 3n * x + constant);
    const y = power(square, (p + 1n) / 4n);
    return reduce(y * y) === square ? [x, y] : nearest(x + step, step, constant);
  }

  const [x, y] = nearest(1n, 1n);
  const [, yAtZero] = nearest(0n, 1n);
  const edges = [
    [0n, yAtZero],
    [x, y],
    smallY,
    nearest(p - 1n, -1n),
    nearest(limit / 2n, 1n),
    nearest(2n ** 96n - 1n, -1n),
  ];
  return {
    ...constants,
    limit,
    number,
    point,
    /** With a coordinate that is zero, tiny, next to p, or a long run of one bit. */
    unusualPoints: edges.flatMap(([x, y]) => [point(x, y), point(x, p - y)]),
    badPoints: [
      // A good point under the first byte of infinity, of a compressed point, of X9.62's hybrid form, and of nothing.
      ...[0, 2, 3, 5, 6, 7, 0x84].map((form) => point(x, y, form)),
      // Good points modulo p.
      ...[point(p, yAtZero), point(x + p, y), point(smallY[0], smallY[1] + p)],
      // Off the curve.
      ...[point(x, y + 1n), point(y, x), point(x, 0n), point(0n, 0n), point(...nearest(1n, 1n, b + 1n))],
      ...[point(0n, 0n, 0), point(limit - 1n, limit - 1n)],
    ],
    badScalars: [0n, order, order + 1n, limit - 1n].map(number),
  };
}

export type NistCurve = ReturnType<typeof describe>;

export const P256 = describe({
  name: 'P-256',
  alias: 'prime256v1',
  bytes: 32,
  p: 0xffffffff00000001000000000000000000000000ffffffffffffffffffffffffn,
  b: 0x5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604bn,
  order: 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551n,
  smallY: [0xd7325d7646cd60d80a92738ceb345f844cffaf35841022cab176f692de8de1d7n, 5n],
});

export const P384 = describe({
  name: 'P-384',
  alias: 'secp384r1',
  bytes: 48,
  p: 0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffff0000000000000000ffffffffn,
  b: 0xb3312fa7e23ee7e4988e056be3f82d19181d9c6efe8141120314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aefn,
  order: 0xffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db248b0a77aecec196accc52973n,
  smallY: [0x2261b2bf605c22f2f3aef6338719b2c486388ad5240719a5257315969ef01ba27f0a104c89704773a81fdabee6ab5c78n, 1n],
});
