/* SHA-256 by the SHA extensions. */
#include "hashes.h"

#if PQ_HAVE_AVX2
#include <immintrin.h>
#include <string.h>

PQ_TARGET_BEGIN("avx2,sha")
enum { LANES = 3 };
typedef uint32_t quad __attribute__((vector_size(16)));

PQ_INLINE quad swap_bytes(quad x) {
  return (quad)_mm_shuffle_epi8((__m128i)x, _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
}

PQ_INLINE quad from_byte_10(quad a, quad b) { return (quad)_mm_alignr_epi8((__m128i)b, (__m128i)a, 10); }

PQ_INLINE __m128i reverse(__m128i x) {
  return _mm_shuffle_epi8(x, _mm_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0));
}

/* The rounds take the words as f e b a and h g d c. */
PQ_INLINE void to_state(quad s[2]) {
  const __m128i dcba = reverse((__m128i)s[0]), hgfe = reverse((__m128i)s[1]);
  s[0] = (quad)_mm_unpackhi_epi64(hgfe, dcba);
  s[1] = (quad)_mm_unpacklo_epi64(hgfe, dcba);
}

PQ_INLINE void to_digest(quad s[2]) {
  const __m128i feba = (__m128i)s[0], hgdc = (__m128i)s[1];
  s[0] = (quad)reverse(_mm_unpackhi_epi64(hgdc, feba));
  s[1] = (quad)reverse(_mm_unpacklo_epi64(hgdc, feba));
}

PQ_INLINE void four_rounds(quad s[2], quad sums) {
  s[1] = (quad)_mm_sha256rnds2_epu32((__m128i)s[1], (__m128i)s[0], (__m128i)sums);
  s[0] = (quad)_mm_sha256rnds2_epu32((__m128i)s[0], (__m128i)s[1], _mm_shuffle_epi32((__m128i)sums, 0x0e));
}

PQ_INLINE quad next_words(quad w0, quad w4, quad w8, quad w12) {
  const __m128i w9 = _mm_alignr_epi8((__m128i)w12, (__m128i)w8, 4);
  return (quad)_mm_sha256msg2_epu32(_mm_add_epi32(_mm_sha256msg1_epu32((__m128i)w0, (__m128i)w4), w9), (__m128i)w12);
}

#include "hash/sha256_instructions.h"
PQ_TARGET_END

const sha2_kernel pq_sha_ni_one = {.lanes = 1, .compress = compress_one};
const sha2_kernel pq_sha_ni_many = {.lanes = LANES, .compress = compress};
const chain_kernel pq_sha_ni_chains = {.lanes = LANES, .advance = advance};
#endif
