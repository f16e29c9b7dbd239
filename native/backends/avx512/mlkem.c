/* ML-KEM's kernels, 32 coefficients at a time. backend.h has their contracts. */
#include "backends/constants.h"
#include "kernels.h"

#if PQ_HAVE_AVX512
#include <immintrin.h>
#include <string.h>

PQ_TARGET_BEGIN(AVX512_ISA)
#include "bits.h"
#include "generated/mlkem_tables.inc"

enum { Q = MLKEM_Q, WIDTH = 32, VECTORS = PQ_N / WIDTH };

PQ_INLINE __m512i splat(int x) { return opaque(_mm512_set1_epi16((int16_t)x)); }

/* a b / 2^16. With |b| < q / 2, |result| <= |a| / 39 + (q + 1) / 2. */
PQ_INLINE __m512i multiply(__m512i a, __m512i b, __m512i b_over_q, __m512i q) {
  return _mm512_sub_epi16(_mm512_mulhi_epi16(a, b), _mm512_mulhi_epi16(_mm512_mullo_epi16(a, b_over_q), q));
}

static void ntt(mlkem_ntt *out, const mlkem_poly *in) { pq_avx512_mlkem_ntt(out, in); }
static void inverse_ntt(mlkem_poly *out, const mlkem_ntt *in) { pq_avx512_mlkem_inverse_ntt(out, in); }

/* For each vector of pairs (b0, b1), a factor has one of (b0, gamma b1) and one of (b1, b0). */
static void make_factor(mlkem_factor *out, const mlkem_ntt *in) {
  const __m512i q = splat(Q);
  PQ_UNROLL
  for (size_t i = 0; i < VECTORS; i++) {
    const __m512i b = opaque(load(in, i));
    store(out, 2 * i, multiply(b, load(GAMMAS, i), load(GAMMA_COMPANIONS, i), q));
    store(out, 2 * i + 1, _mm512_rol_epi32(b, 16));
  }
}

/* A coefficient sums at most eight products, each below 8 q^2. That fits 31 bits, so one Montgomery reduction at the
 * end serves, and leaves less than 12,490. */
PQ_INLINE void dot_of(mlkem_ntt *out, const mlkem_ntt *a, const mlkem_factor *b, size_t count) {
  const __m512i q = splat(Q), q_inverse = splat(MLKEM_Q_INVERSE);
  const __m512i swap_halves = _mm512_set4_epi32(0x0d0c0f0e, 0x09080b0a, 0x05040706, 0x01000302);
  PQ_UNROLL
  for (size_t i = 0; i < VECTORS; i++) {
    __m512i even = _mm512_setzero_si512(), odd = even;
    PQ_UNROLL
    for (size_t n = 0; n < count; n++) {
      const __m512i pairs = opaque(load(&a[n], i));
      even = _mm512_add_epi32(even, _mm512_madd_epi16(pairs, load(&b[n], 2 * i)));
      odd = _mm512_add_epi32(odd, _mm512_madd_epi16(pairs, load(&b[n], 2 * i + 1)));
    }
    /* The halves of all 32 sums, in order, so that one Montgomery reduction serves. */
    const __m512i low = _mm512_mask_shuffle_epi8(even, 0xcccccccccccccccc, odd, swap_halves);
    const __m512i high = _mm512_mask_shuffle_epi8(odd, 0x3333333333333333, even, swap_halves);
    store(out, i, _mm512_sub_epi16(high, _mm512_mulhi_epi16(_mm512_mullo_epi16(low, q_inverse), q)));
  }
}

static void dot(mlkem_ntt *out, const mlkem_ntt *a, const mlkem_factor *b, size_t count) {
  if (count == 2) dot_of(out, a, b, 2);
  if (count == 3) dot_of(out, a, b, 3);
  if (count == 4) dot_of(out, a, b, 4);
}

static void scale_and_add(mlkem_ntt *t, const mlkem_ntt *e) {
  const __m512i q = splat(Q), scale = splat(MLKEM_R_SQUARED), companion = splat(MLKEM_R_SQUARED * MLKEM_Q_INVERSE);
  PQ_UNROLL
  for (size_t i = 0; i < VECTORS; i++) {
    store(t, i, _mm512_add_epi16(multiply(opaque(load(t, i)), scale, companion, q), load(e, i)));
  }
}

