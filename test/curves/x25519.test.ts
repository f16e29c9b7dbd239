// Each field of X25519 against BigInt at the bounds that its header states, and the curve over it against node:crypto.
import { describe, expect, test } from 'vitest';
import { BASE_POINT, range, seeded, x25519 } from './oracle.ts';
import { join, MULX, NARROW, openProbe, pairs, split, toWords, WIDE } from './probe.ts';
import { encode, LOW_ORDER_POINTS, P, UNUSUAL_POINTS } from './x25519-points.ts';

const OPERATIONS = ['load', 'store', 'add', 'subtract', 'multiply', 'square', 'scale', 'lowOrder', 'base', 'ladder'];
const WORD_WIDTHS = [64n, 64n, 64n, 64n];

const reduce = (value: bigint) => ((value % P) + P) % P;

/** Limbs that are each zero, one, full, at or next to their limit, or anything below it. */
function mixtures(widths: bigint[], limits: bigint[]) {
  const mixed = range(300).map((n) =>
    toWords(seeded(`limbs ${n}`, 8 * widths.length)).map((word, i) => {
      const choices = [0n, 1n, 2n ** widths[i] - 1n, limits[i] - 1n, limits[i] - 1n, limits[i] - 2n, word % limits[i]];
      return choices[Number(word % 7n)];
    }),
  );
  return [limits.map((limit) => limit - 1n), ...mixed];
}

const nearP = (widths: bigint[]) =>
  [0n, 1n, 19n, P - 1n, P, P + 1n, P + 18n, P + 19n].map((value) => split(value, widths));

function limbField(name: string, flags: string[], widths: bigint[]) {
  const [tight, loose] = [1n, 3n].map((times) => widths.map((width) => (times << width) + 2n ** 12n));
  const within = (limits: bigint[]) => (limbs: bigint[]) => limits.every((limit, i) => limbs[i] < limit);
  return {
    name,
    flags,
    widths,
    tight: [...nearP(widths), ...mixtures(widths, tight)],
    loose: [...nearP(widths), ...mixtures(widths, loose)],
    isTight: within(tight),
    isLoose: within(loose),
  };
}

function mulxField() {
  const widths = WORD_WIDTHS;
  const limit = 2n ** 255n + 2n ** 23n;
  const loose = [...nearP(widths), ...mixtures(widths, Array(4).fill(2n ** 64n))];
  return {
    name: 'four words with MULX',
    flags: MULX,
    widths,
    tight: [split(limit - 1n, widths), ...loose.map((limbs) => split(join(limbs, widths) % limit, widths))],
    loose,
    isTight: (limbs: bigint[]) => join(limbs, widths) < limit,
    isLoose: (limbs: bigint[]) => join(limbs, widths) < 2n ** 256n,
  };
}

const FIELDS = [
  limbField(
    'ten limbs',
    NARROW,
    range(10).map((i) => BigInt(26 - (i % 2))),
  ),
  limbField('five limbs', WIDE, Array(5).fill(51n)),
  mulxField(),
].filter(({ flags }) => flags);

describe.each(FIELDS)('the field of $name', async ({ flags, widths, tight, loose, isTight, isLoose }) => {
  const ask = await openProbe('x25519_probe.c', 'x25519.c', flags, OPERATIONS);
  const value = (limbs: bigint[]) => join(limbs, widths);

  const scalings = loose.flatMap((limbs) => [1n, 121666n, 2n ** 17n - 1n].map((factor) => [limbs, [factor]]));
  test.each([
    ['add', pairs(tight), (f, g) => value(f) + value(g), isLoose],
    ['subtract', pairs(tight), (f, g) => value(f) - value(g), isLoose],
    ['multiply', pairs(loose), (f, g) => value(f) * value(g), isTight],
    ['square', pairs(loose), (f) => value(f) ** 2n, isTight],
    ['scale', scalings, (f, [factor]) => value(f) * factor, isTight],
  ])('%s is right, and within its bound, at the extremes', async (operation, requests, expected, bounded) => {
    const answers = await ask(operation, requests);
    expect(answers.map((limbs) => reduce(value(limbs)))).toEqual(requests.map(([f, g]) => reduce(expected(f, g))));
    expect(answers.filter((limbs) => !bounded(limbs))).toEqual([]);
  });

  test('store gives the one value below p', async () => {
    const answers = await ask(
      'store',
      tight.map((limbs) => [limbs]),
    );
    expect(answers.map((words) => join(words, WORD_WIDTHS))).toEqual(tight.map((limbs) => reduce(value(limbs))));
  });

  test('load takes every bit but the last', async () => {
    const values = [...range(256).map((bit) => 1n << BigInt(bit)), 2n ** 256n - 1n];
    const answers = await ask(
      'load',
      values.map((one) => [split(one, WORD_WIDTHS)]),
    );
    expect(answers.map(value)).toEqual(values.map((one) => BigInt.asUintN(255, one)));
  });

  const scalars = [encode(0n), encode(2n ** 256n - 1n), ...range(300).map((n) => seeded(`scalar ${n}`))];
  const points = [...UNUSUAL_POINTS, ...range(200).map((n) => seeded(`point ${n}`))];
  const resultOf = (words: bigint[]) => encode(join(words, WORD_WIDTHS));

  test('the combs agree with node:crypto, on each single bit and on random scalars', async () => {
    const all = [...scalars, ...range(256).map((bit) => encode(1n << BigInt(bit)))];
    const answers = await ask(
      'base',
      all.map((scalar) => [toWords(scalar)]),
    );
    expect(answers.map(resultOf)).toEqual(all.map((scalar) => x25519(scalar, BASE_POINT)));
  });

  test('the ladder agrees with node:crypto, on random and non-canonical points', async () => {
    const answers = await ask(
      'ladder',
      points.map((point, i) => [toWords(scalars[i]), toWords(point)]),
    );
    expect(answers.map(resultOf)).toEqual(points.map((point, i) => x25519(scalars[i], point)));
  });

  test('a point has low order just when node:crypto refuses it and the ladder gives zero', async () => {
    const all = [...LOW_ORDER_POINTS, ...points];
    const verdicts = await ask(
      'lowOrder',
      all.map((point) => [toWords(point)]),
    );
    expect(all.filter((_, i) => verdicts[i][0] === 1n)).toEqual(LOW_ORDER_POINTS);
    const answers = await ask(
      'ladder',
      LOW_ORDER_POINTS.map((point, i) => [toWords(scalars[i]), toWords(point)]),
    );
    expect(answers.map(resultOf)).toEqual(LOW_ORDER_POINTS.map(() => encode(0n)));
    for (const [i, point] of LOW_ORDER_POINTS.entries()) expect(() => x25519(scalars[i], point)).toThrow(/deriv/i);
  });
});
