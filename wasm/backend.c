#include "generated/tables.inc"
#include "kernels.h"

static void permute(uint64_t *const *states, size_t count) {
  if (count == 2) {
    pq_wasm_keccak_x2(states[0], states[1]);
  } else {
    pq_wasm_keccak_x1(states[0]);
  }
}

/* The engine owns the registers, so there is no way to clear them. */
const pq_backend *pq_wasm_backend(void) {
  static const keccak_kernels keccak = {.lanes = 2, .permute = permute};
  static const pq_backend backend = {&keccak, &pq_wasm_mlkem, &pq_wasm_mldsa, NULL, pq_wipe};
  return &backend;
}
