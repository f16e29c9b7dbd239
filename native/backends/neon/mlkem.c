/* ML-KEM's kernels. backend.h has their contracts. */
#include "kernels.h"

#if PQ_HAVE_NEON
#include "backends/constants.h"
#include "backends/widths.h"
#include "lanes.h"
#include "rejection.h"
#include "generated/mlkem_tables.inc"

enum { Q = MLKEM_Q };
typedef int16_t coefficient;
typedef int16x8_t vector;
#include "vectors.h"

/* x mod q. 10 is near 2^15 / q, so the first step leaves at most q / 2 + |x| / 62, which is below 0.66q. */
PQ_INLINE uint16x8_t residue(vector x) {
  const uint16x8_t reduced = (uint16x8_t)vmlsq_n_s16(x, vqrdmulhq_n_s16(x, 10), Q);
  return vminq_u16(reduced, reduced + Q);
}

/* The eight sums over 2^16. Out: |result| <= |x| / 2^16 + (q + 1) / 2. */
PQ_INLINE vector montgomery_reduce(int32x4_t low, int32x4_t high) {
  const vector m = (vector)narrow32(low, high) * MLKEM_Q_INVERSE, q = vdupq_n_s16(Q);
  return vuzp2q_s16((vector)vmlsl_s16(low, vget_low_s16(m), vget_low_s16(q)), (vector)vmlsl_high_s16(high, m, q));
}

/* In ntt.S, which has their bounds. */
void pq_neon_mlkem_ntt(mlkem_ntt *out, const mlkem_poly *in, const int16_t *roots);
void pq_neon_mlkem_inverse_ntt(mlkem_poly *out, const mlkem_ntt *in, const int16_t *roots);

static void ntt(mlkem_ntt *out, const mlkem_poly *in) { pq_neon_mlkem_ntt(out, in, FORWARD); }

static void inverse_ntt(mlkem_poly *out, const mlkem_ntt *in) { pq_neon_mlkem_inverse_ntt(out, in, INVERSE); }

/* A factor, and the same times 2^15 / q. */
typedef struct {
  vector factor, quotient;
} twiddle;

/* Barrett's product. Out: |result| <= q (1/2 + |a| / 2^16), which is below q. */
PQ_INLINE vector multiply(vector a, twiddle by) {
  vector product = vmlsq_n_s16(a * by.factor, vqrdmulhq_s16(a, by.quotient), Q);
  KEEP(product);
  return product;
}

PQ_INLINE twiddle next_twiddle(const coefficient **table) {
  const twiddle next = {vld1q_s16(*table), vld1q_s16(*table + LANES)};
  *table += 2 * LANES;
  return next;
}

/* For each eight pairs (b0, b1), a factor has three vectors: b0, b1, and b1 times the pair's gamma. */
static void make_factor(mlkem_factor *out, const mlkem_ntt *in) {
  const int16_t *gammas = GAMMAS, *from = in->c;
  int16_t *to = out->c;
  PQ_UNROLL
  for (size_t i = 0; i < PQ_N / 16; i++) {
    const int16x8x2_t b = vld2q_s16(from);
    vst1q_s16_x3(to, ((int16x8x3_t){{b.val[0], b.val[1], multiply(b.val[1], next_twiddle(&gammas))}}));
    ADVANCE(from, 16);
    ADVANCE(to, 24);
  }
}

PQ_INLINE void accumulate(int32x4_t *sums, vector a, vector b) {
  sums[0] = vmlal_s16(sums[0], vget_low_s16(a), vget_low_s16(b));
  sums[1] = vmlal_high_s16(sums[1], a, b);
}

PQ_INLINE void start_sums(int32x4_t *sums, vector a, vector b) {
  sums[0] = vmull_s16(vget_low_s16(a), vget_low_s16(b));
  sums[1] = vmull_high_s16(a, b);
}

/* A coefficient sums at most eight products, each below 8 q^2. That fits 31 bits, so one Montgomery reduction at the
 * end serves, and leaves less than 12,490. */
PQ_INLINE void dot_of(mlkem_ntt *restrict out, const mlkem_ntt *a, const mlkem_factor *b, size_t count) {
  const int16_t *from_a[4], *from_b[4];
  int16_t *to = out->c;
  PQ_UNROLL
  for (size_t n = 0; n < count; n++) from_a[n] = a[n].c, from_b[n] = b[n].c;
  for (size_t left = PQ_N / 16; left > 0; left--) {
    int32x4_t even[2], odd[2];
    PQ_UNROLL
    for (size_t n = 0; n < count; n++) {
      const int16x8x2_t x = vld2q_s16(from_a[n]);
      const int16x8x3_t y = vld1q_s16_x3(from_b[n]);
      ADVANCE(from_a[n], 16);
      ADVANCE(from_b[n], 24);
      if (n == 0) start_sums(even, x.val[0], y.val[0]), start_sums(odd, x.val[0], y.val[1]);
      if (n > 0) accumulate(even, x.val[0], y.val[0]), accumulate(odd, x.val[0], y.val[1]);
      accumulate(even, x.val[1], y.val[2]), accumulate(odd, x.val[1], y.val[0]);
    }
    vst2q_s16(to, ((int16x8x2_t){{montgomery_reduce(even[0], even[1]), montgomery_reduce(odd[0], odd[1])}}));
    ADVANCE(to, 16);
  }
}

