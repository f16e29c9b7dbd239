/* ML-DSA's kernels. backend.h has their contracts. */
#include "backends/constants.h"
#include "backends/widths.h"
#include "bits.h"
#include "core/ct.h"
#include "kernels.h"

enum { Q = MLDSA_Q };

/* x / 2^32 mod q. Out: |result| <= |x| / 2^32 + (q + 1) / 2. */
PQ_INLINE int32_t montgomery_reduce(int64_t x) {
  const int32_t m = (int32_t)((uint32_t)x * MLDSA_Q_INVERSE);
  return (int32_t)((x - (int64_t)m * Q) >> 32);
}

/* With |b| < q / 2, |result| < 0.75q for any a. */
PQ_INLINE int32_t multiply(int32_t a, int32_t b) { return montgomery_reduce((int64_t)a * b); }

/* All ones where x is negative. `zero` comes from ct_barrier. */
PQ_INLINE int32_t negative(int32_t x, int32_t zero) { return (x >> 31) ^ zero; }

/* x mod+- q, where |x| < q and the result is below 2^21. */
PQ_INLINE int32_t small_residue(int32_t x) { return x - ((x + (1 << 22)) >> 23) * Q; }

/* Has its sign bit set where |x| >= bound. */
PQ_INLINE int32_t outside(int32_t x, int32_t bound) { return (bound - 1 - x) | (bound - 1 + x); }

PQ_INLINE void forward_butterfly(int32_t *a, int32_t *b, int32_t zeta) {
  const int32_t t = multiply(*b, zeta);
  *b = *a - t;
  *a += t;
}

/* Two layers in one pass over memory: `blocks` blocks of 4 `length` coefficients. */
PQ_INLINE void forward_layers(int32_t *out, const int32_t *in, size_t length, size_t blocks) {
  for (size_t block = 0; block < blocks; block++) {
    const size_t m = blocks + block;
    const int32_t outer = pq_mldsa_zetas[m], left = pq_mldsa_zetas[2 * m], right = pq_mldsa_zetas[2 * m + 1];
    for (size_t j = 4 * length * block; j < 4 * length * block + length; j++) {
      int32_t a = in[j], b = in[j + length], c = in[j + 2 * length], d = in[j + 3 * length];
      forward_butterfly(&a, &c, outer);
      forward_butterfly(&b, &d, outer);
      forward_butterfly(&a, &b, left);
      forward_butterfly(&c, &d, right);
      out[j] = a, out[j + length] = b, out[j + 2 * length] = c, out[j + 3 * length] = d;
    }
  }
}

/* Each layer adds less than 0.75q, so nothing is reduced. */
static void ntt(mldsa_ntt *out, const mldsa_poly *in) {
  forward_layers(out->c, in->c, 64, 1);
  forward_layers(out->c, out->c, 16, 4);
  forward_layers(out->c, out->c, 4, 16);
  forward_layers(out->c, out->c, 1, 64);
}

PQ_INLINE void inverse_butterfly(int32_t *a, int32_t *b, int32_t zeta) {
  const int32_t difference = *b - *a;
  *a += *b;
  *b = multiply(difference, zeta);
}

/* The final scaling is folded into the last layer: its root is already scaled, so only the sums need an extra
 * product. */
PQ_INLINE void inverse_layers(int32_t *out, const int32_t *in, size_t length, size_t blocks) {
  const bool last = blocks == 1;
  for (size_t block = 0; block < blocks; block++) {
    const size_t m = 2 * blocks - 1 - block;
    const int32_t left = pq_mldsa_zetas[2 * m + 1], right = pq_mldsa_zetas[2 * m];
    const int32_t outer = last ? multiply(pq_mldsa_zetas[m], MLDSA_INVERSE_SCALE) : pq_mldsa_zetas[m];
    for (size_t j = 4 * length * block; j < 4 * length * block + length; j++) {
      int32_t a = in[j], b = in[j + length], c = in[j + 2 * length], d = in[j + 3 * length];
      inverse_butterfly(&a, &b, left);
      inverse_butterfly(&c, &d, right);
      inverse_butterfly(&a, &c, outer);
      inverse_butterfly(&b, &d, outer);
      if (last) a = multiply(a, MLDSA_INVERSE_SCALE), b = multiply(b, MLDSA_INVERSE_SCALE);
      out[j] = a, out[j + length] = b, out[j + 2 * length] = c, out[j + 3 * length] = d;
    }
  }
}

/* Each of the eight layers can double a sum. 256q is just below 2^31, so nothing overflows without a reduction. */
static void inverse_ntt(mldsa_poly *out, const mldsa_ntt *in) {
  inverse_layers(out->c, in->c, 1, 64);
  inverse_layers(out->c, out->c, 4, 16);
  inverse_layers(out->c, out->c, 16, 4);
  inverse_layers(out->c, out->c, 64, 1);
}

