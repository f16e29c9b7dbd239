/* Fields of any width, to and from a byte string of `size` bytes. The widths are constants, so the shuffles below are
 * worked out by the compiler. Each half of a vector moves 16 bytes at a time, except where that would pass the end. */
#ifndef PQ_AVX2_BITS_H
#define PQ_AVX2_BITS_H

#include "kernels.h"

PQ_AVX2_BEGIN

#define FOUR(f, i) f(i), f((i) + 1), f((i) + 2), f((i) + 3)
#define EIGHT(f, i) FOUR(f, i), FOUR(f, (i) + 4)
#define SIXTEEN(f) EIGHT(f, 0), EIGHT(f, 8)

/* Shuffles the 16 bytes at `low` and those at `high`. Bytes past the end come out as junk. */
PQ_INLINE vector gather(const uint8_t *bytes, size_t size, size_t low, size_t high, vector order) {
  if (high + 16 <= size) return _mm256_shuffle_epi8(load_halves(bytes + low, bytes + high), order);
  const size_t from = low + 16 <= size ? low : size - 16;
  const vector moved = _mm256_setr_m128i(_mm_set1_epi8((char)(low - from)), _mm_set1_epi8((char)(high + 16 - size)));
  return _mm256_shuffle_epi8(load_halves(bytes + from, bytes + size - 16), _mm256_add_epi8(order, moved));
}

/* Fields 16n to 16n + 15 of 256, of at most 12 bits. Each is at the top of a 16-bit lane, with junk below it. */
PQ_INLINE vector load_fields16(const uint8_t *bytes, size_t n, unsigned bits) {
#define LAST_BYTE(i) ((((i) % 8 + 1) * bits - 1) / 8)
#define WINDOW(i) (int16_t)(LAST_BYTE(i) << 8 | ((LAST_BYTE(i) - 1) & 15))
#define BYTE_BELOW(i) (int16_t)(((LAST_BYTE(i) - 2) & 15) << 8)
#define RAISE(i) (int16_t)(1 << (8 * LAST_BYTE(i) + 8 - ((i) % 8 + 1) * bits))
  const size_t size = (size_t)32 * bits, low = 2 * n * bits, high = low + bits;
  const vector raise = opaque(_mm256_setr_epi16(SIXTEEN(RAISE)));
  const vector top = _mm256_mullo_epi16(gather(bytes, size, low, high, _mm256_setr_epi16(SIXTEEN(WINDOW))), raise);
  if (bits != 11) return top;
  /* Only this width can span three bytes. */
  return _mm256_or_si256(
      top, _mm256_mulhi_epu16(gather(bytes, size, low, high, _mm256_setr_epi16(SIXTEEN(BYTE_BELOW))), raise));
}

/* Fields 8n to 8n + 7 of 256, of at most 24 bits, in 32-bit lanes. */
PQ_INLINE vector load_fields32(const uint8_t *bytes, size_t n, unsigned bits) {
#define START(i) ((i) * bits - (i) / 4 * (bits / 2 * 8))
#define FOUR_BYTES(i) (int32_t)(START(i) / 8 * 0x01010101 + 0x03020100)
#define LOWER(i) (int32_t)(START(i) % 8)
  const vector words =
      gather(bytes, (size_t)32 * bits, n * bits, n * bits + bits / 2, _mm256_setr_epi32(EIGHT(FOUR_BYTES, 0)));
  return _mm256_and_si256(_mm256_srlv_epi32(words, _mm256_setr_epi32(EIGHT(LOWER, 0))), splat32((1 << bits) - 1));
}

PQ_INLINE void store_half(uint8_t *bytes, size_t size, size_t at, __m128i half, size_t used) {
  if (at + 16 <= size) {
    _mm_storeu_si128((__m128i *)(bytes + at), half);
  } else {
    memcpy(bytes + at, &half, used);
  }
}

/* Stores fields 8n to 8n + 7 from 32-bit lanes. `bits` is even. Calls go in rising order of n. */
PQ_INLINE void store_fields32(uint8_t *bytes, size_t size, size_t n, vector fields, unsigned bits) {
  /* Close the gap within each 64 bits. Where a half's second 64 bits start in mid-byte, leave them 4 bits up. */
  const unsigned gap = 32 - bits, nibble = bits % 4 * 2, used = bits / 2;
  fields = _mm256_sllv_epi32(fields, _mm256_set1_epi64x(gap));
  fields = _mm256_srlv_epi64(fields, _mm256_setr_epi64x(gap, gap - nibble, gap, gap - nibble));
#define FROM_FIRST(i) (char)((i) < (bits + 2) / 4 ? (i) : 0x80)
#define FROM_SECOND(i) (char)((i) >= bits / 4 && (i) < used ? (i) + 8 - bits / 4 : 0x80)
  const vector first = _mm256_setr_epi8(SIXTEEN(FROM_FIRST), SIXTEEN(FROM_FIRST));
  const vector second = _mm256_setr_epi8(SIXTEEN(FROM_SECOND), SIXTEEN(FROM_SECOND));
  fields = nibble ? _mm256_or_si256(_mm256_shuffle_epi8(fields, first), _mm256_shuffle_epi8(fields, second))
                  : _mm256_shuffle_epi8(fields, _mm256_min_epu8(first, second));
  store_half(bytes, size, n * bits, _mm256_castsi256_si128(fields), used);
  store_half(bytes, size, n * bits + used, _mm256_extracti128_si256(fields, 1), used);
}

/* The same for sixteen fields of at most 13 bits, from 16-bit lanes. */
PQ_INLINE void store_fields16(uint8_t *bytes, size_t size, size_t n, vector fields, unsigned bits) {
  store_fields32(bytes, size, n, _mm256_madd_epi16(fields, splat32(1 | 1 << (16 + bits))), 2 * bits);
}

PQ_TARGET_END

#endif