static void dot(mlkem_ntt *out, const mlkem_ntt *a, const mlkem_factor *b, size_t count) {
  if (count == 2) dot_of(out, a, b, 2);
  if (count == 3) dot_of(out, a, b, 3);
  if (count == 4) dot_of(out, a, b, 4);
}

static void scale_and_add(mlkem_ntt *restrict t, const mlkem_ntt *restrict e) {
  const int16_t *table = MONTGOMERY;
  const twiddle scale = next_twiddle(&table);
  PQ_UNROLL
  for (size_t i = 0; i < PQ_N; i += 8) vst1q_s16(t->c + i, multiply(vld1q_s16(t->c + i), scale) + vld1q_s16(e->c + i));
}

static void add(mlkem_poly *restrict r, const mlkem_poly *restrict a) {
  PQ_UNROLL
  for (size_t i = 0; i < PQ_N; i += 8) vst1q_s16(r->c + i, vld1q_s16(r->c + i) + vld1q_s16(a->c + i));
}

static void subtract(mlkem_poly *restrict r, const mlkem_poly *restrict a) {
  PQ_UNROLL
  for (size_t i = 0; i < PQ_N; i += 8) vst1q_s16(r->c + i, vld1q_s16(r->c + i) - vld1q_s16(a->c + i));
}

static inline uint8_t *take_uniform_vartime(uint8_t *to, const void *block, size_t group) {
  const uint16x8_t candidates = unpack_eight((const uint8_t *)block + 12 * group, 16, 0, 12, 0);
  return store_accepted_vartime(to, candidates, vcltq_u16(candidates, vdupq_n_u16(Q)));
}

static size_t sample_uniform_vartime(void *restrict polynomial, size_t filled, const uint8_t *restrict block) {
  enum { GROUPS = SHAKE128_RATE / 12 };
  if (filled > PQ_N - 8 * GROUPS)
    return fill_vartime(polynomial, filled, sizeof(int16_t), take_uniform_vartime, block, GROUPS);
  uint8_t *const start = polynomial, *to = start + filled * sizeof(int16_t);
  PQ_UNROLL
  for (size_t group = 0; group < GROUPS; group++) to = take_uniform_vartime(to, block, group);
  return (size_t)(to - start) / sizeof(int16_t);
}

/* Each half-byte picks its value from a table in a register. */
PQ_INLINE void sample_noise2(mlkem_poly *restrict out, const uint8_t *restrict bytes) {
  const int8x16_t values = {0, 1, 1, 2, -1, 0, 0, 1, -1, 0, 0, 1, -2, -1, -1, 0};
  PQ_UNROLL
  for (size_t i = 0; i < PQ_N / 32; i++) {
    const uint8x16_t x = vld1q_u8(bytes + 16 * i);
    const int8x16_t even = vqtbl1q_s8(values, x & 15), odd = vqtbl1q_s8(values, x >> 4);
    const int8x16_t a = vzip1q_s8(even, odd), b = vzip2q_s8(even, odd);
    const vector four[4] = {vmovl_s8(vget_low_s8(a)), vmovl_high_s8(a), vmovl_s8(vget_low_s8(b)), vmovl_high_s8(b)};
    store_vectors(out->c + 32 * i, four, 4);
  }
}

/* With its upper three bits flipped, a 6-bit value has x - y + 3 bits set. */
PQ_INLINE void sample_noise3(mlkem_poly *restrict out, const uint8_t *restrict bytes) {
  for (size_t i = 0; i < PQ_N / 32; i++) {
    PQ_UNROLL
    for (unsigned j = 0; j < 4; j++) {
      const uint16x8_t flipped = unpack_eight(bytes + 24 * i, 24, j, 6, 0) ^ 070;
      vst1q_s16(out->c + 32 * i + 8 * j, (vector)vcntq_u8((uint8x16_t)flipped) - 3);
    }
  }
}

static void sample_noise(mlkem_poly *out, const uint8_t *bytes, unsigned eta) {
  if (eta == 2) sample_noise2(out, bytes);
  if (eta == 3) sample_noise3(out, bytes);
}

/* Compress, in the low bits of each lane. Adding q to x adds 2^bits to the rounded quotient, so any representative
 * serves. The product is off by at most 2^-17, and no quotient is that near a half. */
