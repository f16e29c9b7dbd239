/* SHA-256 in eight lanes, for CPUs without the SHA extensions. */
#include "hashes.h"
#include "kernels.h"

#if PQ_HAVE_AVX2
PQ_AVX2_BEGIN
#define SHA2_BITS 32
#define SHA2_VECTORS
typedef uint32_t word __attribute__((vector_size(32)));

PQ_INLINE word swap_bytes(word x) {
  const __m128i order = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
  return (word)_mm256_shuffle_epi8((vector)x, _mm256_broadcastsi128_si256(order));
}

PQ_INLINE void zip(word *a, word *b) {
  vector low = (vector)*a, high = (vector)*b;
  interleave(&low, &high);
  swap_halves(&low, &high);
  *a = (word)low;
  *b = (word)high;
}

#include "hash/sha2_lanes.h"
PQ_TARGET_END

const sha2_kernel pq_avx2_sha256 = {.lanes = LANES, .compress = compress};
const chain_kernel pq_avx2_sha256_chains = {.lanes = LANES, .advance = advance};
#endif
