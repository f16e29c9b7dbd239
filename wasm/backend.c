#include "kernels.h"
#include "generated/tables.inc"

static void permute(uint64_t *const *states, size_t count) {
  if (count == 2) {
    pq_wasm_keccak_x2(states[0], states[1]);
  } else {
    pq_wasm_keccak_x1(states[0]);
  }
}

const keccak_kernels pq_wasm_keccak = {.lanes = 2, .permute = permute};