/* The contract keeps a sum below 200 q^2, so its Montgomery reduction is below 0.4q + (q + 1) / 2, and so below q. */
static void dot(mldsa_ntt *out, const mldsa_ntt *a, const mldsa_ntt *b, size_t count) {
  for (size_t i = 0; i < PQ_N; i += 4) {
    int64_t sums[4] = {0};
    for (size_t n = 0; n < count; n++) {
      PQ_UNROLL
      for (size_t j = 0; j < 4; j++) sums[j] += (int64_t)a[n].c[i + j] * b[n].c[i + j];
    }
    PQ_UNROLL
    for (size_t j = 0; j < 4; j++) out->c[i + j] = montgomery_reduce(sums[j]);
  }
}

static size_t sample_uniform_vartime(void *polynomial, size_t filled, const uint8_t *block) {
  int32_t *c = ((mldsa_ntt *)polynomial)->c;
  for (size_t at = 0; at < SHAKE128_RATE && filled < PQ_N; at += 3) {
    uint32_t candidate;
    memcpy(&candidate, block + at, sizeof candidate);
    candidate &= 0x7fffff;
    if (candidate < Q) c[filled++] = (int32_t)candidate;
  }
  return filled;
}

/* Algorithm 15, in two parts: whether it takes the half-byte b, and what it makes of it. (13 b) >> 6 is b / 5. */
PQ_INLINE uint8_t is_accepted(uint8_t b, int eta) { return (uint8_t)(b - (eta == 2 ? 15 : 9)) >> 7; }
PQ_INLINE int32_t short_value(int32_t b, int eta) { return eta == 2 ? 2 - (b - 5 * (13 * b >> 6)) : 4 - b; }

PQ_INLINE size_t sample_short(mldsa_poly *out, size_t filled, const uint8_t *block, int eta) {
  enum { CANDIDATES = 2 * SHAKE256_RATE };
  uint8_t halves[CANDIDATES], accepted[CANDIDATES];
  for (size_t i = 0; i < SHAKE256_RATE; i++) halves[2 * i] = block[i] & 15, halves[2 * i + 1] = block[i] >> 4;
  for (size_t i = 0; i < CANDIDATES; i++) accepted[i] = is_accepted(halves[i], eta);
  /* Public: which half-bytes are rejected says nothing about those that are kept. */
  pq_declassify(accepted, sizeof accepted);
  for (size_t i = 0; i < CANDIDATES && filled < PQ_N; i++) {
    out->c[filled] = short_value(halves[i], eta);
    filled += accepted[i];
  }
  return filled;
}

static size_t sample_eta2(void *polynomial, size_t filled, const uint8_t *block) {
  return sample_short(polynomial, filled, block, 2);
}

static size_t sample_eta4(void *polynomial, size_t filled, const uint8_t *block) {
  return sample_short(polynomial, filled, block, 4);
}

PQ_INLINE void pack_to(uint8_t *restrict bytes, const mldsa_poly *restrict in, unsigned bits, int32_t top) {
  for (size_t i = 0; i < PQ_N / 8; i++) {
    uint32_t eight[8];
    PQ_UNROLL
    for (size_t j = 0; j < 8; j++) eight[j] = (uint32_t)(top - in->c[8 * i + j]);
    pack_eight(bytes + i * bits, eight, bits);
  }
}

PQ_INLINE void unpack_from(mldsa_poly *restrict out, const uint8_t *restrict bytes, unsigned bits, int32_t top) {
  for (size_t i = 0; i < PQ_N / 8; i++) {
    uint32_t eight[8];
    unpack_eight(eight, bytes + i * bits, bits);
    PQ_UNROLL
    for (size_t j = 0; j < 8; j++) out->c[8 * i + j] = top - (int32_t)eight[j];
  }
}

static void pack(uint8_t *bytes, const mldsa_poly *in, unsigned bits, int32_t top) {
  WITH_MLDSA_WIDTH(bits, pack_to(bytes, in, WIDTH, top));
}

static void unpack(mldsa_poly *out, const uint8_t *bytes, unsigned bits, int32_t top) {
  WITH_MLDSA_WIDTH(bits, unpack_from(out, bytes, WIDTH, top));
}

static void pack_high(uint8_t *restrict bytes, const mldsa_high *restrict in, unsigned bits) {
  if (bits == 4) {
    for (size_t i = 0; i < PQ_N / 2; i++) bytes[i] = (uint8_t)(in->c[2 * i] | in->c[2 * i + 1] << 4);
    return;
  }
  for (size_t i = 0; i < PQ_N / 8; i++) {
    uint32_t eight[8];
    PQ_UNROLL
    for (size_t j = 0; j < 8; j++) eight[j] = in->c[8 * i + j];
    pack_eight(bytes + i * 6, eight, 6);
  }
}

