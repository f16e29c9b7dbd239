/* What goes into hybrid.wasm. */
#include "../kernels.h"
#include "core/scheme.h"

const pq_family *const pq_families[PQ_FAMILY_COUNT] = {[PQ_HYBRID] = &pq_hybrid};

const pq_backend *pq_wasm_backend(void) {
  static const pq_backend backend = {
      .keccak = &pq_wasm_keccak, .mlkem = &pq_wasm_mlkem, .curves = &pq_portable_curves, .wipe = pq_wipe};
  pq_wasm_start_mlkem();
  return &backend;
}
