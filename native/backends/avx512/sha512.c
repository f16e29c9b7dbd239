/* SHA-512 in eight lanes. */
#include "hashes.h"
#include "kernels.h"

#if PQ_HAVE_AVX512
#include <immintrin.h>
#include <string.h>

PQ_TARGET_BEGIN(AVX512_ISA)
#define SHA2_BITS 64
#define SHA2_VECTORS
typedef uint64_t word __attribute__((vector_size(64)));

PQ_INLINE word swap_bytes(word x) {
  const __m128i order = _mm_setr_epi8(7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8);
  return (word)_mm512_shuffle_epi8((__m512i)x, _mm512_broadcast_i32x4(order));
}

PQ_INLINE void zip(word *a, word *b) {
  const word order = {0, 8, 1, 9, 2, 10, 3, 11};
  const __m512i x = (__m512i)*a, y = (__m512i)*b;
  *a = (word)_mm512_permutex2var_epi64(x, (__m512i)order, y);
  *b = (word)_mm512_permutex2var_epi64(x, (__m512i)(order + 4), y);
}

#include "hash/sha2_lanes.h"
PQ_TARGET_END

const sha2_kernel pq_avx512_sha512 = {.lanes = LANES, .compress = compress};
#endif
