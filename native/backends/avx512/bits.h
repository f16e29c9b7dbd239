/* Vectors to and from strings of bit fields, lowest bit first. Include it where AVX-512 is the target.
 *
 * Both ways go through groups: the 4 or 2 fields that share 64 bits of a vector. Widths are constants, so each use
 * compiles to a few shuffles. */
#ifndef PQ_AVX512_BITS_H
#define PQ_AVX512_BITS_H

typedef struct {
  alignas(64) uint8_t gather[64]; /* the bytes of the string that hold each group */
  uint8_t select[64];             /* the bit of those at which each byte of an element starts */
  uint8_t offsets[64];            /* for each group, the bit within a byte at which it starts */
  uint8_t first[64], second[64];  /* the one or two bytes of the groups that make each byte of the string */
} layout;

#include "generated/layouts.inc"

/* The arguments that name a width: `bits` bits, in elements of `size` bits. */
#define FIELDS(bits, size) &FIELDS_##bits##_IN_##size, bits

/* The i-th vector of an aligned array. */
PQ_INLINE __m512i load(const void *vectors, size_t i) { return _mm512_load_si512((const __m512i *)vectors + i); }
PQ_INLINE void store(void *vectors, size_t i, __m512i x) { _mm512_store_si512((__m512i *)vectors + i, x); }

/* Keeps a vector in a register. Compilers would otherwise load it again for each use, or turn a multiplication by a
 * constant into a longer run of shifts. */
PQ_INLINE __m512i opaque(__m512i x) {
  __asm__("" : "+v"(x));
  return x;
}

/* Loads the i-th run of `size` bytes, and reads no byte past it. The rest of the vector is undefined. */
PQ_INLINE __m512i load_bytes(const uint8_t *bytes, size_t i, unsigned size) {
  if (size == 16) return _mm512_castsi128_si512(_mm_loadu_si128((const __m128i *)(bytes + i * size)));
  return _mm512_maskz_loadu_epi8((1ULL << size) - 1, bytes + i * size);
}

PQ_INLINE void store_bytes(uint8_t *bytes, size_t i, unsigned size, __m512i x) {
  if (size == 16) {
    _mm_storeu_si128((__m128i *)(bytes + i * size), _mm512_castsi512_si128(x));
  } else if (size == 32) {
    _mm256_storeu_si256((__m256i *)(bytes + i * size), _mm512_castsi512_si256(x));
  } else {
    _mm512_mask_storeu_epi8(bytes + i * size, (1ULL << size) - 1, x);
  }
}

/* Puts each field `shift` bits up in its element, with other bits of the string around it. */
PQ_INLINE __m512i spread(__m512i string, const layout *fields, unsigned shift) {
  const __m512i select = _mm512_sub_epi8(load(fields->select, 0), _mm512_set1_epi8((char)shift));
  return _mm512_multishift_epi64_epi8(select, _mm512_permutexvar_epi8(load(fields->gather, 0), string));
}

/* Packs the low `bits` bits of each 32-bit element into a string. In: the other bits are zero. */
PQ_INLINE __m512i join32(__m512i x, const layout *fields, unsigned bits) {
  const __m512i low = _mm512_set1_epi64((1LL << bits) - 1);
  __m512i groups = _mm512_ternarylogic_epi64(x, _mm512_srli_epi64(x, 32 - bits), low, 0xe4); /* low ? x : shifted */
  if (bits % 4 == 0) return _mm512_permutexvar_epi8(load(fields->first, 0), groups);
  groups = _mm512_sllv_epi64(groups, load(fields->offsets, 0));
  return _mm512_or_si512(_mm512_permutexvar_epi8(load(fields->first, 0), groups),
                         _mm512_permutexvar_epi8(load(fields->second, 0), groups));
}

/* The same for 16-bit elements. */
PQ_INLINE __m512i join16(__m512i x, const layout *fields, unsigned bits) {
  return join32(_mm512_madd_epi16(x, _mm512_set1_epi32(1 << (16 + bits) | 1)), fields, 2 * bits);
}

/* The i-th quarter of a SHAKE128 block, as 48 bytes. The last has only 24. */
PQ_INLINE __m512i block_quarter(const uint8_t *block, size_t i) {
  if (i < 3) return _mm512_loadu_si512(block + 48 * i);
  return _mm512_zextsi256_si512(_mm256_loadu_si256((const __m256i *)(block + 48 * i)));
}

/* 1 if any bit of a mask is set, else 0. */
PQ_INLINE uint32_t any(uint32_t mask) { return (uint32_t)(((uint64_t)mask + UINT32_MAX) >> 32); }

#endif
