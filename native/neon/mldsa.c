/* ML-DSA's kernels. backend.h has their contracts. */
#include "kernels.h"

#if PQ_HAVE_NEON
#include "../constants.h"
#include "../ct.h"
#include "lanes.h"
#include "mldsa_tables.inc"
#include "rejection.h"

enum { Q = MLDSA_Q };
typedef int32_t coefficient;
typedef int32x4_t vector;
#define NEON(name) name##_s32
#include "ntt.h"

/* The four sums over 2^32. Out: |result| <= |x| / 2^32 + (q + 1) / 2. */
PQ_INLINE vector montgomery_reduce(int64x2_t low, int64x2_t high) {
  const vector m = vuzp1q_s32((vector)low, (vector)high) * MLDSA_Q_INVERSE, q = vdupq_n_s32(Q);
  return vuzp2q_s32((vector)vmlsl_s32(low, vget_low_s32(m), vget_low_s32(q)), (vector)vmlsl_high_s32(high, m, q));
}

/* x + step or x, whichever is nearer above zero. */
PQ_INLINE vector wrap(vector x, int32_t step) { return (vector)vminq_u32((uint32x4_t)x, (uint32x4_t)(x + step)); }

/* x mod+- q, where |x| < q and the result is below 2^21. */
PQ_INLINE vector small_residue(vector x) { return vmlsq_n_s32(x, vrshrq_n_s32(x, 23), Q); }

/* 1 if any lane reaches the bound, else 0. */
PQ_INLINE uint32_t reaches(vector largest, int32_t bound) { return (uint32_t)(bound - 1 - vmaxvq_s32(largest)) >> 31; }

/* The low bytes of four vectors. */
PQ_INLINE uint8x16_t narrow_four(const vector *v) { return narrow16(narrow32(v[0], v[1]), narrow32(v[2], v[3])); }

PQ_INLINE vector largest_of_four(const vector *v) {
  return vmaxq_s32(vmaxq_s32(vabsq_s32(v[0]), vabsq_s32(v[1])), vmaxq_s32(vabsq_s32(v[2]), vabsq_s32(v[3])));
}

static void ntt(mldsa_ntt *out, const mldsa_poly *in) { forward_transform(out->c, in->c, FORWARD); }

/* The sums double in each layer, and 256q is just below 2^31. The last layer's root carries the scale. */
static void inverse_ntt(mldsa_poly *out, const mldsa_ntt *in) {
  const int32_t *table = INVERSE;
  const twiddle scale = next_twiddle(&table);
  vector v[8];
  for (size_t at = 0; at < PQ_N; at += BLOCK) {
    begin_inverse_block(v, in->c + at, &table);
    finish_inverse_block(v, &table);
    store_vectors(out->c + at, v, BLOCK_VECTORS, LANES);
  }
  for (size_t at = 0; at < BLOCK; at += LANES) {
    inverse_across_blocks(v, out->c + at, table);
    PQ_UNROLL
    for (size_t i = 0; i < 4; i++) v[i] = multiply(v[i], scale);
    store_vectors(out->c + at, v, 8, BLOCK);
  }
}

/* 200 q^2 / 2^32 is below 0.4q. */
static void dot(mldsa_ntt *restrict out, const mldsa_ntt *a, const mldsa_ntt *b, size_t count) {
  for (size_t at = 0; at < PQ_N; at += BLOCK) {
    int64x2_t low[8], high[8];
    const int32_t *x = a->c + at, *y = b->c + at;
    PQ_UNROLL
    for (size_t i = 0; i < 8; i++) {
      const vector u = vld1q_s32(x + 4 * i), v = vld1q_s32(y + 4 * i);
      low[i] = vmull_s32(vget_low_s32(u), vget_low_s32(v));
      high[i] = vmull_high_s32(u, v);
    }
    for (size_t n = 1; n < count; n++) {
      x = a[n].c + at, y = b[n].c + at;
      PQ_UNROLL
      for (size_t i = 0; i < 8; i++) {
        const vector u = vld1q_s32(x + 4 * i), v = vld1q_s32(y + 4 * i);
        low[i] = vmlal_s32(low[i], vget_low_s32(u), vget_low_s32(v));
        high[i] = vmlal_high_s32(high[i], u, v);
      }
    }
    PQ_UNROLL
    for (size_t i = 0; i < 8; i++) vst1q_s32(out->c + at + 4 * i, montgomery_reduce(low[i], high[i]));
  }
}

