/* The bounds in the contracts of backend.h. The proofs, the kernel tests and the checked builds all read them here.
 * A value is below a BOUND, and may reach a MAX. */
#ifndef PQ_BOUNDS_H
#define PQ_BOUNDS_H

#include "backend.h"

enum {
  MLKEM_NTT_BOUND = 8 * MLKEM_Q,     /* out of ntt */
  MLKEM_DOT_BOUND = 4 * MLKEM_Q,     /* out of dot */
  MLKEM_INVERSE_BOUND = 8 * MLKEM_Q, /* out of inverse_ntt */
  MLKEM_SCALED_BOUND = 9 * MLKEM_Q,  /* out of scale_and_add */
  MLKEM_MAX_PRODUCTS = 4,

  MLDSA_NTT_BOUND = 10 * MLDSA_Q, /* out of ntt */
  MLDSA_MAX_PRODUCTS = 8,
  MLDSA_MAX_SHORT = 4,          /* a coefficient of s1 or s2 */
  MLDSA_MAX_HALF = 255,         /* a coefficient of c s1 or c s2 */
  MLDSA_MAX_RESPONSE = 1 << 19, /* a coefficient of y, or a low part */
  MLDSA_CT0_BOUND = 1 << 18,
};

/* On the sum of the products' magnitudes in dot. */
#define MLDSA_SUM_BOUND (200 * (int64_t)MLDSA_Q * MLDSA_Q)

/* What compress and decompress take for `bits`. */
static const unsigned MLKEM_WIDTHS[] = {1, 4, 5, 10, 11};

/* What pack and unpack take. */
static const struct {
  unsigned bits;
  int32_t top;
} MLDSA_FORMS[] = {{3, 2}, {4, 4}, {10, 0}, {13, 1 << 12}, {18, 1 << 17}, {20, 1 << 19}};

enum {
  MLKEM_WIDTH_COUNT = sizeof MLKEM_WIDTHS / sizeof *MLKEM_WIDTHS,
  MLDSA_FORM_COUNT = sizeof MLDSA_FORMS / sizeof *MLDSA_FORMS,
};

#endif
