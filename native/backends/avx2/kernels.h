/* The AVX2 kernels, and the vector helpers that both schemes use. */
#ifndef PQ_AVX2_KERNELS_H
#define PQ_AVX2_KERNELS_H

#include "backends/backend.h"

#if PQ_HAVE_AVX2
#include <immintrin.h>
#include <stdbool.h>
#include <string.h>

#include "core/compiler.h"

#define PQ_AVX2_BEGIN PQ_TARGET_BEGIN("avx2,bmi,bmi2,popcnt")

extern const mlkem_kernels pq_avx2_mlkem;
extern const mldsa_kernels pq_avx2_mldsa;

/* Row m is the byte shuffle that moves the 16-bit lanes whose bits are set in m to the front. */
extern const uint8_t pq_avx2_compact[256 * 16];

PQ_AVX2_BEGIN

typedef __m256i vector;

PQ_INLINE vector load(const void *from) { return _mm256_loadu_si256(from); }
PQ_INLINE void store(void *to, vector v) { _mm256_storeu_si256(to, v); }
PQ_INLINE vector load_halves(const void *low, const void *high) {
  return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(low)), _mm_loadu_si128(high), 1);
}
PQ_INLINE vector splat16(int x) { return _mm256_set1_epi16((int16_t)x); }
PQ_INLINE vector splat32(int32_t x) { return _mm256_set1_epi32(x); }

/* Hides a constant multiplier, which GCC would replace with a longer run of shifts and additions. */
PQ_INLINE vector opaque(vector v) {
  __asm__("" : "+x"(v));
  return v;
}

/* Hides a table, whose entries GCC would build from immediates with three instructions each instead of loading them. */
PQ_INLINE const void *in_memory(const void *table) {
  __asm__("" : "+r"(table));
  return table;
}

/* The lanes of `v` that `mask` selects, moved to the front. The mask is public. */
PQ_INLINE __m128i compact(__m128i v, size_t mask) {
  return _mm_shuffle_epi8(v, _mm_load_si128((const __m128i *)&pq_avx2_compact[16 * mask]));
}

/* The last three layers of either NTT work within two vectors of 32-bit units, numbered 0 to 15. These three shuffles
 * bring the partners of each layer into the same lane:
 *
 *   in memory       0 1 2 3  4  5  6  7    8 9 10 11 12 13 14 15
 *   swap_halves     0 1 2 3  8  9 10 11    4 5  6  7 12 13 14 15
 *   interleave      0 4 1 5  8 12  9 13    2 6  3  7 10 14 11 15
 *   interleave      0 2 4 6  8 10 12 14    1 3  5  7  9 11 13 15
 *
 * A third interleave and swap_halves restore the order, and deinterleave walks the same way backwards. */
PQ_INLINE void swap_halves(vector *a, vector *b) {
  const vector low = _mm256_permute2x128_si256(*a, *b, 0x20);
  *b = _mm256_permute2x128_si256(*a, *b, 0x31);
  *a = low;
}

PQ_INLINE void interleave(vector *a, vector *b) {
  const vector low = _mm256_unpacklo_epi32(*a, *b);
  *b = _mm256_unpackhi_epi32(*a, *b);
  *a = low;
}

PQ_INLINE void deinterleave(vector *a, vector *b) {
  const __m256 x = _mm256_castsi256_ps(*a), y = _mm256_castsi256_ps(*b);
  *a = _mm256_castps_si256(_mm256_shuffle_ps(x, y, 0x88));
  *b = _mm256_castps_si256(_mm256_shuffle_ps(x, y, 0xdd));
}

PQ_TARGET_END

#endif
#endif