/* The four candidates in 12 bytes. */
PQ_INLINE vector candidates_at(const uint8_t *bytes) {
  const uint8x16_t spread = {0, 1, 2, 255, 3, 4, 5, 255, 6, 7, 8, 255, 9, 10, 11, 255};
  return (vector)vqtbl1q_u8(vld1q_u8(bytes), spread) & 0x7fffff;
}

/* Stores them as they are, and keeps the largest in each lane. */
PQ_INLINE void take_four(int32_t *to, const uint8_t *bytes, vector *largest) {
  const vector candidates = candidates_at(bytes);
  *largest = vmaxq_s32(*largest, candidates);
  vst1q_s32(to, candidates);
}

static inline uint8_t *take_uniform_vartime(uint8_t *to, const void *block, size_t group) {
  const vector candidates = candidates_at((const uint8_t *)block + 12 * group);
  return store_accepted_vartime(to, (uint16x8_t)candidates, (uint16x8_t)vcltq_s32(candidates, vdupq_n_s32(Q)));
}

/* Nineteen blocks in twenty have no candidate to reject. The others are done again with care. */
static size_t sample_uniform_vartime(void *restrict polynomial, size_t filled, const uint8_t *restrict block) {
  enum { CANDIDATES = SHAKE128_RATE / 3 };
  int32_t *to = ((mldsa_ntt *)polynomial)->c + filled;
  const size_t room = PQ_N - filled;
  vector largest = vdupq_n_s32(0);
  if (room >= CANDIDATES) {
    PQ_UNROLL
    for (size_t i = 0; i < CANDIDATES; i += 4) take_four(to + i, block + 3 * i, &largest);
    if (vmaxvq_s32(largest) < Q) return filled + CANDIDATES;
  } else if (room >= 4) {
    for (size_t i = 0; i < room - 4; i += 4) take_four(to + i, block + 3 * i, &largest);
    take_four(to + room - 4, block + 3 * (room - 4), &largest);
    if (vmaxvq_s32(largest) < Q) return PQ_N;
  }
  return fill_vartime(polynomial, filled, sizeof(int32_t), take_uniform_vartime, block, CANDIDATES / 4);
}

/* A block's half-bytes in groups of eight, with room for the last vectors to run over. */
enum { SHORT_GROUPS = SHAKE256_RATE / 4, ROUNDED_GROUPS = 40 };

typedef struct {
  uint8_t masks[ROUNDED_GROUPS], sizes[ROUNDED_GROUPS]; /* which are accepted, and the bytes that those will take */
  int8_t values[8 * ROUNDED_GROUPS];
} short_candidates;

static inline uint8_t *take_short(uint8_t *to, const void *source, size_t group) {
  const short_candidates *from = source;
  const uint16x8_t values = (uint16x8_t)vmovl_s8(vld1_s8(from->values + 8 * group));
  const int16x8_t kept = (int16x8_t)compact_vartime(values, from->masks[group]);
  vst1q_u8(to, (uint8x16_t)vmovl_s16(vget_low_s16(kept)));
  vst1q_u8(to + 16, (uint8x16_t)vmovl_high_s16(kept));
  return to + from->sizes[group];
}