static void add(mlkem_poly *r, const mlkem_poly *a) {
  PQ_UNROLL
  for (size_t i = 0; i < VECTORS; i++) store(r, i, _mm512_add_epi16(load(r, i), load(a, i)));
}

static void subtract(mlkem_poly *r, const mlkem_poly *a) {
  PQ_UNROLL
  for (size_t i = 0; i < VECTORS; i++) store(r, i, _mm512_sub_epi16(load(r, i), load(a, i)));
}

/* Takes one block's candidates. `room` says that all four stores fit in the polynomial. Candidates are compressed
 * within their own register: on Zen 4 the form of that instruction that stores is microcoded, and the form that zeroes
 * has a false dependency. */
PQ_INLINE size_t sample_block_vartime(int16_t *c, size_t filled, const uint8_t *block, bool room) {
  const __m512i q = splat(Q), mask = splat(0xfff);
  PQ_UNROLL
  for (size_t i = 0; i < 4; i++) {
    const __m512i candidates = _mm512_and_si512(spread(block_quarter(block, i), &FIELDS_12_IN_16, 0), mask);
    const __mmask32 accepted = _mm512_mask_cmplt_epu16_mask(i < 3 ? UINT32_MAX : 0xffff, candidates, q);
    const __m512i kept = _mm512_mask_compress_epi16(candidates, accepted, candidates);
    if (room) {
      _mm512_storeu_si512(c + filled, kept);
    } else {
      _mm512_mask_storeu_epi16(c + filled, _bzhi_u32(UINT32_MAX, (unsigned)(PQ_N - filled)), kept);
    }
    filled += (size_t)_mm_popcnt_u64(accepted);
    if (!room && filled >= PQ_N) return PQ_N;
  }
  return filled;
}

static size_t sample_uniform_vartime(void *polynomial, size_t filled, const uint8_t *block) {
  int16_t *c = ((mlkem_ntt *)polynomial)->c;
  if (filled <= PQ_N - 4 * WIDTH) return sample_block_vartime(c, filled, block, true);
  return sample_block_vartime(c, filled, block, false);
}

/* The tables are in registers, so no address depends on the bytes. */
static void sample_noise(mlkem_poly *out, const uint8_t *bytes, unsigned eta) {
  if (eta == 2) {
    const __m512i table = opaque(load(NOISE_2, 0));
    PQ_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
      store(out, i, _mm512_permutexvar_epi16(spread(load_bytes(bytes, i, 16), &FIELDS_4_IN_16, 0), table));
    }
  } else {
    const __m512i low = opaque(load(NOISE_3, 0)), high = opaque(load(NOISE_3, 1));
    PQ_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
      store(out, i, _mm512_permutex2var_epi16(low, spread(load_bytes(bytes, i, 24), &FIELDS_6_IN_16, 0), high));
    }
  }
}

static void encode(uint8_t *bytes, const mlkem_ntt *in) {
  const __m512i q = splat(Q), barrett = splat(MLKEM_BARRETT);
  PQ_UNROLL
  for (size_t i = 0; i < VECTORS; i++) {
    const __m512i x = opaque(load(in, i));
    const __m512i quotient = _mm512_srai_epi16(_mm512_mulhi_epi16(x, barrett), 10);
    const __m512i r = _mm512_sub_epi16(x, _mm512_mullo_epi16(quotient, q)); /* from 0 to q */
    store_bytes(bytes, i, 48, join16(_mm512_min_epu16(r, _mm512_sub_epi16(r, q)), FIELDS(12, 16)));
  }
}

static uint32_t decode(mlkem_ntt *out, const uint8_t *bytes) {
  const __m512i mask = splat(0xfff);
  __m512i largest = _mm512_setzero_si512();
  PQ_UNROLL
  for (size_t i = 0; i < VECTORS; i++) {
    const __m512i x = _mm512_and_si512(spread(load_bytes(bytes, i, 48), &FIELDS_12_IN_16, 0), mask);
    largest = _mm512_max_epu16(largest, x);
    store(out, i, x);
  }
  return any(_mm512_cmpgt_epi16_mask(largest, splat(Q - 1)));
}

