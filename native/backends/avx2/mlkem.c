/* ML-KEM's kernels, on 16 coefficients at a time. backend.h has their contracts. */
#include "kernels.h"

#if PQ_HAVE_AVX2
#include "backends/constants.h"
#include "backends/widths.h"
#include "bits.h"
#include "generated/mlkem_roots.inc"

PQ_AVX2_BEGIN

enum { Q = MLKEM_Q, VECTORS = PQ_N / 16 };

/* Montgomery's product a b / 2^16, given also b / q mod 2^16. Out: |result| <= |a| / 39 + (q + 1) / 2. */
PQ_INLINE vector multiply(vector a, vector b, vector b_twisted) {
  const vector multiple = _mm256_mulhi_epi16(_mm256_mullo_epi16(a, b_twisted), splat16(Q));
  return _mm256_sub_epi16(_mm256_mulhi_epi16(a, b), multiple);
}

/* The tables follow each vector of roots with its twisted copy, root / q mod 2^16, which `multiply` needs. */
PQ_INLINE vector multiply_by_root(vector a, const int16_t *table, size_t index) {
  table = in_memory(table);
  return multiply(a, load(table + 32 * index), load(table + 32 * index + 16));
}

PQ_INLINE vector multiply_by_constant(vector a, int b) {
  return multiply(a, splat16(b), opaque(splat16(b * MLKEM_Q_INVERSE)));
}

PQ_INLINE vector times_q(vector x) { return _mm256_mullo_epi16(x, opaque(splat16(Q))); }

/* Subtracts q round(x / 3276.8): cheaper than Barrett's reduction, but less exact. Out: |result| <= |x| / 62 + (q + 1)
 * / 2. */
PQ_INLINE vector roughly_reduce(vector x) { return _mm256_sub_epi16(x, times_q(_mm256_mulhrs_epi16(x, splat16(10)))); }

/* Out: 0 <= result <= q. */
PQ_INLINE vector barrett_reduce(vector x) {
  const vector quotient = _mm256_srai_epi16(_mm256_mulhi_epi16(x, splat16(MLKEM_BARRETT)), 10);
  return _mm256_sub_epi16(x, times_q(quotient));
}

/* The root tables have an entry for each block of the first four layers, from 1, then 8 for each of the last three. */
enum { LENGTH_8 = 16, LENGTH_2 = 32 };

PQ_INLINE void forward_butterfly(vector *a, vector *b, size_t root) {
  const vector t = multiply_by_root(*b, FORWARD_ROOTS, root);
  *b = _mm256_sub_epi16(*a, t);
  *a = _mm256_add_epi16(*a, t);
}

/* A layer at a time: its eight butterflies hide each other's latency, which is worth the few registers spilled. Each
 * layer adds less than 0.7q. */
static void ntt(mlkem_ntt *out, const mlkem_poly *in) {
  vector v[16];
  EACH (i, 16) v[i] = load(&in->c[16 * i]);
  EACH (i, 8) forward_butterfly(&v[i], &v[i + 8], 1);
  EACH (i, 8) forward_butterfly(&v[i + (i & 4)], &v[i + (i & 4) + 4], 2 + i / 4);
  EACH (i, 8) forward_butterfly(&v[i + (i & 6)], &v[i + (i & 6) + 2], 4 + i / 2);
  EACH (i, 8) {
    forward_butterfly(&v[2 * i], &v[2 * i + 1], 8 + i);
    swap_halves(&v[2 * i], &v[2 * i + 1]);
  }
  EACH (layer, 3) {
    EACH (i, 8) {
      forward_butterfly(&v[2 * i], &v[2 * i + 1], LENGTH_8 + 8 * layer + i);
      interleave(&v[2 * i], &v[2 * i + 1]);
    }
  }
  EACH (i, 8) swap_halves(&v[2 * i], &v[2 * i + 1]);
  EACH (i, 16) store(&out->c[16 * i], v[i]);
}

PQ_INLINE void inverse_butterfly(vector *a, vector *b, size_t root) {
  const vector difference = _mm256_sub_epi16(*b, *a);
  *a = _mm256_add_epi16(*a, *b);
  *b = multiply_by_root(difference, INVERSE_ROOTS, root);
}

