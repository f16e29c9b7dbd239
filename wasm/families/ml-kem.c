/* What goes into ml-kem.wasm. */
#include "../kernels.h"
#include "core/scheme.h"

const pq_family *const pq_families[PQ_FAMILY_COUNT] = {[PQ_ML_KEM] = &pq_mlkem};

const pq_backend *pq_wasm_backend(void) {
  static const pq_backend backend = {.keccak = &pq_wasm_keccak, .mlkem = &pq_wasm_mlkem, .wipe = pq_wipe};
  pq_wasm_start_mlkem();
  return &backend;
}
