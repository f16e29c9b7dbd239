/* For programs whose `perform` only expands ML-DSA's matrix, from the rho at the item's input. */
#ifndef PQ_COUNTS_MATRIX_H
#define PQ_COUNTS_MATRIX_H

#include <string.h>

#include "program.h"

/* Writes the sum of the coefficients. It is not inlined, so that the count can leave it out. */
__attribute__((noinline)) static void write_checksum(uint8_t *output, const int32_t *matrix, size_t polynomials) {
  uint32_t sum = 0;
  for (size_t i = 0; i < 256 * polynomials; i++) sum += (uint32_t)matrix[i];
  memcpy(output, &sum, sizeof sum);
}

#endif