/* The final scaling is folded into the first layer: its roots are already scaled, and its sums are multiplied by the
 * scale. That leaves |x| <= 2,341. Three more layers raise the bound to 18,728. The sums are then reduced, which leaves
 * nothing above 2,146, and the last three layers raise that to 17,168. */
static void inverse_ntt(mlkem_poly *out, const mlkem_ntt *in) {
  vector v[16];
  EACH (i, 16) v[i] = load(&in->c[16 * i]);
  EACH (i, 8) swap_halves(&v[2 * i], &v[2 * i + 1]);
  EACH (layer, 3) {
    EACH (i, 8) {
      deinterleave(&v[2 * i], &v[2 * i + 1]);
      inverse_butterfly(&v[2 * i], &v[2 * i + 1], LENGTH_2 - 8 * layer + i);
      if (layer == 0) v[2 * i] = multiply_by_constant(v[2 * i], MLKEM_INVERSE_SCALE);
    }
  }
  EACH (i, 8) {
    swap_halves(&v[2 * i], &v[2 * i + 1]);
    inverse_butterfly(&v[2 * i], &v[2 * i + 1], 8 + i);
    v[2 * i] = roughly_reduce(v[2 * i]);
  }
  EACH (i, 8) inverse_butterfly(&v[i + (i & 6)], &v[i + (i & 6) + 2], 4 + i / 2);
  EACH (i, 8) inverse_butterfly(&v[i + (i & 4)], &v[i + (i & 4) + 4], 2 + i / 4);
  EACH (i, 8) inverse_butterfly(&v[i], &v[i + 8], 1);
  EACH (i, 16) store(&out->c[16 * i], v[i]);
}

/* For each pair, a factor holds (b0, gamma b1) and (b1, b0), so that each half of a product is one multiply-add. */
static void make_factor(mlkem_factor *out, const mlkem_ntt *in) {
  const vector swap =
      _mm256_setr_epi32(0x01000302, 0x05040706, 0x09080b0a, 0x0d0c0f0e, 0x01000302, 0x05040706, 0x09080b0a, 0x0d0c0f0e);
  EACH (i, VECTORS) {
    const vector b = load(&in->c[16 * i]);
    store(&out->c[32 * i], multiply_by_root(b, GAMMAS, i));
    store(&out->c[32 * i + 16], _mm256_shuffle_epi8(b, swap));
  }
}

PQ_INLINE void dot_of(mlkem_ntt *out, const mlkem_ntt *a, const mlkem_factor *b, size_t count) {
  for (size_t i = 0; i < PQ_N; i += 16) {
    vector even = _mm256_setzero_si256(), odd = even;
    EACH (n, count) {
      const vector pairs = load(&a[n].c[i]);
      even = _mm256_add_epi32(even, _mm256_madd_epi16(pairs, load(&b[n].c[2 * i])));
      odd = _mm256_add_epi32(odd, _mm256_madd_epi16(pairs, load(&b[n].c[2 * i + 16])));
    }
    const vector low = _mm256_blend_epi16(even, _mm256_slli_epi32(odd, 16), 0xaa);
    const vector high = _mm256_blend_epi16(_mm256_srli_epi32(even, 16), odd, 0xaa);
    const vector multiple = _mm256_mulhi_epi16(_mm256_mullo_epi16(low, opaque(splat16(MLKEM_Q_INVERSE))), splat16(Q));
    store(&out->c[i], _mm256_sub_epi16(high, multiple));
  }
}

static void dot(mlkem_ntt *out, const mlkem_ntt *a, const mlkem_factor *b, size_t count) {
  if (count == 2) dot_of(out, a, b, 2);
  if (count == 3) dot_of(out, a, b, 3);
  if (count == 4) dot_of(out, a, b, 4);
}

static void scale_and_add(mlkem_ntt *t, const mlkem_ntt *e) {
  EACH (i, VECTORS) {
    const vector scaled = multiply_by_constant(load(&t->c[16 * i]), MLKEM_R_SQUARED);
    store(&t->c[16 * i], _mm256_add_epi16(scaled, load(&e->c[16 * i])));
  }
}

