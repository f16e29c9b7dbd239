/* Calls a kernel outside its contract, to show that the sanitizers see into the core. */
#include <stdlib.h>
#include <string.h>

#include "backends/backend.h"

int main(int argc, char **argv) {
  static mldsa_ntt huge;
  static mldsa_poly out;
  const mldsa_kernels *kernels = pq_portable_backend()->mldsa;
  if (argc == 2 && strcmp(argv[1], "overrun") == 0) {
    uint8_t *one_short = calloc((size_t)32 * 13 - 1, 1);
    kernels->unpack(&out, one_short, 13, 4096);
    free(one_short);
  } else {
    for (size_t i = 0; i < PQ_N; i++) huge.c[i] = 2 * MLDSA_Q;
    kernels->inverse_ntt(&out, &huge);
  }
  return 0;
}
