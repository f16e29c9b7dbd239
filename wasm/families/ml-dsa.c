/* What goes into ml-dsa.wasm. */
#include "../kernels.h"
#include "core/scheme.h"

const pq_family *const pq_families[PQ_FAMILY_COUNT] = {[PQ_ML_DSA] = &pq_mldsa};

const pq_backend *pq_wasm_backend(void) {
  static const pq_backend backend = {.keccak = &pq_wasm_keccak, .mldsa = &pq_wasm_mldsa, .wipe = pq_wipe};
  pq_wasm_start_mldsa();
  return &backend;
}
