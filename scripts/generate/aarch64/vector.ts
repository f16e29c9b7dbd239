// Keccak's round, less iota, on two states in the vector registers. Word i starts and ends in register i, and v25 to
// v31 are spare.
import { range } from '../ring.ts';
import { along, COLUMNS, CYCLE, chi, interleave, ROWS, rho, SUM_ORDER, source, WORDS } from './steps.ts';

const PARITY = [25, 26, 27, 28, 29];
const SUM = [28, 30, 25, 26, 31];
const UNUSED_BY_SUMS = [27, 29];

const bitwise = (operation: string, ...registers: number[]): string =>
  `${operation} ${registers.map((register) => `v${register}.16b`).join(', ')}`;

const wordwise = (operation: string, registers: number[], shift?: number): string =>
  `${operation} ${registers.map((register) => `v${register}.2d`).join(', ')}${shift ? `, #${shift}` : ''}`;

/** A rotation in two steps. Many cores can add on more pipes than they can shift. */
const rotation = (to: number, from: number, by: number): string[] => [
  by === 1 ? wordwise('add', [to, from, from]) : wordwise('shl', [to, from], by),
  wordwise('sri', [to, from], 64 - by),
];

const NEON_PARITIES = WORDS.slice(5).map((word) =>
  bitwise('eor', PARITY[word % 5], word < 10 ? word - 5 : PARITY[word % 5], word),
);

/** Brings every word home from its `place`, through v25 to v28. */
function neonChi(place: (word: number) => number): string[] {
  const code: string[] = [];
  chi(
    (word, spare) => code.push(bitwise('bic', 25 + spare, place(along(word, 2)), place(along(word, 1)))),
    (word, spare) => code.push(bitwise('eor', word, place(word), 25 + spare)),
  );
  return code;
}

export function neonRound(): string[] {
  const code = [...NEON_PARITIES];
  const sum = (x: number): string[] => [
    ...rotation(SUM[x], PARITY[along(x, 1)], 1),
    bitwise('eor', SUM[x], SUM[x], PARITY[along(x, 4)]),
  ];
  const [first, second, third, fourth, fifth] = SUM_ORDER.map(sum);
  const additions = (x: number): string[] => COLUMNS.map((y) => bitwise('eor', x + 5 * y, x + 5 * y, SUM[x]));
  code.push(...interleave(first, second));
  code.push(...interleave(third, additions(SUM_ORDER[0])));
  code.push(...interleave(fourth, additions(SUM_ORDER[1])));
  code.push(...interleave(fifth, additions(SUM_ORDER[2])));
  code.push(...additions(SUM_ORDER[3]), ...additions(SUM_ORDER[4]));

  // The cycle is cut in three, each part starting in a spare register, so that no step waits for the one before it.
  const place = (word: number): number => (CYCLE.indexOf(word) % 8 === 0 ? 29 + CYCLE.indexOf(word) / 8 : word);
  const part = (i: number): string[] =>
    CYCLE.slice(8 * i, 8 * i + 8).flatMap((word) => rotation(place(word), source(word), rho(source(word))));
  code.push(...interleave(...range(3).map(part)));

  return [...code, ...neonChi(place)];
}

// ---- With the SHA3 extension

/** Chi needs a row's first two homes free, so those words wait in the next row's, and the last row's in spares. */
const waiting = (word: number): number => (word % 5 > 1 ? word : word < 20 ? word + 5 : UNUSED_BY_SUMS[word - 20]);

/** From the parities to chi: the steps that rotate. */
function sha3Middle(): string[] {
  const code = SUM_ORDER.map((x) => wordwise('rax1', [SUM[x], PARITY[along(x, 4)], PARITY[along(x, 1)]]));
  for (let left = WORDS; left.length > 0; ) {
    const next = left.find((word) => !left.some((other) => other !== word && source(other) === waiting(word)));
    if (next === undefined) throw new Error('Pi has a cycle that no free register breaks.');
    const from = source(next);
    const registers = [waiting(next), from, SUM[from % 5]];
    code.push(from === 0 ? bitwise('eor', ...registers) : wordwise('xar', registers, 64 - rho(from)));
    left = left.filter((word) => word !== next);
  }
  return code;
}

const masked = (word: number): number[] => [waiting(along(word, 2)), waiting(along(word, 1))];

const sha3Chi = (row: number): string[] =>
  COLUMNS.map((x) => bitwise('bcax', row + x, waiting(row + x), ...masked(row + x)));

export const sha3Round = (): string[] => [
  ...COLUMNS.map((x) => bitwise('eor3', PARITY[x], x, x + 5, x + 10)),
  ...COLUMNS.map((x) => bitwise('eor3', PARITY[x], PARITY[x], x + 15, x + 20)),
  ...sha3Middle(),
  ...ROWS.flatMap(sha3Chi),
];

/** For cores with one pipe for SHA3. It takes the steps that rotate, and the last row, while it would otherwise wait. */
export const mixedRound = (): string[] => [
  ...NEON_PARITIES,
  ...sha3Middle(),
  ...ROWS.slice(0, 4).flatMap((row) => [
    ...COLUMNS.map((x) => bitwise('bic', SUM[x], ...masked(row + x))),
    ...COLUMNS.map((x) => bitwise('eor', row + x, waiting(row + x), SUM[x])),
  ]),
  ...sha3Chi(ROWS[4]),
];
