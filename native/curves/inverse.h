/* Inversion modulo a prime, in constant time. */
#ifndef PQ_INVERSE_H
#define PQ_INVERSE_H

#include <stdint.h>

/* x = 1 / x, and 0 stays 0. Both numbers have `words` little-endian words, 4 or 6. In and out: x < prime. */
void pq_invert(uint64_t *x, const uint64_t *prime, int words);

#endif
