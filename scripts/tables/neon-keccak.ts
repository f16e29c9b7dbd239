// Keccak's round (FIPS 202, section 3.2, less iota) as AArch64 assembler macros, for native/neon/keccak.S.
// A program writes them because it has to follow every word's register and rotation, and to interleave two rounds.
// Word x + 5y is lane (x, y). It starts and ends each round in its home register.
import { range } from './ring.ts';

const WORDS = range(25);
const COLUMNS = range(5);

/** The word `step` places along the same row. */
const along = (word: number, step: number): number => word - (word % 5) + ((word + step) % 5);

/** The word that pi brings to this place. */
const source = (word: number): number => ((word + 3 * Math.floor(word / 5)) % 5) + 5 * (word % 5);

/** Every place but 0, each followed by its source, so that filling one frees the register of the next. */
const CYCLE = [1];
while (CYCLE.length < 24) CYCLE.push(source(CYCLE[CYCLE.length - 1]));

/** Algorithm 2, which walks the same cycle the other way. */
function rho(word: number): number {
  const t = (24 - CYCLE.indexOf(word)) % 24;
  return word === 0 ? 0 : (((t + 1) * (t + 2)) / 2) % 64;
}

/** In this order, each of theta's five sums after the second may overwrite the parity that the one before it rotated. */
const SUM_ORDER = [1, 4, 2, 0, 3];

type ChiStep = (word: number, spare: number) => void;

/** Chi in place, with four spare registers: `mask` takes ~b[x + 1] & b[x + 2], and `apply` adds that to b[x]. */
function chi(mask: ChiStep, apply: ChiStep): void {
  const spare = [2, 3, 2, 0, 1];
  for (const row of [0, 5, 10, 15, 20]) {
    for (const x of [3, 4, 0, 1]) mask(row + x, spare[x]);
    apply(row, spare[0]);
    mask(row + 2, spare[2]);
    for (const x of [1, 3, 4, 2]) apply(row + x, spare[x]);
  }
}

// ---- One state in the general registers. x0 to x4 are spare, and x18 belongs to the platform.

const X = WORDS.map((word) => `x${word + (word < 13 ? 5 : 6)}`);

/** A word is its register rotated left by `turn`. The instruction that next reads it makes up the difference. */
interface Lazy {
  register: string;
  turn: number;
}

