/* SHA-512 in four lanes. */
#include "hashes.h"
#include "kernels.h"

#if PQ_HAVE_AVX2
PQ_AVX2_BEGIN
#define SHA2_BITS 64
#define SHA2_VECTORS
typedef uint64_t word __attribute__((vector_size(32)));

PQ_INLINE word swap_bytes(word x) {
  const __m128i order = _mm_setr_epi8(7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8);
  return (word)_mm256_shuffle_epi8((vector)x, _mm256_broadcastsi128_si256(order));
}

PQ_INLINE void zip(word *a, word *b) {
  vector low = _mm256_unpacklo_epi64((vector)*a, (vector)*b), high = _mm256_unpackhi_epi64((vector)*a, (vector)*b);
  swap_halves(&low, &high);
  *a = (word)low;
  *b = (word)high;
}

#include "hash/sha2_lanes.h"
PQ_TARGET_END

const sha2_kernel pq_avx2_sha512 = {.lanes = LANES, .compress = compress};
#endif