static uint32_t exceeds(const mldsa_poly *in, int32_t bound) {
  int32_t signs = 0;
  for (size_t i = 0; i < PQ_N; i++) signs |= outside(in->c[i], bound);
  return (uint32_t)signs >> 31;
}

/* (t + s) mod q. */
PQ_INLINE int32_t reduced_sum(int32_t t, int32_t s, int32_t zero) {
  const int32_t r = t + (negative(t, zero) & Q) + s; /* from -4 to q + 3 */
  return r + (negative(r, zero) & Q) - (negative(Q - 1 - r, zero) & Q);
}

/* Returns the high part of *r, and leaves the low part there. */
PQ_INLINE int32_t power2round_one(int32_t *r) {
  const int32_t r1 = (*r + (1 << (MLDSA_D - 1)) - 1) >> MLDSA_D;
  *r -= r1 << MLDSA_D;
  return r1;
}

static void power2round(mldsa_poly *restrict minus_t1, mldsa_poly *restrict t, const mldsa_poly *restrict s) {
  const int32_t zero = (int32_t)ct_barrier(0);
  for (size_t i = 0; i < PQ_N; i++) {
    int32_t r = reduced_sum(t->c[i], s->c[i], zero);
    minus_t1->c[i] = -power2round_one(&r);
    t->c[i] = r;
  }
}

/* Returns the high part of *r, and leaves the low part there. */
PQ_INLINE int32_t decompose_one(int32_t *r, int32_t gamma2, int32_t multiplier, int32_t zero) {
  /* Decompose's special case maps the highest r1 to 0. Taking the representative from -gamma2 to q - gamma2 - 1 gives
   * that with no test. */
  *r += (negative(*r + gamma2, zero) & Q) - (negative(Q - gamma2 - 1 - *r, zero) & Q);
  const int32_t above = *r + gamma2 - 1;
  const int32_t r1 = ((above & ~negative(above, zero)) >> 9) * multiplier >> 25;
  *r -= r1 * 2 * gamma2;
  return r1;
}

static void decompose(mldsa_high *restrict high, mldsa_poly *restrict w, const mldsa_rounding *rounding) {
  const int32_t zero = (int32_t)ct_barrier(0);
  const int32_t gamma2 = rounding->gamma2, multiplier = rounding->multiplier;
  for (size_t i = 0; i < PQ_N; i++) {
    int32_t r = w->c[i];
    high->c[i] = (uint8_t)decompose_one(&r, gamma2, multiplier, zero);
    w->c[i] = r;
  }
}

static void pair(mldsa_poly *restrict out, const mldsa_poly *first, const mldsa_poly *second, int32_t sign) {
  for (size_t i = 0; i < PQ_N; i++) out->c[i] = sign * (first->c[i] + second->c[i] * (1 << MLDSA_PAIR_SHIFT));
}

static uint32_t add_half(mldsa_poly *restrict r, const mldsa_poly *restrict pair, unsigned half, int32_t bound) {
  int32_t signs = 0;
  for (size_t i = 0; i < PQ_N; i++) {
    const int32_t both = small_residue(pair->c[i]);
    const int32_t second = (both + (1 << (MLDSA_PAIR_SHIFT - 1))) >> MLDSA_PAIR_SHIFT;
    r->c[i] += half ? second : both - second * (1 << MLDSA_PAIR_SHIFT);
    signs |= outside(r->c[i], bound);
  }
  return (uint32_t)signs >> 31;
}

static uint32_t make_hint(uint8_t *hint, const mldsa_poly *low, const mldsa_poly *ct0, const mldsa_high *high,
                          int32_t gamma2) {
  uint8_t flags[PQ_N];
  int32_t signs = 0;
  for (size_t i = 0; i < PQ_N; i++) {
    const int32_t shift = small_residue(ct0->c[i]), v = low->c[i] + shift;
    const int32_t has_high = (high->c[i] + 255) >> 8;
    signs |= outside(shift, gamma2);
    flags[i] = (uint8_t)((uint32_t)((gamma2 - v) | (gamma2 + v - has_high)) >> 31);
  }
  for (size_t i = 0; i < PQ_N / 8; i++) {
    uint64_t eight;
    memcpy(&eight, flags + 8 * i, sizeof eight);
    hint[i] = (uint8_t)(eight * 0x0102040810204080 >> 56); /* moves bit 8j to bit 56 + j */
  }
  return (uint32_t)signs >> 31;
}

const mldsa_kernels pq_portable_mldsa = {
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