/* Algorithm 15 on each half-byte: those below `limit` pick their value from a table in a register. */
static size_t sample_short(void *polynomial, size_t filled, const uint8_t *block, int8x16_t table, uint8_t limit) {
  short_candidates all;
  for (size_t group = 0; group < ROUNDED_GROUPS; group += 8) {
    uint8x16_t accepted[4];
    PQ_UNROLL
    for (size_t i = 0; i < 4; i++) {
      const uint8x16_t x = vld1q_u8(block + 4 * group + 16 * (i / 2));
      const uint8x16_t halves = i % 2 ? vzip2q_u8(x & 15, x >> 4) : vzip1q_u8(x & 15, x >> 4);
      accepted[i] = vcltq_u8(halves, vdupq_n_u8(limit));
      vst1q_s8(all.values + 8 * group + 16 * i, vqtbl1q_s8(table, halves));
    }
    vst1_u8(all.masks + group, gather_bits(accepted));
  }
  /* Public: which half-bytes are rejected says nothing about those that are kept. */
  pq_declassify(all.masks, SHORT_GROUPS);
  for (size_t i = 0; i < ROUNDED_GROUPS; i += 8) vst1_u8(all.sizes + i, vcnt_u8(vld1_u8(all.masks + i)) << 2);
  return fill_vartime(polynomial, filled, sizeof(int32_t), take_short, &all, SHORT_GROUPS);
}

static size_t sample_eta2(void *polynomial, size_t filled, const uint8_t *block) {
  return sample_short(polynomial, filled, block, (int8x16_t){2, 1, 0, -1, -2, 2, 1, 0, -1, -2, 2, 1, 0, -1, -2}, 15);
}

static size_t sample_eta4(void *polynomial, size_t filled, const uint8_t *block) {
  return sample_short(polynomial, filled, block, (int8x16_t){4, 3, 2, 1, 0, -1, -2, -3, -4}, 9);
}

/* Values that fit are packed from 16-bit lanes, twice as many at a time. */
PQ_INLINE void pack_block(uint8_t *bytes, const int32_t *in, unsigned bits, int32_t top, bool last) {
  const unsigned groups = bits < 16 ? 4 : 8;
  vector v[8];
  uint8x16_t packed[8];
  load_vectors(v, in, 8, LANES);
  PQ_UNROLL
  for (size_t i = 0; i < groups; i++) {
    packed[i] = bits < 16 ? pack_eight((uint16_t)top - narrow32(v[2 * i], v[2 * i + 1]), bits)
                          : pack_four((uint32x4_t)(top - v[i]), bits);
  }
  store_groups(bytes, packed, groups, 4 * bits / groups, last);
}

PQ_INLINE void pack_to(uint8_t *restrict bytes, const int32_t *restrict in, unsigned bits, int32_t top) {
  for (size_t i = 0; i < 7; i++, bytes += 4 * bits, in += BLOCK) pack_block(bytes, in, bits, top, false);
  pack_block(bytes, in, bits, top, true);
}

PQ_INLINE void unpack_from(mldsa_poly *restrict out, const uint8_t *restrict bytes, unsigned bits, int32_t top) {
  const unsigned groups = bits < 4 ? 16 : 8, size = groups * bits / 2; /* at least 16 bytes */
  for (int32_t *c = out->c; c < out->c + PQ_N; c += 4 * groups, bytes += size) {
    PQ_UNROLL
    for (unsigned i = 0; i < groups; i++) vst1q_s32(c + 4 * i, top - (vector)unpack_four(bytes, size, i, bits));
  }
}

static void pack(uint8_t *bytes, const mldsa_poly *in, unsigned bits, int32_t top) {
  if (bits == 3) pack_to(bytes, in->c, 3, top);
  if (bits == 4) pack_to(bytes, in->c, 4, top);
  if (bits == 10) pack_to(bytes, in->c, 10, top);
  if (bits == 13) pack_to(bytes, in->c, 13, top);
  if (bits == 18) pack_to(bytes, in->c, 18, top);
  if (bits == 20) pack_to(bytes, in->c, 20, top);
}

static void unpack(mldsa_poly *out, const uint8_t *bytes, unsigned bits, int32_t top) {
  if (bits == 3) unpack_from(out, bytes, 3, top);
  if (bits == 4) unpack_from(out, bytes, 4, top);
  if (bits == 10) unpack_from(out, bytes, 10, top);
  if (bits == 13) unpack_from(out, bytes, 13, top);
  if (bits == 18) unpack_from(out, bytes, 18, top);
  if (bits == 20) unpack_from(out, bytes, 20, top);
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
    load_vectors(v, in->c + at, 4, LANES);
    largest = vmaxq_s32(largest, largest_of_four(v));
  }
  return reaches(largest, bound);
}