static void add(mlkem_poly *r, const mlkem_poly *a) {
  EACH (i, VECTORS) store(&r->c[16 * i], _mm256_add_epi16(load(&r->c[16 * i]), load(&a->c[16 * i])));
}

static void subtract(mlkem_poly *r, const mlkem_poly *a) {
  EACH (i, VECTORS) store(&r->c[16 * i], _mm256_sub_epi16(load(&r->c[16 * i]), load(&a->c[16 * i])));
}

enum { CANDIDATES = SHAKE128_RATE * 2 / 3 };

/* Writes up to CANDIDATES coefficients, and returns how many of them were accepted. */
PQ_INLINE size_t accept_block(int16_t *out, const uint8_t *block) {
  size_t count = 0;
  EACH (i, CANDIDATES / 16) {
    const vector candidates = _mm256_srli_epi16(load_fields16(block, i, 12), 4);
    const vector good = _mm256_cmpgt_epi16(splat16(Q), candidates);
    const uint32_t mask = (uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16(good, _mm256_setzero_si256()));
    const size_t low = mask & 0xff, high = mask >> 16;
    _mm_storeu_si128((__m128i *)(out + count), compact(_mm256_castsi256_si128(candidates), low));
    _mm_storeu_si128((__m128i *)(out + count + _mm_popcnt_u64(low)),
                     compact(_mm256_extracti128_si256(candidates, 1), high));
    count += (size_t)_mm_popcnt_u64(mask);
  }
  return count;
}

static size_t sample_uniform_vartime(void *polynomial, size_t filled, const uint8_t *block) {
  int16_t *c = ((mlkem_ntt *)polynomial)->c;
  if (filled + CANDIDATES <= PQ_N) return filled + accept_block(c + filled, block);
  /* The last block goes through a buffer that starts with the coefficients before it, so that whole vectors can be
   * copied back, the last ones overlapping, with no branch to mispredict. */
  int16_t buffer[16 + CANDIDATES];
  EACH (i, CANDIDATES / 16) store(buffer + 16 + 16 * i, opaque(_mm256_setzero_si256()));
  store(buffer, load(c + filled - 16));
  const size_t total = filled + accept_block(buffer + 16, block);
  EACH (i, CANDIDATES / 16) {
    const size_t at = filled + 16 * i < PQ_N - 16 ? filled + 16 * i : PQ_N - 16;
    store(c + at, load(buffer + (16 + at - filled)));
  }
  return total < PQ_N ? total : PQ_N;
}

/* The tables here are in registers, so looking a secret up in them touches no memory. */
static void sample_noise(mlkem_poly *out, const uint8_t *bytes, unsigned eta) {
  if (eta == 3) {
    const vector weights = _mm256_set1_epi64x(0x0302020102010100);
    EACH (i, VECTORS) {
      const vector six = load_fields16(bytes, i, 6);
      const vector x = _mm256_and_si256(_mm256_srli_epi16(six, 10), splat16(7)), y = _mm256_srli_epi16(six, 13);
      store(&out->c[16 * i], _mm256_sub_epi16(_mm256_shuffle_epi8(weights, x), _mm256_shuffle_epi8(weights, y)));
    }
    return;
  }
  const vector values = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, -1, 0, 0, 1, -1, 0, 0, 1, -2, -1, -1, 0));
  EACH (i, 4) {
    /* Ordered so that the in-lane unpacking below comes out in sequence. */
    const vector x = _mm256_permutevar8x32_epi32(load(bytes + 32 * i), _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
    const vector low = _mm256_shuffle_epi8(values, _mm256_and_si256(x, splat16(0x0f0f)));
    const vector high = _mm256_shuffle_epi8(values, _mm256_and_si256(_mm256_srli_epi16(x, 4), splat16(0x0f0f)));
    EACH (j, 2) {
      const vector both = j == 0 ? _mm256_unpacklo_epi8(low, high) : _mm256_unpackhi_epi8(low, high);
      const vector signs = _mm256_cmpgt_epi8(_mm256_setzero_si256(), both);
      store(&out->c[64 * i + 32 * j], _mm256_unpacklo_epi8(both, signs));
      store(&out->c[64 * i + 32 * j + 16], _mm256_unpackhi_epi8(both, signs));
    }
  }
}

