/* What goes into slh-dsa.wasm. */
#include "../hashes.h"
#include "../kernels.h"
#include "core/scheme.h"

const pq_family *const pq_families[PQ_FAMILY_COUNT] = {[PQ_SLH_DSA] = &pq_slhdsa};

const pq_backend *pq_wasm_backend(void) {
  static const pq_backend backend = {.keccak = &pq_wasm_keccak, .slhdsa = pq_wasm_slhdsa, .wipe = pq_wipe};
  return &backend;
}
