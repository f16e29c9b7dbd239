// The NTTs over two kinds of number: coefficients, to compare with a kernel, and bounds, to cover every input at once.
import { readFileSync } from 'node:fs';
import { DSA, KEM, type Ring } from '../../../scripts/generate/ring.ts';
import type { Multiplier, Schedule } from './schedules.ts';

export interface Arithmetic {
  add(a: number, b: number): number;
  subtract(a: number, b: number): number;
  multiply(by: Multiplier, x: number, factor: number): number;
}

export const EXACT: Arithmetic = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (by, x, factor) => by.exact(x, factor),
};

/** Numbers are bounds on magnitudes. Throws where one does not fit a lane. */
export function worstCase({ bits }: Ring): Arithmetic {
  const checked = (bound: number) => {
    if (bound >= 2 ** (bits - 1)) throw new Error(`${bound} overflows ${bits} bits`);
    return bound;
  };
  return {
    add: (a, b) => checked(a + b),
    subtract: (a, b) => checked(a + b),
    multiply: (by, x, factor) => checked(by.bound(x, factor)),
  };
}

const lengths = (ring: Ring) => [128, 64, 32, 16, 8, 4, 2, 1].slice(0, ring === KEM ? 7 : 8);
const firsts = (length: number) => Array.from({ length: 256 }, (_, i) => i).filter((i) => (i & length) === 0);
const ZETAS = new Map([KEM, DSA].map((ring) => [ring, Array.from({ length: 256 }, (_, i) => ring.zeta(i))]));

export function ntt(ring: Ring, { multiplier }: Schedule, { add, subtract, multiply }: Arithmetic, input: number[]) {
  const c = [...input];
  for (const length of lengths(ring)) {
    for (const i of firsts(length)) {
      const t = multiply(multiplier, c[i + length], ZETAS.get(ring)[Math.floor((256 + i) / (2 * length))]);
      [c[i], c[i + length]] = [add(c[i], t), subtract(c[i], t)];
    }
  }
  return c;
}

export function inverse(ring: Ring, schedule: Schedule, { add, subtract, multiply }: Arithmetic, input: number[]) {
  const scale = ring.montgomery(ring.inverse(ring === KEM ? 128 : 256));
  const c = input.map((x) => (schedule.scalesFirst ? multiply(schedule.multiplier, x, scale) : x));
  for (const length of lengths(ring).reverse()) {
    for (const i of firsts(length)) {
      const { scaled, by = schedule.multiplier, scaleSum, reduceSum } = schedule.inverse(length, i);
      const root = ZETAS.get(ring)[256 / length - 1 - Math.floor(i / (2 * length))];
      const sum = add(c[i], c[i + length]);
      c[i + length] = multiply(by, subtract(c[i + length], c[i]), ring.multiply(root, scaled ? scale : 1));
      c[i] = scaleSum ? multiply(by, sum, scale) : reduceSum ? multiply(reduceSum, sum, 1) : sum;
    }
  }
  return c;
}

const HEADER = readFileSync(new URL('../../../native/backends/bounds.h', import.meta.url), 'utf8');

/** A bound of that header, in multiples of q. */
export const bound = (name: string) => Number(new RegExp(`${name}_BOUND = (\\d+) \\* ML\\w+_Q,`).exec(HEADER)[1]);

/** The contracts of native/backends/backend.h, in multiples of q, in the order that native/transform.c numbers them. */
export const TRANSFORMS = [
  { scheme: 'mlkem', ring: KEM, transform: ntt, takes: 1, gives: bound('MLKEM_NTT') },
  { scheme: 'mlkem', ring: KEM, transform: inverse, takes: bound('MLKEM_DOT'), gives: bound('MLKEM_INVERSE') },
  { scheme: 'mldsa', ring: DSA, transform: ntt, takes: 1, gives: bound('MLDSA_NTT') },
  { scheme: 'mldsa', ring: DSA, transform: inverse, takes: 1, gives: 1 },
] as const;