static void power2round(mldsa_poly *restrict minus_t1, mldsa_poly *restrict t, const mldsa_poly *restrict s) {
  for (size_t at = 0; at < PQ_N; at += 16) {
    vector low[4], high[4];
    PQ_UNROLL
    for (size_t i = 0; i < 4; i++) {
      const vector sum = wrap(vld1q_s32(t->c + at + 4 * i), Q) + vld1q_s32(s->c + at + 4 * i); /* from -4 to q + 3 */
      const vector r = wrap(wrap(sum, Q), -Q);
      high[i] = ((1 << (MLDSA_D - 1)) - r) >> MLDSA_D;
      low[i] = r + vshlq_n_s32(high[i], MLDSA_D);
    }
    store_vectors(minus_t1->c + at, high, 4, LANES);
    store_vectors(t->c + at, low, 4, LANES);
  }
}

/* The reciprocal of 2 gamma2 is rounded down, which sends ties down too, and is too exact to move anything else. */
static void decompose(mldsa_high *restrict high, mldsa_poly *restrict w, const mldsa_rounding *rounding) {
  const int32_t steps = rounding->steps, step = 2 * rounding->gamma2;
  const int32_t reciprocal = (int32_t)((uint64_t)steps * ((1ULL << 56) / (Q - 1)) >> 8); /* times 2^48 */
  for (size_t at = 0; at < PQ_N; at += 16) {
    vector r[4], r1[4];
    load_vectors(r, w->c + at, 4, LANES);
    PQ_UNROLL
    for (size_t i = 0; i < 4; i++) {
      r[i] = wrap(r[i], Q);
      r1[i] = vrshrq_n_s32(vqdmulhq_n_s32(r[i], reciprocal), 17);
      /* The top step becomes 0, and takes 1 from its low part. */
      r[i] = vmlsq_n_s32(r[i], r1[i], step) + (vector)vceqq_s32(r1[i], vdupq_n_s32(steps));
    }
    const uint8x16_t bytes = narrow_four(r1);
    vst1q_u8(high->c + at, vminq_u8(bytes, bytes - (uint8_t)steps));
    store_vectors(w->c + at, r, 4, LANES);
  }
}

static void pair(mldsa_poly *restrict out, const mldsa_poly *first, const mldsa_poly *second, int32_t sign) {
  for (size_t at = 0; at < PQ_N; at += BLOCK) {
    vector a[8], b[8];
    load_vectors(a, first->c + at, 8, LANES);
    load_vectors(b, second->c + at, 8, LANES);
    PQ_UNROLL
    for (size_t i = 0; i < 8; i++) a[i] = (a[i] + vshlq_n_s32(b[i], MLDSA_PAIR_SHIFT)) * sign;
    store_vectors(out->c + at, a, 8, LANES);
  }
}

PQ_INLINE uint32_t add_half_of(mldsa_poly *restrict r, const mldsa_poly *restrict pair, bool second, int32_t bound) {
  enum { ABOVE = 32 - MLDSA_PAIR_SHIFT };
  vector largest = vdupq_n_s32(0);
  for (size_t at = 0; at < PQ_N; at += 16) {
    vector v[4];
    load_vectors(v, r->c + at, 4, LANES);
    PQ_UNROLL
    for (size_t i = 0; i < 4; i++) {
      const vector both = small_residue(vld1q_s32(pair->c + at + 4 * i));
      v[i] = second ? vrsraq_n_s32(v[i], both, MLDSA_PAIR_SHIFT) : vsraq_n_s32(v[i], vshlq_n_s32(both, ABOVE), ABOVE);
    }
    store_vectors(r->c + at, v, 4, LANES);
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
        shift[i] = small_residue(vld1q_s32(ct0->c + at + 4 * i));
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
    .sample_uniform_vartime = sample_uniform_vartime,
    .sample_eta2 = sample_eta2,
    .sample_eta4 = sample_eta4,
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
