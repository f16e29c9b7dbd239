/* ML-DSA's kernels. backend.h has their contracts. */
#include "kernels.h"

#if PQ_HAVE_NEON
#include "backends/constants.h"
#include "backends/widths.h"
#include "core/ct.h"
#include "lanes.h"
#include "generated/mldsa_tables.inc"

enum { Q = MLDSA_Q, BLOCK = PQ_N / 8 };
typedef int32_t coefficient;
typedef int32x4_t vector;
#include "vectors.h"

/* The four sums over 2^32. Out: |result| <= |x| / 2^32 + (q + 1) / 2. */
PQ_INLINE vector montgomery_reduce(int64x2_t low, int64x2_t high) {
  const vector m = vuzp1q_s32((vector)low, (vector)high) * MLDSA_Q_INVERSE, q = vdupq_n_s32(Q);
  return vuzp2q_s32((vector)vmlsl_s32(low, vget_low_s32(m), vget_low_s32(q)), (vector)vmlsl_high_s32(high, m, q));
}

/* The smaller of x and x + step as unsigned numbers, so a negative one loses to one that is not. */
PQ_INLINE vector wrap(vector x, int32_t step) { return (vector)vminq_u32((uint32x4_t)x, (uint32x4_t)(x + step)); }

/* In: |x| < 2q. Out: |result| < 0.51q, and it is x mod+- q if that is below 2^21. */
PQ_INLINE vector reduce(vector x) { return vmlsq_n_s32(x, vrshrq_n_s32(x, 23), Q); }

/* 1 if any lane reaches the bound, else 0. */
PQ_INLINE uint32_t reaches(vector largest, int32_t bound) { return (uint32_t)(bound - 1 - vmaxvq_s32(largest)) >> 31; }

/* The low bytes of four vectors. */
PQ_INLINE uint8x16_t narrow_four(const vector *v) { return narrow16(narrow32(v[0], v[1]), narrow32(v[2], v[3])); }

PQ_INLINE vector largest_of_four(const vector *v) {
  return vmaxq_s32(vmaxq_s32(vabsq_s32(v[0]), vabsq_s32(v[1])), vmaxq_s32(vabsq_s32(v[2]), vabsq_s32(v[3])));
}

/* In ntt.S, which has their bounds. */
void pq_neon_mldsa_ntt(mldsa_ntt *out, const mldsa_poly *in, const int32_t *roots);
void pq_neon_mldsa_inverse_ntt(mldsa_poly *out, const mldsa_ntt *in, const int32_t *roots);

static void ntt(mldsa_ntt *out, const mldsa_poly *in) { pq_neon_mldsa_ntt(out, in, FORWARD); }

static void inverse_ntt(mldsa_poly *out, const mldsa_ntt *in) { pq_neon_mldsa_inverse_ntt(out, in, INVERSE); }

/* Adds the products of a block from each side to the sums, or starts the sums, and goes on to the next polynomials. */
PQ_INLINE void multiply_block(int64x2_t *low, int64x2_t *high, const int32_t **a, const int32_t **b, ptrdiff_t to_next,
                              bool first) {
  PQ_UNROLL
  for (size_t start = 0; start < 8; start += 4) {
    vector x[4], y[4];
    load_four(x, a, start == 0 ? 16 : to_next);
    load_four(y, b, start == 0 ? 16 : to_next);
    PQ_UNROLL
    for (size_t i = 0; i < 4; i++) {
      const int32x2_t u = vget_low_s32(x[i]), v = vget_low_s32(y[i]);
      low[start + i] = first ? vmull_s32(u, v) : vmlal_s32(low[start + i], u, v);
      high[start + i] = first ? vmull_high_s32(x[i], y[i]) : vmlal_high_s32(high[start + i], x[i], y[i]);
    }
  }
}

