/* SHA-256 in sixteen lanes. */
#include "hashes.h"
#include "kernels.h"

#if PQ_HAVE_AVX512
#include <immintrin.h>
#include <string.h>

PQ_TARGET_BEGIN(AVX512_ISA)
#define SHA2_BITS 32
#define SHA2_VECTORS
typedef uint32_t word __attribute__((vector_size(64)));

PQ_INLINE word swap_bytes(word x) {
  const __m128i order = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
  return (word)_mm512_shuffle_epi8((__m512i)x, _mm512_broadcast_i32x4(order));
}

PQ_INLINE void zip(word *a, word *b) {
  const word order = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
  const __m512i x = (__m512i)*a, y = (__m512i)*b;
  *a = (word)_mm512_permutex2var_epi32(x, (__m512i)order, y);
  *b = (word)_mm512_permutex2var_epi32(x, (__m512i)(order + 8), y);
}

#include "hash/sha2_lanes.h"
PQ_TARGET_END

const sha2_kernel pq_avx512_sha256 = {.lanes = LANES, .compress = compress};
const chain_kernel pq_avx512_sha256_chains = {.lanes = LANES, .advance = advance};
#endif
