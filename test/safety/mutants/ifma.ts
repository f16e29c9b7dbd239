// Faults in X25519 with IFMA, each with the test that must catch it.
import type { Catcher, Mutant } from './table.ts';

const ifma = (name): Catcher => ['avx512', 'curves/ifma', `the addon.* ${name}`, 'to deeply equal'];
const flow: Catcher = ['ct', 'avx512.ct', "the addon's objects", 'branch, in pq_ifma_ladder'];

// biome-ignore format: one mutant to a row
export const MUTANTS: Mutant[] = [
  ['a difference that can go negative', 'curves/x25519_field_ifma.h', 'LIMB_MASK) << 10', 'LIMB_MASK) << 9', ifma('subtract is right')],
  ["a ladder's result taken from another lane", 'curves/x25519_jobs_ifma.c', '&s->fractions, lane)', '&s->fractions, lane & 1)', ifma('each job of a batch')],
  ['a branch on a bit of the scalar', 'curves/x25519_ifma.c', 'const tight abcd =', 'if (set[0]) __asm__ volatile("nop"); $&', flow],
];
