#include "../native/portable/kernels.h"

const pq_backend *pq_wasm_backend(void) {
  static const pq_backend backend = {&pq_portable_keccak, &pq_portable_mlkem, &pq_portable_mldsa, NULL};
  return &backend;
}
