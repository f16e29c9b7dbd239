// Keccak on one state in the general registers. x0 to x4 are spare, and x18 belongs to the platform.
import { range } from '../ring.ts';
import { held, Listing, rotated, steer, turning, turnOf, type Word } from './lazy.ts';
import { along, COLUMNS, CYCLE, chi, ROUNDS, ROWS, rho, SUM_ORDER, source, WORDS } from './steps.ts';

/** Each word's home. */
const X = WORDS.map((word) => `x${word + (word < 13 ? 5 : 6)}`);

/** Between the homes and the state at x0. */
export const transfer = (operation: 'ld' | 'st'): string[] => [
  ...range(12).map((i) => `${operation}p ${X[2 * i]}, ${X[2 * i + 1]}, [x0, #${16 * i}]`),
  `${operation}r ${X[24]}, [x0, #192]`,
];

// ---- A round for a loop, less iota. Every word starts and ends it at home.

function loopedRound(turns: number[]): { code: string[]; turns: number[] } {
  const out = new Listing();
  const a = WORDS.map((word) => held(X[word], turns[word]));

  const c = a.slice(0, 5);
  for (const word of WORDS.slice(5)) c[word % 5] = out.emit('eor', `x${word % 5}`, c[word % 5], a[word]);
  // Theta needs one register more than there are.
  out.lines.push(`str ${X[0]}, [sp, #SPILL]`);
  const d: Word[] = [];
  for (const x of SUM_ORDER) {
    const next = c[along(x, 1)];
    d[x] = out.emit('eor', x === SUM_ORDER[0] ? X[0] : next.register, c[along(x, 4)], rotated(next, 1));
  }

  const b: Word[] = [];
  for (const word of CYCLE) {
    const from = source(word);
    b[word] = rotated(out.emit('eor', word === CYCLE[0] ? 'x2' : X[word], d[from % 5], a[from]), rho(from));
  }
  out.lines.push(`ldr ${X[0]}, [sp, #SPILL]`);
  b[0] = out.emit('eor', X[0], a[0], d[0]);

  const spares = ['x0', 'x3', 'x4', 'x1'];
  const masks: Word[] = [];
  chi(
    (word, spare) => {
      masks[spare] = out.emit('bic', spares[spare], b[along(word, 2)], b[along(word, 1)]);
    },
    (word, spare) => out.emit('eor', X[word], b[word], masks[spare]),
  );
  return { code: out.code(), turns: b.map(turnOf) };
}

/** Word 0 is never turned, and each round settles one more column's turns from it. A sixth then changes nothing. */
const TURNS = COLUMNS.reduce(
  (turns) => loopedRound(turns).turns,
  WORDS.map(() => 0),
);

export const LOOPED = {
  before: WORDS.flatMap((word) => turning(X[word], 0, TURNS[word])),
  round: loopedRound(TURNS).code,
  after: WORDS.flatMap((word) => turning(X[word], TURNS[word], 0)),
};

// ---- All the rounds, written out. No word moves: pi only renames the registers, and after 24 rounds all are home.

/** The fewest that let every word come out unturned. */
const STEERED_ROUNDS = 9;

/** In an order that keeps both pipes of an in-order core busy. */
function unrolledRound(out: Listing, a: Word[], round: number): Word[] {
  const c = a.slice(0, 5);
  const d: Word[] = [];
  const added: Word[] = [];
  const addToParity = (word: number): void => {
    c[word % 5] = out.emit('eor', `x${word % 5}`, c[word % 5], a[word]);
  };
  const sum = (x: number, register: string): void => {
    d[x] = out.emit('eor', register, c[along(x, 4)], rotated(c[along(x, 1)], 1));
  };
  const addSum = (word: number): void => {
    const [first, second] = word === 0 ? [a[0], d[0]] : [d[word % 5], a[word]];
    added[word] = out.emit('eor', a[word].register, first, second);
  };
  // Column 3's parity comes late, when column 0 has freed a register for it, so that nothing is spilled.
  for (const row of ROWS.slice(1)) for (const x of [1, 2, 4, 0]) addToParity(row + x);
  sum(0, 'x3');
  sum(3, 'x4');
  sum(1, 'x2');
  for (const row of ROWS) addSum(row);
  for (const row of ROWS.slice(1)) {
    addToParity(row + 3);
    addSum(row + 1);
  }
  sum(4, 'x0');
  addSum(1);
  sum(2, 'x1');
  for (const row of ROWS) addSum(row + 3);
  for (const row of ROWS) for (const x of [4, 2]) addSum(row + x);

  const b = WORDS.map((word) => rotated(added[source(word)], rho(source(word))));
  const after: Word[] = [];
  for (const row of ROWS) {
    const masks = COLUMNS.map((x) => out.emit('bic', `x${x}`, b[along(row + x, 2)], b[along(row + x, 1)]));
    for (const x of COLUMNS) {
      after[row + x] = out.emit('eor', b[row + x].register, b[row + x], masks[x]);
      // v16 to v27 hold the round constants. The first is an immediate.
      if (row + x === 0 && round > 0) out.lines.push(`mov x0, v${16 + (round >> 1)}.d[${round & 1}]`);
    }
    if (row === 0) after[0] = out.emit('eor', after[0].register, after[0], held(round > 0 ? 'x0' : '#1'));
  }
  return after;
}

/** From plain words to plain words. */
export function unrolledRounds(): string[] {
  const out = new Listing();
  let words = X.map((register) => held(register));
  for (const round of range(ROUNDS)) {
    if (round === ROUNDS - STEERED_ROUNDS) out.fixTurns();
    words = unrolledRound(out, words, round);
  }
  if (!words.every((word) => steer(word, 0))) throw new Error('A word comes out turned.');
  return out.code();
}
