// Awkward X25519 points. Nothing here needs Node.
export const P = 2n ** 255n - 19n;

export const encode = (value: bigint, length = 32) =>
  Uint8Array.from({ length }, (_, i) => Number((value >> BigInt(8 * i)) & 0xffn));

/** Each value as it is, and with bit 255 set, which X25519 ignores. */
const encodings = (values: bigint[]) => values.flatMap((value) => [encode(value), encode(value + 2n ** 255n)]);

const ORDER_EIGHT = [
  0xb8495f16056286fdb1329ceb8d09da6ac49ff1fae35616aeb8413b7c7aebe0n,
  0x57119fd0dd4e22d8868e1c58c45c44045bef839c55b1d0b1248c50a3bc959c5fn,
];

/** Every encoding for which X25519 gives all zeros. */
export const LOW_ORDER_POINTS = encodings([0n, 1n, P - 1n, ...ORDER_EIGHT, P, P + 1n]);

/** The other values from p up, the neighbours of the low-order points, and the base point. */
export const UNUSUAL_POINTS = encodings([
  ...Array.from({ length: 17 }, (_, i) => P + 2n + BigInt(i)),
  ...[2n, 9n, P - 2n],
  ...ORDER_EIGHT.flatMap((value) => [value - 1n, value + 1n]),
]);

/** A copy of a hybrid's public key or ciphertext, with another point at its end. */
export function withPoint(bytes: Uint8Array, point: Uint8Array) {
  const copy = Uint8Array.from(bytes);
  copy.set(point, copy.length - point.length);
  return copy;
}