/* Compress is periodic in q, so x needs no reduction. The estimate is the floor of a value within 1/4 of 2^bits x / q,
 * so it is the rounded quotient or one less, and its remainder tells which. */
PQ_INLINE void compress_to(uint8_t *bytes, const mlkem_poly *in, const layout *fields, unsigned bits) {
  const int reciprocal = ((1 << (16 + bits)) + Q / 2) / Q;
  const __m512i q = splat(Q), half = splat(Q / 2), one = splat(1), mask = splat((1 << bits) - 1);
  const __m512i multiplier = splat(reciprocal);
  PQ_UNROLL
  for (size_t i = 0; i < VECTORS; i++) {
    const __m512i x = opaque(load(in, i));
    __m512i estimate = _mm512_mulhi_epi16(x, multiplier);
    if (reciprocal > INT16_MAX) estimate = _mm512_add_epi16(estimate, x); /* read as signed, it is 2^16 too low */
    const __m512i remainder = _mm512_sub_epi16(_mm512_slli_epi16(x, bits), _mm512_mullo_epi16(estimate, q));
    const __m512i rounded = _mm512_mask_add_epi16(estimate, _mm512_cmpgt_epi16_mask(remainder, half), estimate, one);
    if (bits == 1) {
      const uint32_t word = _mm512_test_epi16_mask(rounded, one);
      memcpy(bytes + i * sizeof word, &word, sizeof word);
    } else {
      store_bytes(bytes, i, 4 * bits, join16(_mm512_and_si512(rounded, mask), fields, bits));
    }
  }
}

static void compress(uint8_t *bytes, const mlkem_poly *in, unsigned bits) {
  if (bits == 1) compress_to(bytes, in, NULL, 1);
  if (bits == 4) compress_to(bytes, in, FIELDS(4, 16));
  if (bits == 5) compress_to(bytes, in, FIELDS(5, 16));
  if (bits == 10) compress_to(bytes, in, FIELDS(10, 16));
  if (bits == 11) compress_to(bytes, in, FIELDS(11, 16));
}

/* With y just below the sign bit, the rounding multiplication by q is Decompress itself. */
PQ_INLINE void decompress_from(mlkem_poly *out, const uint8_t *bytes, const layout *fields, unsigned bits) {
  const __m512i q = splat(Q), mask = splat(((1 << bits) - 1) << (15 - bits));
  PQ_UNROLL
  for (size_t i = 0; i < VECTORS; i++) {
    const __m512i y = _mm512_and_si512(spread(load_bytes(bytes, i, 4 * bits), fields, 15 - bits), mask);
    store(out, i, _mm512_mulhrs_epi16(y, q));
  }
}

static void decompress_message(mlkem_poly *out, const uint8_t *bytes) {
  const __m512i half = splat((Q + 1) / 2);
  PQ_UNROLL
  for (size_t i = 0; i < VECTORS; i++) {
    uint32_t word;
    memcpy(&word, bytes + i * sizeof word, sizeof word);
    store(out, i, _mm512_maskz_mov_epi16(word, half));
  }
}

static void decompress(mlkem_poly *out, const uint8_t *bytes, unsigned bits) {
  if (bits == 1) decompress_message(out, bytes);
  if (bits == 4) decompress_from(out, bytes, FIELDS(4, 16));
  if (bits == 5) decompress_from(out, bytes, FIELDS(5, 16));
  if (bits == 10) decompress_from(out, bytes, FIELDS(10, 16));
  if (bits == 11) decompress_from(out, bytes, FIELDS(11, 16));
}
PQ_TARGET_END

const mlkem_kernels pq_avx512_mlkem = {
    .ntt = ntt,
    .inverse_ntt = inverse_ntt,
    .make_factor = make_factor,
    .dot = dot,
    .scale_and_add = scale_and_add,
    .add = add,
    .subtract = subtract,
    .sample_uniform_vartime = sample_uniform_vartime,
    .sample_noise = sample_noise,
    .encode = encode,
    .decode = decode,
    .compress = compress,
    .decompress = decompress,
};
#endif
