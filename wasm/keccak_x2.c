/* Keccak-f[1600] on two states, a word of each to a vector. */
#include "simd.h"

typedef v128_t word;

/* Processors have more adders than shifters. */
PQ_INLINE word rotate(word a, int count) {
  if (count == 0) return a;
  return (count == 1 ? wasm_i64x2_add(a, hold(a)) : wasm_i64x2_shl(a, count)) | wasm_u64x2_shr(a, 64 - count);
}

PQ_INLINE word load_constant(const uint64_t *constant) { return wasm_v128_load64_splat(constant); }
enum { COMPLEMENTED = 0 };
#include "keccak.h"

PQ_INLINE v128_t lower_words(v128_t a, v128_t b) { return wasm_i64x2_shuffle(a, b, 0, 2); }
PQ_INLINE v128_t upper_words(v128_t a, v128_t b) { return wasm_i64x2_shuffle(a, b, 1, 3); }

void pq_wasm_keccak_x2(uint64_t *first, uint64_t *second) {
  enum { LAST = KECCAK_WORDS - 1 };
  volatile word state[KECCAK_WORDS];
  word parity[5];
  PQ_UNROLL
  for (int i = 0; i < LAST; i += 2) {
    const v128_t a = wasm_v128_load(first + i), b = wasm_v128_load(second + i);
    put(state, parity, i, lower_words(a, b));
    put(state, parity, i + 1, upper_words(a, b));
  }
  put(state, parity, LAST, wasm_u64x2_make(first[LAST], second[LAST]));

  all_rounds(state, parity);

  PQ_UNROLL
  for (int i = 0; i < LAST; i += 2) {
    const v128_t a = state[i], b = state[i + 1];
    wasm_v128_store(first + i, lower_words(a, b));
    wasm_v128_store(second + i, upper_words(a, b));
  }
  wasm_v128_store64_lane(first + LAST, state[LAST], 0);
  wasm_v128_store64_lane(second + LAST, state[LAST], 1);
}
