// What the scalar and the vector rounds of Keccak share. Word x + 5y is lane (x, y).
import { range } from '../ring.ts';

export const ROUNDS = 24;
export const WORDS = range(25);
export const COLUMNS = range(5);
/** The first word of each row. */
export const ROWS = COLUMNS.map((y) => 5 * y);

/** The word `step` places along the same row. */
export const along = (word: number, step: number): number => word - (word % 5) + ((word + step) % 5);

/** The word that pi brings to this place. */
export const source = (word: number): number => ((word + 3 * Math.floor(word / 5)) % 5) + 5 * (word % 5);

/** Every place but 0, each followed by its source, so that filling one frees the register of the next. */
export const CYCLE = [1];
while (CYCLE.length < 24) CYCLE.push(source(CYCLE[CYCLE.length - 1]));

/** Algorithm 2, which walks the same cycle the other way. */
export function rho(word: number): number {
  const t = (24 - CYCLE.indexOf(word)) % 24;
  return word === 0 ? 0 : (((t + 1) * (t + 2)) / 2) % 64;
}

/** In this order, each of theta's five sums after the second may overwrite the parity that the one before it rotated. */
export const SUM_ORDER = [1, 4, 2, 0, 3];

type ChiStep = (word: number, spare: number) => void;

/** Chi in place, with four spare registers: `mask` takes ~b[x + 1] & b[x + 2], and `apply` adds that to b[x]. */
export function chi(mask: ChiStep, apply: ChiStep): void {
  const spare = [2, 3, 2, 0, 1];
  for (const row of ROWS) {
    for (const x of [3, 4, 0, 1]) mask(row + x, spare[x]);
    apply(row, spare[0]);
    mask(row + 2, spare[2]);
    for (const x of [1, 3, 4, 2]) apply(row + x, spare[x]);
  }
}

/** Takes from each list in turn, in proportion to its length, and keeps the order within each. */
export function interleave(...lists: string[][]): string[] {
  return lists
    .flatMap((list) => list.map((line, i) => ({ line, at: (i + 0.5) / list.length })))
    .sort((a, b) => a.at - b.at)
    .map(({ line }) => line);
}