PQ_INLINE uint16x8_t to_bits(vector x, unsigned bits) {
  const int32_t reciprocal = (int32_t)((((1ULL << 43) / Q >> (11 - bits)) + 1) >> 1);
  return narrow32(vqrdmulhq_n_s32(vmovl_s16(vget_low_s16(x)), reciprocal),
                  vqrdmulhq_n_s32(vmovl_high_s16(x), reciprocal));
}

PQ_INLINE void encode_block(uint8_t *bytes, const int16_t *in, unsigned bits, bool last) {
  uint8x16_t packed[4];
  PQ_UNROLL
  for (size_t i = 0; i < 4; i++) packed[i] = pack_eight(to_bits(vld1q_s16(in + 8 * i), bits), bits);
  store_groups(bytes, packed, 4, bits, last);
}

PQ_INLINE void encode_to(uint8_t *restrict bytes, const int16_t *restrict in, unsigned bits) {
  for (size_t i = 0; i < 7; i++, bytes += 4 * bits, in += 32) encode_block(bytes, in, bits, false);
  encode_block(bytes, in, bits, true);
}

static void encode(uint8_t *bytes, const mlkem_ntt *in) {
  const int16_t *from = in->c;
  PQ_UNROLL
  for (size_t i = 0; i < PQ_N / 32; i++) {
    uint16x8_t low[2], high[2]; /* of each pair's 24 bits */
    PQ_UNROLL
    for (size_t j = 0; j < 2; j++) {
      const int16x8x2_t x = vld2q_s16(from);
      ADVANCE(from, 16);
      const uint16x8_t odd = residue(x.val[1]);
      low[j] = vsliq_n_u16(residue(x.val[0]), odd, 12), high[j] = odd >> 4;
    }
    const uint8x16_t middle = vuzp2q_u8((uint8x16_t)low[0], (uint8x16_t)low[1]);
    vst3q_u8(bytes, ((uint8x16x3_t){{narrow16(low[0], low[1]), middle, narrow16(high[0], high[1])}}));
    ADVANCE(bytes, 48);
  }
}

static uint32_t decode(mlkem_ntt *restrict out, const uint8_t *restrict bytes) {
  uint16x8_t largest = vdupq_n_u16(0);
  PQ_UNROLL
  for (unsigned i = 0; i < PQ_N / 8; i++) {
    const uint16x8_t values = unpack_eight(bytes, 32 * 12, i, 12, 0);
    largest = vmaxq_u16(largest, values);
    vst1q_s16(out->c + 8 * i, (vector)values);
  }
  return (uint32_t)(Q - 1 - vmaxvq_u16(largest)) >> 31;
}

/* The product is 2^11 x / q, so its bit 10 after rounding is Compress_1, and is exact for every 16-bit x. */
PQ_INLINE void compress_message(uint8_t *restrict bytes, const mlkem_poly *restrict in) {
  for (size_t i = 0; i < PQ_N / 64; i++) {
    uint8x16_t masks[4];
    PQ_UNROLL
    for (size_t j = 0; j < 4; j++) {
      const int16_t *c = in->c + 64 * i + 16 * j;
      const int8x8_t low = vrshrn_n_s16(vqdmulhq_n_s16(vld1q_s16(c), MLKEM_BARRETT) >> 2, 8);
      const int8x16_t both = vrshrn_high_n_s16(low, vqdmulhq_n_s16(vld1q_s16(c + 8), MLKEM_BARRETT) >> 2, 8);
      masks[j] = vtstq_s8(both, vdupq_n_s8(1));
    }
    vst1_u8(bytes + 8 * i, gather_bits(masks));
  }
}

static void compress(uint8_t *bytes, const mlkem_poly *in, unsigned bits) {
  if (bits == 1) compress_message(bytes, in);
  WITH_MLKEM_WIDTH(bits, encode_to(bytes, in->c, WIDTH));
}

/* Works on `groups` groups of eight values at a time, which is enough to fill a 16-byte load. */
PQ_INLINE void decompress_from(mlkem_poly *restrict out, const uint8_t *restrict bytes, unsigned bits,
                               unsigned groups) {
  for (int16_t *c = out->c; c < out->c + PQ_N; c += 8 * groups, bytes += groups * bits) {
    PQ_UNROLL
    for (unsigned i = 0; i < groups; i++) {
      vst1q_s16(c + 8 * i, vqrdmulhq_n_s16((vector)unpack_eight(bytes, groups * bits, i, bits, 15 - bits), Q));
    }
  }
}

static void decompress(mlkem_poly *out, const uint8_t *bytes, unsigned bits) {
  if (bits == 1) decompress_from(out, bytes, 1, 16);
  WITH_MLKEM_WIDTH(bits, decompress_from(out, bytes, WIDTH, 4));
}

const mlkem_kernels pq_neon_mlkem = {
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
