#include "kernels.h"
#include "simd.h"

typedef v128_t keccak_word;
#define KECCAK_XOR(a, b) ((a) ^ (b))
#define KECCAK_AND_NOT(a, b) wasm_v128_andnot(b, a)
#define KECCAK_ROTATE(a, n) (wasm_i64x2_shl(a, n) | wasm_u64x2_shr(a, 64 - (n)))
#define KECCAK_SPLAT(a) wasm_u64x2_splat(a)
#include "../native/keccak_round.h"

void pq_wasm_keccak_x2(uint64_t *first, uint64_t *second) {
  v128_t state[KECCAK_WORDS];
  PQ_UNROLL
  for (size_t i = 0; i < KECCAK_WORDS; i++)
    state[i] = wasm_v128_load64_lane(second + i, wasm_v128_load64_zero(first + i), 1);
  keccak_permute(state);
  PQ_UNROLL
  for (size_t i = 0; i < KECCAK_WORDS; i++) {
    wasm_v128_store64_lane(first + i, state[i], 0);
    wasm_v128_store64_lane(second + i, state[i], 1);
  }
}
