/* Matrix expansion alone, in pq-crystals' AVX2 code. */
#include <stdalign.h>

#include "matrix.h"

typedef void expand(int32_t *matrix, const uint8_t *rho);
expand PQCLEAN_MLDSA44_AVX2_polyvec_matrix_expand, PQCLEAN_MLDSA65_AVX2_polyvec_matrix_expand,
    PQCLEAN_MLDSA87_AVX2_polyvec_matrix_expand;

static const struct {
  expand *expand;
  size_t polynomials;
} SETS[] = {
    {PQCLEAN_MLDSA44_AVX2_polyvec_matrix_expand, 16},
    {PQCLEAN_MLDSA65_AVX2_polyvec_matrix_expand, 30},
    {PQCLEAN_MLDSA87_AVX2_polyvec_matrix_expand, 56},
};

/* The rest of the library is linked too, and wants this. */
int PQCRYPTO_RUST_randombytes(void) { return -1; }

bool choose(uint32_t backend) {
  (void)backend;
  return true;
}

uint32_t perform(uint8_t *arena, size_t size) {
  (void)size;
  static alignas(PQ_ALIGNMENT) int32_t matrix[56 * 256];
  const single_request *head = (const single_request *)arena;
  const size_t row = head->request.algorithm % PQ_FAMILY_ROWS;
  SETS[row].expand(matrix, arena + head->item.input);
  write_checksum(arena + head->item.output, matrix, SETS[row].polynomials);
  return PQ_OK;
}