function scalarRound(turns: number[]): { code: string[]; turns: number[] } {
  const code: string[] = [];
  const emit = (operation: string, register: string, a: Lazy, b: Lazy): Lazy => {
    const shift = (a.turn - b.turn) & 63;
    code.push(`${operation} ${register}, ${a.register}, ${b.register}${shift ? `, ror #${shift}` : ''}`);
    return { register, turn: a.turn };
  };
  const rotated = ({ register, turn }: Lazy, by: number): Lazy => ({ register, turn: (turn + by) & 63 });
  const a = WORDS.map((word) => ({ register: X[word], turn: turns[word] }));

  const c = a.slice(0, 5);
  for (const word of WORDS.slice(5)) c[word % 5] = emit('eor', `x${word % 5}`, c[word % 5], a[word]);
  // Theta needs one register more than there are.
  code.push(`str ${X[0]}, [sp, #SPILL]`);
  const d: Lazy[] = [];
  for (const x of SUM_ORDER) {
    const next = c[along(x, 1)];
    d[x] = emit('eor', x === SUM_ORDER[0] ? X[0] : next.register, c[along(x, 4)], rotated(next, 1));
  }

  const b: Lazy[] = [];
  for (const word of CYCLE) {
    const from = source(word);
    b[word] = rotated(emit('eor', word === CYCLE[0] ? 'x2' : X[word], d[from % 5], a[from]), rho(from));
  }
  code.push(`ldr ${X[0]}, [sp, #SPILL]`);
  b[0] = emit('eor', X[0], a[0], d[0]);

  const spares = ['x0', 'x3', 'x4', 'x1'];
  const masks: Lazy[] = [];
  chi(
    (word, spare) => {
      masks[spare] = emit('bic', spares[spare], b[along(word, 2)], b[along(word, 1)]);
    },
    (word, spare) => emit('eor', X[word], b[word], masks[spare]),
  );
  return { code, turns: b.map(({ turn }) => turn) };
}

/** Word 0 is never turned, and each round settles one more column's turns from it. A sixth then changes nothing. */
const TURNS = COLUMNS.reduce(
  (turns) => scalarRound(turns).turns,
  WORDS.map(() => 0),
);

function scalarTransfer(operation: 'ld' | 'st'): string[] {
  const pairs = range(12).map((i) => `${operation}p ${X[2 * i]}, ${X[2 * i + 1]}, [x0, #${16 * i}]`);
  const moves = [...pairs, `${operation}r ${X[24]}, [x0, #192]`];
  const turns = WORDS.filter((word) => TURNS[word] !== 0).map(
    (word) => `ror ${X[word]}, ${X[word]}, #${operation === 'ld' ? TURNS[word] : 64 - TURNS[word]}`,
  );
  return operation === 'ld' ? [...moves, ...turns] : [...turns, ...moves];
}

// ---- Two states in the vector registers. Word i is in register i, and v25 to v31 are spare.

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

/** Takes from each list in turn, in proportion to its length, and keeps the order within each. */
function interleave(...lists: string[][]): string[] {
  return lists
    .flatMap((list) => list.map((line, i) => ({ line, at: (i + 0.5) / list.length })))
    .sort((a, b) => a.at - b.at)
    .map(({ line }) => line);
}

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

function neonRound(): string[] {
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

/** Theta's sums, with the SHA3 extension. */
const SHA3_SUMS = SUM_ORDER.map((x) => wordwise('rax1', [SUM[x], PARITY[along(x, 4)], PARITY[along(x, 1)]]));

/** The rest of theta, rho and pi for one word, with the SHA3 extension. */
function sha3Fetch(word: number, to: number): string {
  const from = source(word);
  const registers = [to, from, SUM[from % 5]];
  return from === 0 ? bitwise('eor', ...registers) : wordwise('xar', registers, 64 - rho(from));
}

/** For cores with one pipe for SHA3: it takes the steps that rotate, and the other pipes take the rest. */
function mixedRound(): string[] {
  const place = (word: number): number => (word === CYCLE[0] ? 29 : word);
  const fetches = [0, ...CYCLE].map((word) => sha3Fetch(word, place(word)));
  return [...NEON_PARITIES, ...SHA3_SUMS, ...fetches, ...neonChi(place)];
}

function sha3Round(): string[] {
  const code = [
    ...COLUMNS.map((x) => bitwise('eor3', PARITY[x], x, x + 5, x + 10)),
    ...COLUMNS.map((x) => bitwise('eor3', PARITY[x], PARITY[x], x + 15, x + 20)),
    ...SHA3_SUMS,
  ];
  // Chi needs a row's first two homes free, so those words wait in the next row's, and the last row's in spares.
  const place = (word: number): number => (word % 5 > 1 ? word : word < 20 ? word + 5 : UNUSED_BY_SUMS[word - 20]);
  for (let left = WORDS; left.length > 0; ) {
    const ready = left.filter((word) => !left.some((other) => other !== word && source(other) === place(word)));
    if (ready.length === 0) throw new Error('Pi has a cycle that no free register breaks.');
    code.push(...ready.map((word) => sha3Fetch(word, place(word))));
    left = left.filter((word) => !ready.includes(word));
  }
  return [
    ...code,
    ...WORDS.map((word) => bitwise('bcax', word, place(word), place(along(word, 2)), place(along(word, 1)))),
  ];
}

export function files(): Record<string, string> {
  const macro = (name: string, code: string[]): string => `\n.macro ${name}\n  ${code.join('\n  ')}\n.endm\n`;
  const scalar = scalarRound(TURNS).code;
  const hybrid = (name: string, vector: string[]): string =>
    macro(`scalar_round_with_${name}_first_half`, interleave(scalar, vector.slice(0, vector.length >> 1))) +
    macro(`scalar_round_with_${name}_second_half`, interleave(scalar, vector.slice(vector.length >> 1)));
  return {
    'native/neon/keccak_rounds.inc':
      macro('scalar_load', scalarTransfer('ld')) +
      macro('scalar_store', scalarTransfer('st')) +
      macro('scalar_round', scalar) +
      macro('neon_round', neonRound()) +
      macro('sha3_round', sha3Round()) +
      hybrid('neon', neonRound()) +
      hybrid('mixed', mixedRound()),
  };
}
