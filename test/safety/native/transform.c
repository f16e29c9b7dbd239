/* transform BACKEND_ID N runs one of a back end's four NTTs on each polynomial of standard input. */
#include <stdio.h>
#include <stdlib.h>

#include "backends/backend.h"

typedef union {
  mlkem_poly mlkem_poly;
  mlkem_ntt mlkem_ntt;
  mldsa_poly mldsa_poly;
  mldsa_ntt mldsa_ntt;
} polynomial;

int main(int argc, char **argv) {
  static polynomial in, out;
  if (argc != 3) return 2;
  const pq_backend *backend = pq_find_backend((uint32_t)strtoul(argv[1], NULL, 10));
  const unsigned long n = strtoul(argv[2], NULL, 10);
  const size_t size = n < 2 ? sizeof(mlkem_poly) : sizeof(mldsa_poly);
  if (backend == NULL) return 2;
  while (fread(&in, size, 1, stdin) == 1) {
    if (n == 0) backend->mlkem->ntt(&out.mlkem_ntt, &in.mlkem_poly);
    if (n == 1) backend->mlkem->inverse_ntt(&out.mlkem_poly, &in.mlkem_ntt);
    if (n == 2) backend->mldsa->ntt(&out.mldsa_ntt, &in.mldsa_poly);
    if (n == 3) backend->mldsa->inverse_ntt(&out.mldsa_poly, &in.mldsa_ntt);
    if (fwrite(&out, size, 1, stdout) != 1) return 2;
  }
  return 0;
}
