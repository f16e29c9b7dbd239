#include "kernels.h"

const pq_backend *pq_portable_backend(void) {
  static const pq_backend backend = {&pq_portable_keccak, &pq_portable_mlkem, &pq_portable_mldsa, NULL, pq_wipe};
  return &backend;
}
