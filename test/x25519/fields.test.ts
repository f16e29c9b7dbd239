// Each field against BigInt at the bounds that its header states, and the curve over it against node:crypto.
import { describe, expect, test } from 'vitest';
import { backend } from '../../lib/index.ts';
import { build, compile } from '../../scripts/build/native.ts';
import { capture } from '../conformance/driver.ts';
import { BASE_POINT, seeded, x25519 } from './oracle.ts';
import { encode, LOW_ORDER_POINTS, P, UNUSUAL_POINTS } from './points.ts';

const OPERATIONS = [
  'load',
  'store',
  'add',
  'subtract',
  'multiply',
  'square',
  'scale',
  'invert',
  'lowOrder',
  'base',
  'ladder',
];
const WORDS = 10;
const WORD_WIDTHS = [64n, 64n, 64n, 64n];

const range = (length: number) => Array.from({ length }, (_, i) => i);
const reduce = (value: bigint) => ((value % P) + P) % P;
const toWords = (bytes: Uint8Array) => [...new BigUint64Array(Uint8Array.from(bytes).buffer)];
const join = (limbs: bigint[], widths: bigint[]) =>
  widths.reduceRight((sum, width, i) => (sum << width) + limbs[i], 0n);

function split(value: bigint, widths: bigint[]) {
  let rest = value;
  return widths.map((width, i) => {
    const limb = i === widths.length - 1 ? rest : BigInt.asUintN(Number(width), rest);
    rest >>= width;
    return limb;
  });
}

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
    flags: ['-DPROBE_MULX'],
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
    ['-U__SIZEOF_INT128__'],
    range(10).map((i) => BigInt(26 - (i % 2))),
  ),
  ...(process.arch.includes('64') ? [limbField('five limbs', [], Array(5).fill(51n))] : []),
  ...(backend().available.includes('avx2') ? [mulxField()] : []),
];

/** The first few with each other, which are the extremes, and the rest with a neighbour. */
const pairs = (values: bigint[][]) => [
  ...values.slice(0, 12).flatMap((left) => values.slice(0, 12).map((right) => [left, right])),
  ...values.slice(1).map((left, i) => [left, values[i]]),
];

const core = await compile(['native/curves/x25519.c', 'native/core/workspace.c']);

describe.each(FIELDS)('the field of $name', async ({ flags, widths, tight, loose, isTight, isLoose }) => {
  const probe = await build({ sources: ['test/x25519/probe.c'], flags, core });
  const value = (limbs: bigint[]) => join(limbs, widths);

  async function ask(operation: string, requests: bigint[][][]) {
    const padded = (words: bigint[] = []) => range(WORDS).map((i) => words[i] ?? 0n);
    const code = BigInt(OPERATIONS.indexOf(operation));
    const input = BigUint64Array.from(requests.flatMap(([left, right]) => [code, ...padded(left), ...padded(right)]));
    const output = toWords(await capture([probe], new Uint8Array(input.buffer)));
    expect(output).toHaveLength(WORDS * requests.length);
    return requests.map((_, i) => output.slice(WORDS * i, WORDS * (i + 1)));
  }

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

  test('invert gives the inverse', async () => {
    const units = loose.filter((limbs) => reduce(value(limbs)) !== 0n);
    const answers = await ask(
      'invert',
      units.map((limbs) => [limbs]),
    );
    expect(answers.map((limbs, i) => reduce(value(limbs) * value(units[i])))).toEqual(units.map(() => 1n));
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
