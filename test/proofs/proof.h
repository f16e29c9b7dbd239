/* What a proof is written with, for either tool. Each function named prove_* is one proof. */
#ifndef PQ_PROOF_H
#define PQ_PROOF_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __FRAMAC__
#include "__fc_builtin.h"
#define any Frama_C_long_long_interval
/*@ requires claim: holds != 0; assigns \nothing; */
void prove(bool holds);
#define BETWEEN(x, low, high) ((x) >= (low) && (x) <= (high))
#else
/* Stands for every value from `low` to `high`. */
int64_t any(int64_t low, int64_t high);
uint64_t any_word(uint64_t high);
/* Each number below `count` in turn, on a path of its own. */
int64_t each(int64_t count);
/* From here on, calls of one function go to the other. */
void replace(const void *function, const void *replacement);
/* Leaves out the inputs for which this is false. */
void assume(bool holds);
void prove(bool holds);
/* As any_word, but a bit at a time, so that fields can be cut from it anywhere with no work left for Z3. */
static inline uint64_t any_bits(int count) {
  uint64_t word = 0;
  for (int i = 0; i < count; i++) word = 2 * word + any_word(1);
  return word;
}

/* With & in place of &&, as each branch on an unknown value doubles the paths. */
#define BETWEEN(x, low, high) (((x) >= (low)) & ((x) <= (high)))
#endif

/* The range may be one macro. */
#define WITHIN(x, ...) BETWEEN(x, __VA_ARGS__)
#define BELOW(x, bound) WITHIN(x, 1 - (bound), (bound) - 1)
#define ANY_BELOW(bound) any(1 - (bound), (bound) - 1)

#endif
