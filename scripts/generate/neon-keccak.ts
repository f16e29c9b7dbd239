// Keccak's rounds (FIPS 202, section 3.2) as AArch64 assembler macros, for native/backends/neon/keccak.S.
// A program writes them because it has to follow every word's register and rotation, and to interleave two rounds.
import { CONSTANT, LOOPED, transfer, unrolledRounds } from './aarch64/scalar.ts';
import { interleave } from './aarch64/steps.ts';
import { mixedRound, neonRound, sha3Round } from './aarch64/vector.ts';
import { range } from './ring.ts';

const macro = (name: string, code: string[]): string => `\n.macro ${name}\n  ${code.join('\n  ')}\n.endm\n`;

/** How many pieces of a vector round can go between one constant of the scalar rounds and the next. */
const PARTS = 12;

const part = (code: string[], index: number, parts: number): string[] =>
  code.slice(Math.floor((index * code.length) / parts), Math.floor(((index + 1) * code.length) / parts));

function scalarRounds(): string {
  const slots = range(PARTS).map((index) => `\\beside ${index}`);
  const code: string[] = [];
  let stretch: string[] = [];
  for (const line of unrolledRounds()) {
    if (line.startsWith(CONSTANT)) {
      code.push(...interleave(stretch, slots), line);
      stretch = [];
    } else stretch.push(line);
  }
  return macro('scalar_rounds constant, beside', [...code, ...stretch]);
}

export function files(): Record<string, string> {
  const [neon, mixed] = [neonRound(), mixedRound()];
  const halves = ['first', 'second'].map((half, index) =>
    macro(`scalar_round_with_neon_${half}_half`, interleave(LOOPED.round, part(neon, index, 2))),
  );
  const parts = range(PARTS).map((index) => macro(`mixed_round_${index}`, part(mixed, index, PARTS)));
  return {
    'native/backends/neon/generated/keccak_scalar.inc':
      macro('scalar_load', transfer('ld')) + macro('scalar_store', transfer('st')) + scalarRounds(),
    'native/backends/neon/generated/keccak_rounds.inc': [
      macro('neon_round', neon),
      macro('sha3_round', sha3Round()),
      ...parts,
      macro(
        'mixed_round',
        range(PARTS).map((index) => `mixed_round_${index}`),
      ),
      macro('scalar_turn', LOOPED.before),
      macro('scalar_unturn', LOOPED.after),
      ...halves,
    ].join(''),
  };
}