static void encode(uint8_t *bytes, const mlkem_ntt *in) {
  EACH (i, VECTORS) {
    const vector x = barrett_reduce(load(&in->c[16 * i]));
    store_fields16(bytes, 384, i, _mm256_min_epu16(x, _mm256_sub_epi16(x, splat16(Q))), 12);
  }
}

static uint32_t decode(mlkem_ntt *out, const uint8_t *bytes) {
  vector largest = _mm256_setzero_si256();
  EACH (i, VECTORS) {
    const vector x = _mm256_srli_epi16(load_fields16(bytes, i, 12), 4);
    largest = _mm256_max_epi16(largest, x);
    store(&out->c[16 * i], x);
  }
  return (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi16(largest, splat16(Q - 1)));
}

/* 2^bits x / q, rounded, modulo 2^16: an estimate that is at most 1 too low, corrected by its remainder. */
PQ_INLINE vector scale_down(vector x, unsigned bits) {
  const int reciprocal = ((1 << (16 + bits)) + Q / 2) / Q;
  vector estimate = _mm256_mulhi_epi16(x, splat16(reciprocal));
  if (reciprocal > INT16_MAX) estimate = _mm256_add_epi16(estimate, x);
  const vector remainder = _mm256_sub_epi16(_mm256_slli_epi16(x, (int)bits), times_q(estimate));
  return _mm256_sub_epi16(estimate, _mm256_cmpgt_epi16(remainder, splat16(Q / 2)));
}

PQ_INLINE void compress_to(uint8_t *bytes, const mlkem_poly *in, unsigned bits) {
  EACH (i, VECTORS) {
    const vector fields = _mm256_and_si256(scale_down(load(&in->c[16 * i]), bits), splat16((1 << bits) - 1));
    store_fields16(bytes, (size_t)32 * bits, i, fields, bits);
  }
}

static void compress_to_message(uint8_t *bytes, const mlkem_poly *in) {
  EACH (i, VECTORS / 2) {
    const vector a = _mm256_slli_epi16(scale_down(load(&in->c[32 * i]), 1), 15);
    const vector b = _mm256_slli_epi16(scale_down(load(&in->c[32 * i + 16]), 1), 15);
    const int signs = _mm256_movemask_epi8(_mm256_permute4x64_epi64(_mm256_packs_epi16(a, b), 0xd8));
    memcpy(bytes + 4 * i, &signs, sizeof signs);
  }
}

static void compress(uint8_t *bytes, const mlkem_poly *in, unsigned bits) {
  if (bits == 1) compress_to_message(bytes, in);
  WITH_MLKEM_WIDTH(bits, compress_to(bytes, in, WIDTH));
}

PQ_INLINE void decompress_from(mlkem_poly *out, const uint8_t *bytes, unsigned bits) {
  EACH (i, VECTORS) {
    const vector raised = _mm256_srli_epi16(load_fields16(bytes, i, bits), 1);
    const vector fraction = _mm256_and_si256(raised, splat16(0x8000 - (0x8000 >> bits)));
    store(&out->c[16 * i], _mm256_mulhrs_epi16(fraction, splat16(Q)));
  }
}

static void decompress_message(mlkem_poly *out, const uint8_t *bytes) {
#define BIT(i) (int16_t)(1 << (i))
  const vector bit = _mm256_setr_epi16(SIXTEEN(BIT));
  EACH (i, VECTORS) {
    uint16_t word;
    memcpy(&word, bytes + 2 * i, sizeof word);
    const vector set = _mm256_cmpeq_epi16(_mm256_and_si256(splat16(word), bit), bit);
    store(&out->c[16 * i], _mm256_and_si256(set, splat16((Q + 1) / 2)));
  }
}

static void decompress(mlkem_poly *out, const uint8_t *bytes, unsigned bits) {
  if (bits == 1) decompress_message(out, bytes);
  WITH_MLKEM_WIDTH(bits, decompress_from(out, bytes, WIDTH));
}

PQ_TARGET_END

const mlkem_kernels pq_avx2_mlkem = {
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
