/* SHA-512 in two lanes. */
#include <wasm_simd128.h>

#include "hashes.h"

#define SHA2_BITS 64
#define SHA2_VECTORS
typedef uint64_t word __attribute__((vector_size(16)));

PQ_INLINE word swap_bytes(word x) {
  return (word)wasm_i8x16_shuffle(x, x, 7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8);
}

PQ_INLINE void zip(word *a, word *b) {
  const word low = (word)wasm_i64x2_shuffle(*a, *b, 0, 2);
  *b = (word)wasm_i64x2_shuffle(*a, *b, 1, 3);
  *a = low;
}

#include "hash/sha2_lanes.h"

const sha2_kernel pq_wasm_sha512 = {.lanes = LANES, .compress = compress};
