// Keccak's rounds (FIPS 202, section 3.2) as AArch64 assembler macros, for native/backends/neon/keccak.S.
// A program writes them because it has to follow every word's register and rotation, and to interleave two rounds.
import { LOOPED, transfer, unrolledRounds } from './aarch64/scalar.ts';
import { interleave } from './aarch64/steps.ts';
import { mixedRound, neonRound, sha3Round } from './aarch64/vector.ts';

const macro = (name: string, code: string[]): string => `\n.macro ${name}\n  ${code.join('\n  ')}\n.endm\n`;

/** A vector round in two halves, each spread through a scalar round. */
function besideScalarRounds(name: string, round: string[]): string {
  const middle = round.length >> 1;
  return (
    macro(`scalar_round_with_${name}_first_half`, interleave(LOOPED.round, round.slice(0, middle))) +
    macro(`scalar_round_with_${name}_second_half`, interleave(LOOPED.round, round.slice(middle)))
  );
}

export const files = (): Record<string, string> => ({
  'native/backends/neon/generated/keccak_scalar.inc': [
    macro('scalar_load', transfer('ld')),
    macro('scalar_store', transfer('st')),
    macro('scalar_rounds', unrolledRounds()),
  ].join(''),
  'native/backends/neon/generated/keccak_rounds.inc': [
    macro('neon_round', neonRound()),
    macro('sha3_round', sha3Round()),
    macro('scalar_turn', LOOPED.before),
    macro('scalar_unturn', LOOPED.after),
    besideScalarRounds('neon', neonRound()),
    besideScalarRounds('mixed', mixedRound()),
  ].join(''),
});
