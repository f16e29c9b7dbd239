/* Eva follows each variable's range by itself, so it cannot see that x minus a rounded multiple of x is small. It
 * takes these facts about single coefficients as given, and checks their preconditions. Z3 proves them of the code. */
#ifndef PQ_LEMMAS_H
#define PQ_LEMMAS_H

#include "backends/bounds.h"

/* Each range is its least and its greatest value. */
#define MLKEM_REDUCIBLE -(1 << 30), 1 << 30
#define MLKEM_CENTRED -(MLKEM_Q - 1) / 2, (MLKEM_Q - 1) / 2
#define MLKEM_MONTGOMERY(x) (x) / (1 << 16) - (MLKEM_Q + 1) / 2, (x) / (1 << 16) + (MLKEM_Q + 1) / 2

#define MLDSA_REDUCIBLE -(1LL << 62), 1LL << 62
#define MLDSA_MONTGOMERY(x) (x) / (1LL << 32) - (MLDSA_Q + 1) / 2, (x) / (1LL << 32) + (MLDSA_Q + 1) / 2
#define MLDSA_REDUCED 0, MLDSA_Q - 1
#define MLDSA_BELOW_Q 1 - MLDSA_Q, MLDSA_Q - 1
#define MLDSA_SHORT -MLDSA_MAX_SHORT, MLDSA_MAX_SHORT
#define MLDSA_T1 0, (1 << 10) - 1
#define MLDSA_T0 1 - (1 << 12), 1 << 12
#define MLDSA_HIGH(gamma2) 0, (MLDSA_Q - 1) / (2 * (gamma2)) - 1
#define MLDSA_LOW(gamma2) -(gamma2), (gamma2)

#endif
