/* look_up.h with AVX2, whose comparison gives the mask in a vector. */
#ifndef PQ_LOOK_UP_AVX2_H
#define PQ_LOOK_UP_AVX2_H

#include <immintrin.h>

#include "words.h"

PQ_INLINE void look_up(void *out, const void *table, size_t size, uint32_t entries, uint32_t index) {
  const size_t vectors = size / 32;
  const __m256i *entry = table;
  __m256i kept[192 / 32], distance = _mm256_set1_epi32((int)index);
  __asm__("" : "+x"(distance)); /* as in ct_barrier */
  PQ_UNROLL
  for (size_t i = 0; i < vectors; i++) kept[i] = _mm256_setzero_si256();
  for (uint32_t n = 0; n < entries; n++, entry += vectors) {
    const __m256i mask = _mm256_cmpeq_epi32(distance, _mm256_setzero_si256());
    distance = _mm256_sub_epi32(distance, _mm256_set1_epi32(1));
    PQ_UNROLL
    for (size_t i = 0; i < vectors; i++)
      kept[i] = _mm256_or_si256(kept[i], _mm256_and_si256(mask, _mm256_loadu_si256(entry + i)));
  }
  PQ_UNROLL
  for (size_t i = 0; i < vectors; i++) _mm256_storeu_si256((__m256i *)out + i, kept[i]);
}

#endif