/* The contract keeps a sum below 200 q^2, so its Montgomery reduction is below 0.4q + (q + 1) / 2, and so below q. */
static void dot(mldsa_ntt *restrict out, const mldsa_ntt *a, const mldsa_ntt *b, size_t count) {
  int32_t *to = out->c;
  /* Hidden from the compiler to keep it in a register: a load can advance its pointer by one, but not by this
   * constant. */
  const ptrdiff_t to_next = ct_barrier(PQ_N - 16);
  /* `count` as a single bit, because Arm can test a bit and branch in one instruction. */
  const uint32_t only_count = ct_barrier(1U << count);
  for (size_t at = 0; at < PQ_N; at += BLOCK) {
    int64x2_t low[8], high[8];
    vector sums[8];
    const int32_t *x = a->c + at, *y = b->c + at;
    multiply_block(low, high, &x, &y, to_next, true);
    PQ_UNROLL
    for (size_t n = 1; n < 8; n++) {
      if (only_count >> n & 1) break;
      multiply_block(low, high, &x, &y, to_next, false);
    }
    PQ_UNROLL
    for (size_t i = 0; i < 8; i++) sums[i] = montgomery_reduce(low[i], high[i]);
    store_fours(&to, sums, 8);
  }
}

/* 32 values of at most 4 bits, as 16 bytes of two each. */
PQ_INLINE uint8x16_t pack_pairs(const vector *v, unsigned bits, int32_t top) {
  const uint16x8_t a = (uint16x8_t)((uint8_t)top - narrow_four(v)), b = (uint16x8_t)((uint8_t)top - narrow_four(v + 4));
  return narrow16(a + (a >> (8 - bits)), b + (b >> (8 - bits)));
}

/* Where each output byte finds its bits among four pairs of values, which are every other one from `first` on. Each
 * pair is already shifted to its place within a byte. */
PQ_INLINE uint8x16_t pair_bytes(unsigned bits, uint8_t first, uint8_t group) {
  const uint8x16_t byte = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const uint8x16_t early = byte - (uint8_t)(first * bits / 4), late = byte - (uint8_t)((first + 2) * bits / 4);
  const uint8x16_t in_early = (uint8x16_t)(early < 4), in_late = (uint8x16_t)(late < 4);
  return ((early & in_early) | ((late + 4) & in_late) | ~(in_early | in_late)) | (uint8_t)(8 * group);
}

/* Sixteen values of 8 to 13 bits, as two groups of eight. */
PQ_INLINE void pack_middling(uint8x16_t *packed, const int32_t **in, unsigned bits, int32_t top) {
  const int32x4x4_t x = vld4q_s32(*in);
  ADVANCE(*in, 16);
  vector unit = vdupq_n_s32(1 << bits);
  KEEP(unit);
  uint8x16_t pairs[2];
  PQ_UNROLL
  for (size_t i = 0; i < 2; i++) {
    const vector shift = ((vector){0, 2, 4, 6} + (int32_t)i) * (int32_t)(2 * bits) & 7;
    pairs[i] = (uint8x16_t)vshlq_s32(top + (top << bits) - vmlaq_s32(x.val[2 * i], x.val[2 * i + 1], unit), shift);
  }
  PQ_UNROLL
  for (uint8_t i = 0; i < 2; i++) {
    packed[i] = vqtbl1q_u8(pairs[0], pair_bytes(bits, 0, i)) | vqtbl1q_u8(pairs[1], pair_bytes(bits, 1, i));
  }
}

/* 32 values, by the way that suits their width. */
PQ_INLINE void pack_block(uint8_t *bytes, const int32_t **in, unsigned bits, int32_t top, bool last) {
  const unsigned groups = bits <= 4 ? 1 : bits < 16 ? 4 : 8;
  uint8x16_t packed[8];
  if (groups == 4) {
    pack_middling(packed, in, bits, top);
    pack_middling(packed + 2, in, bits, top);
  } else {
    vector v[8];
    load_fours(v, in, 8);
    if (bits == 3) packed[0] = pack_sixteen(pack_pairs(v, bits, top), 6);
    if (bits == 4) packed[0] = pack_pairs(v, bits, top);
    PQ_UNROLL
    for (size_t i = 0; i < 8 && groups == 8; i++) packed[i] = pack_four((uint32x4_t)(top - v[i]), bits);
  }
  store_groups(bytes, packed, groups, 4 * bits / groups, last);
}

PQ_INLINE void pack_to(uint8_t *restrict bytes, const int32_t *in, unsigned bits, int32_t top) {
  for (size_t i = 0; i < 7; i++, bytes += 4 * bits) pack_block(bytes, &in, bits, top, false);
  pack_block(bytes, &in, bits, top, true);
}

