/* Prints which variant of the NEON back end this CPU gets. */
#include <stdio.h>

#include "backends/neon/kernels.h"

int main(void) {
  const pq_backend *chosen = pq_neon_backend();
  if (chosen == &pq_neon_scalar) printf("scalar");
  if (chosen == &pq_neon_vector) printf("vector");
  if (chosen == &pq_neon_vector_sha3) printf("vector with SHA3");
  if (chosen == &pq_neon_hybrid) printf("hybrid");
  if (chosen == &pq_neon_hybrid_sha3) printf("hybrid with SHA3");
  return 0;
}
