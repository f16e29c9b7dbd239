/* SHA-256 in four lanes. */
#include <wasm_simd128.h>

#include "hashes.h"

#define SHA2_BITS 32
#define SHA2_VECTORS
typedef uint32_t word __attribute__((vector_size(16)));

PQ_INLINE word swap_bytes(word x) {
  return wasm_i8x16_shuffle(x, x, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
}

PQ_INLINE void zip(word *a, word *b) {
  const word low = wasm_i32x4_shuffle(*a, *b, 0, 4, 1, 5);
  *b = wasm_i32x4_shuffle(*a, *b, 2, 6, 3, 7);
  *a = low;
}

#include "hash/sha2_lanes.h"

const sha2_kernel pq_wasm_sha256 = {.lanes = LANES, .compress = compress};
const chain_kernel pq_wasm_sha256_chains = {.lanes = LANES, .advance = advance};