PQ_INLINE void unpack_from(mldsa_poly *restrict out, const uint8_t *restrict bytes, unsigned bits, int32_t top) {
  const unsigned groups = bits < 4 ? 16 : 8, size = groups * bits / 2; /* at least 16 bytes */
  for (int32_t *c = out->c; c < out->c + PQ_N; c += 4 * groups, bytes += size) {
    PQ_UNROLL
    for (unsigned i = 0; i < groups; i++) vst1q_s32(c + 4 * i, top - (vector)unpack_four(bytes, size, i, bits));
  }
}

static void pack(uint8_t *bytes, const mldsa_poly *in, unsigned bits, int32_t top) {
  WITH_MLDSA_WIDTH(bits, pack_to(bytes, in->c, WIDTH, top));
}

static void unpack(mldsa_poly *out, const uint8_t *bytes, unsigned bits, int32_t top) {
  WITH_MLDSA_WIDTH(bits, unpack_from(out, bytes, WIDTH, top));
}

static void pack_high(uint8_t *restrict bytes, const mldsa_high *restrict in, unsigned bits) {
  if (bits == 4) {
    PQ_UNROLL
    for (size_t i = 0; i < PQ_N / 32; i++) {
      const uint8x16x2_t x = vld2q_u8(in->c + 32 * i);
      vst1q_u8(bytes + 16 * i, vsliq_n_u8(x.val[0], x.val[1], 4));
    }
    return;
  }
  PQ_UNROLL
  for (size_t i = 0; i < PQ_N / 64; i++) {
    const uint8x16x4_t x = vld4q_u8(in->c + 64 * i);
    const uint8x16x3_t packed = {{vsliq_n_u8(x.val[0], x.val[1], 6), vsliq_n_u8(x.val[1] >> 2, x.val[2], 4),
                                  vsliq_n_u8(x.val[2] >> 4, x.val[3], 2)}};
    vst3q_u8(bytes + 48 * i, packed);
  }
}

static uint32_t exceeds(const mldsa_poly *in, int32_t bound) {
  vector largest = vdupq_n_s32(0), v[4];
  PQ_UNROLL
  for (size_t at = 0; at < PQ_N; at += 16) {
    load_vectors(v, in->c + at, 4);
    largest = vmaxq_s32(largest, largest_of_four(v));
  }
  return reaches(largest, bound);
}

static void power2round(mldsa_poly *minus_t1, mldsa_poly *t, const mldsa_poly *s) {
  const int32_t *from_t = t->c, *from_s = s->c;
  int32_t *to_t = t->c, *to_t1 = minus_t1->c;
  vector unit = vdupq_n_s32(1 << MLDSA_D);
  KEEP(unit);
  for (size_t left = PQ_N / 16; left > 0; left--) {
    vector low[4], high[4];
    load_fours(low, &from_t, 4);
    load_fours(high, &from_s, 4);
    PQ_UNROLL
    for (size_t i = 0; i < 4; i++) {
      const vector r = wrap(reduce(low[i] + high[i]), Q);
      high[i] = ((1 << (MLDSA_D - 1)) - r) >> MLDSA_D;
      low[i] = vmlaq_s32(r, high[i], unit);
    }
    store_fours(&to_t1, high, 4);
    store_fours(&to_t, low, 4);
  }
}

/* Divides by 2 gamma2 through its reciprocal. That is rounded down, so a quotient that ends in exactly a half rounds
 * down, as Decompose needs. The error is too small to change any other. */
static void decompose(mldsa_high *restrict high, mldsa_poly *restrict w, const mldsa_rounding *rounding) {
  const int32_t steps = rounding->steps, step = 2 * rounding->gamma2;
  const int32_t reciprocal = (int32_t)((uint64_t)steps * ((1ULL << 56) / (Q - 1)) >> 8); /* times 2^48 */
  for (size_t at = 0; at < PQ_N; at += 16) {
    vector r[4], r1[4];
    load_vectors(r, w->c + at, 4);
    PQ_UNROLL
    for (size_t i = 0; i < 4; i++) {
      r[i] = wrap(r[i], Q);
      r1[i] = vrshrq_n_s32(vqdmulhq_n_s32(r[i], reciprocal), 17);
      /* Decompose's special case: the highest r1 becomes 0, and its low part loses 1. */
      r[i] = vmlsq_n_s32(r[i], r1[i], step) + (vector)vceqq_s32(r1[i], vdupq_n_s32(steps));
    }
    const uint8x16_t bytes = narrow_four(r1);
    vst1q_u8(high->c + at, vminq_u8(bytes, bytes - (uint8_t)steps));
    store_vectors(w->c + at, r, 4);
  }
}

