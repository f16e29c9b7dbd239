/* ML-DSA's hints in a signature: omega indices, then a running total for each of k polynomials. They are public. */
#ifndef PQ_MLDSA_HINT_H
#define PQ_MLDSA_HINT_H

#include <stdbool.h>

#include "backends/backend.h"

/* One polynomial's hint, as make_hint gives it. */
typedef struct {
  uint8_t bits[PQ_N / 8];
} mldsa_hint;

/* The number of bits set, in constant time. */
uint32_t pq_hint_weight(const mldsa_hint *hints, size_t k);

/* FIPS 204, Algorithm 20. In: a weight of at most omega. */
void pq_pack_hints_vartime(uint8_t *packed, const mldsa_hint *hints, size_t k, size_t omega);

/* The checks of Algorithm 21, which leave each hint exactly one encoding. */
bool pq_hints_well_formed_vartime(const uint8_t *packed, size_t k, size_t omega);

/* Algorithm 40 on the output of `decompose`, at the `count` indices where the hint is 1. */
void pq_use_hint_vartime(mldsa_high *high, const mldsa_poly *low, const uint8_t *indices, size_t count,
                         const mldsa_rounding *rounding);

#endif