static void pair(mldsa_poly *restrict out, const mldsa_poly *first, const mldsa_poly *second, int32_t sign) {
  for (size_t at = 0; at < PQ_N; at += BLOCK) {
    vector a[8], b[8];
    load_vectors(a, first->c + at, 8);
    load_vectors(b, second->c + at, 8);
    PQ_UNROLL
    for (size_t i = 0; i < 8; i++) a[i] = (a[i] + vshlq_n_s32(b[i], MLDSA_PAIR_SHIFT)) * sign;
    store_vectors(out->c + at, a, 8);
  }
}

PQ_INLINE uint32_t add_half_of(mldsa_poly *restrict r, const mldsa_poly *restrict pair, bool second, int32_t bound) {
  enum { ABOVE = 32 - MLDSA_PAIR_SHIFT };
  vector largest = vdupq_n_s32(0);
  for (size_t at = 0; at < PQ_N; at += 16) {
    vector v[4];
    load_vectors(v, r->c + at, 4);
    PQ_UNROLL
    for (size_t i = 0; i < 4; i++) {
      const vector both = reduce(vld1q_s32(pair->c + at + 4 * i));
      v[i] = second ? vrsraq_n_s32(v[i], both, MLDSA_PAIR_SHIFT) : vsraq_n_s32(v[i], vshlq_n_s32(both, ABOVE), ABOVE);
    }
    store_vectors(r->c + at, v, 4);
    largest = vmaxq_s32(largest, largest_of_four(v));
  }
  return reaches(largest, bound);
}

static uint32_t add_half(mldsa_poly *r, const mldsa_poly *pair, unsigned half, int32_t bound) {
  return half ? add_half_of(r, pair, true, bound) : add_half_of(r, pair, false, bound);
}

static uint32_t make_hint(uint8_t *hint, const mldsa_poly *low, const mldsa_poly *ct0, const mldsa_high *high,
                          int32_t gamma2) {
  vector largest = vdupq_n_s32(0);
  for (size_t start = 0; start < PQ_N; start += 64) {
    uint8x16_t masks[4];
    PQ_UNROLL
    for (size_t j = 0; j < 4; j++) {
      const size_t at = start + 16 * j;
      vector shift[4], outside[4], on_edge[4];
      PQ_UNROLL
      for (size_t i = 0; i < 4; i++) {
        shift[i] = reduce(vld1q_s32(ct0->c + at + 4 * i));
        const uint32x4_t above_edge = (uint32x4_t)(vld1q_s32(low->c + at + 4 * i) + shift[i] + gamma2);
        outside[i] = (vector)vcgtq_u32(above_edge, vdupq_n_u32(2 * (uint32_t)gamma2));
        on_edge[i] = (vector)vceqzq_u32(above_edge);
      }
      largest = vmaxq_s32(largest, largest_of_four(shift));
      masks[j] = narrow_four(outside) | vtstq_u8(narrow_four(on_edge), vld1q_u8(high->c + at));
    }
    vst1_u8(hint + start / 8, gather_bits(masks));
  }
  return reaches(largest, gamma2);
}

const mldsa_kernels pq_neon_mldsa = {
    .ntt = ntt,
    .inverse_ntt = inverse_ntt,
    .dot = dot,
    .sample_uniform_vartime = pq_neon_mldsa_sample_uniform_vartime,
    .sample_eta2 = pq_neon_mldsa_sample_eta2,
    .sample_eta4 = pq_neon_mldsa_sample_eta4,
    .pack = pack,
    .unpack = unpack,
    .pack_high = pack_high,
    .exceeds = exceeds,
    .power2round = power2round,
    .decompose = decompose,
    .pair = pair,
    .add_half = add_half,
    .make_hint = make_hint,
};
#endif
