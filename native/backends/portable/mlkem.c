/* ML-KEM's kernels. backend.h has their contracts. */
#include "backends/constants.h"
#include "backends/widths.h"
#include "bits.h"
#include "core/ct.h"
#include "kernels.h"

enum { Q = MLKEM_Q };

/* The reductions are inlined. The benchmark of that choice defines this to put them out of line. */
#ifndef MLKEM_REDUCTION
#define MLKEM_REDUCTION PQ_INLINE
#endif

PQ_INLINE int16_t high_half(int16_t a, int16_t b) { return (int16_t)((int32_t)a * b >> 16); }

/* x / 2^16 mod q. Out: |result| <= |x| / 2^16 + (q + 1) / 2. */
MLKEM_REDUCTION int16_t montgomery_reduce(int32_t x) {
  return (int16_t)((x >> 16) - high_half((int16_t)((int16_t)x * MLKEM_Q_INVERSE), Q));
}

/* The same for a product, in 16-bit halves. With |b| < q / 2, |result| <= |a| / 39 + (q + 1) / 2. */
MLKEM_REDUCTION int16_t multiply(int16_t a, int16_t b) {
  return (int16_t)(high_half(a, b) - high_half((int16_t)(a * (int16_t)(b * MLKEM_Q_INVERSE)), Q));
}

/* Out: |result| <= (q - 1) / 2. */
MLKEM_REDUCTION int16_t barrett_reduce(int16_t x) {
  return (int16_t)(x - (int16_t)((int16_t)(high_half(x, MLKEM_BARRETT) + 512) >> 10) * Q);
}

/* Out: 0 <= result < q. `zero` comes from ct_barrier. */
PQ_INLINE uint16_t canonical(int16_t x, int16_t zero) {
  const int16_t centred = barrett_reduce(x);
  return (uint16_t)(centred + (((centred >> 15) ^ zero) & Q));
}

PQ_INLINE void forward_layer(int16_t *c, size_t length, size_t blocks) {
  for (size_t block = 0; block < blocks; block++, c += 2 * length) {
    const int16_t zeta = pq_mlkem_zetas[blocks + block];
    for (size_t j = 0; j < length; j++) {
      const int16_t t = multiply(c[j + length], zeta);
      c[j + length] = (int16_t)(c[j] - t);
      c[j] = (int16_t)(c[j] + t);
    }
  }
}

/* Each layer adds less than 0.7q, so nothing is reduced. */
static void ntt(mlkem_ntt *out, const mlkem_poly *in) {
  memcpy(out->c, in->c, sizeof out->c);
  PQ_UNROLL
  for (unsigned layer = 0; layer < 7; layer++) forward_layer(out->c, (size_t)128 >> layer, (size_t)1 << layer);
}

PQ_INLINE void inverse_layer(int16_t *c, size_t length, size_t blocks, bool reduce) {
  for (size_t block = 0; block < blocks; block++, c += 2 * length) {
    const int16_t zeta = pq_mlkem_zetas[2 * blocks - 1 - block];
    for (size_t j = 0; j < length; j++) {
      const int16_t sum = (int16_t)(c[j] + c[j + length]);
      c[j + length] = multiply((int16_t)(c[j + length] - c[j]), zeta);
      c[j] = reduce ? barrett_reduce(sum) : sum;
    }
  }
}

/* The scaling is done first, and leaves |x| <= 1,958. Four layers raise the bound to 31,328. The sums are then reduced,
 * and the products are at most 2,461. The last three layers raise that to 19,688. */
static void inverse_ntt(mlkem_poly *out, const mlkem_ntt *in) {
  for (size_t i = 0; i < PQ_N; i++) out->c[i] = multiply(in->c[i], MLKEM_INVERSE_SCALE);
  PQ_UNROLL
  for (unsigned layer = 0; layer < 7; layer++) {
    inverse_layer(out->c, (size_t)2 << layer, (size_t)64 >> layer, layer == 3);
  }
}

/* A factor is three arrays over the 128 pairs (b0, b1): b0, b1, and b1 times the pair's gamma. */
enum { PAIRS = PQ_N / 2, EVEN = 0, ODD = PAIRS, TWISTED = 2 * PAIRS };

static void make_factor(mlkem_factor *out, const mlkem_ntt *in) {
  for (size_t i = 0; i < PAIRS; i++) {
    out->c[EVEN + i] = in->c[2 * i];
    out->c[ODD + i] = in->c[2 * i + 1];
  }
  for (size_t i = 0; i < PAIRS / 2; i++) {
    out->c[TWISTED + 2 * i] = multiply(out->c[ODD + 2 * i], pq_mlkem_zetas[64 + i]);
    out->c[TWISTED + 2 * i + 1] = (int16_t)-multiply(out->c[ODD + 2 * i + 1], pq_mlkem_zetas[64 + i]);
  }
}

/* A coefficient sums at most eight products, each below 8 q^2. That fits 31 bits, so one Montgomery reduction at the
 * end serves, and leaves less than 12,490. */
PQ_INLINE void dot_of(mlkem_ntt *restrict out, const mlkem_ntt *a, const mlkem_factor *b, size_t count) {
  for (size_t i = 0; i < PAIRS; i++) {
    int32_t even = 0, odd = 0;
    for (size_t n = 0; n < count; n++) {
      const int16_t a0 = a[n].c[2 * i], a1 = a[n].c[2 * i + 1];
      even += a0 * b[n].c[EVEN + i] + a1 * b[n].c[TWISTED + i];
      odd += a0 * b[n].c[ODD + i] + a1 * b[n].c[EVEN + i];
    }
    out->c[2 * i] = montgomery_reduce(even);
    out->c[2 * i + 1] = montgomery_reduce(odd);
  }
}

static void dot(mlkem_ntt *out, const mlkem_ntt *a, const mlkem_factor *b, size_t count) {
  if (count == 2) dot_of(out, a, b, 2);
  if (count == 3) dot_of(out, a, b, 3);
  if (count == 4) dot_of(out, a, b, 4);
}

static void scale_and_add(mlkem_ntt *restrict t, const mlkem_ntt *restrict e) {
  for (size_t i = 0; i < PQ_N; i++) t->c[i] = (int16_t)(multiply(t->c[i], MLKEM_R_SQUARED) + e->c[i]);
}

static void add(mlkem_poly *restrict r, const mlkem_poly *restrict a) {
  for (size_t i = 0; i < PQ_N; i++) r->c[i] = (int16_t)(r->c[i] + a->c[i]);
}

static void subtract(mlkem_poly *restrict r, const mlkem_poly *restrict a) {
  for (size_t i = 0; i < PQ_N; i++) r->c[i] = (int16_t)(r->c[i] - a->c[i]);
}

/* Every candidate is stored and only the count depends on it, as a branch would be mispredicted too often. */
PQ_INLINE size_t offer(int16_t *c, size_t filled, uint32_t candidate) {
  c[filled] = (int16_t)candidate;
  return filled + (candidate < Q);
}

static size_t sample_uniform_vartime(void *polynomial, size_t filled, const uint8_t *block) {
  int16_t *c = ((mlkem_ntt *)polynomial)->c;
  for (size_t at = 0; at < SHAKE128_RATE && filled < PQ_N; at += 12) {
    uint32_t candidates[8];
    unpack_eight(candidates, block + at, 12);
    if (filled + 8 <= PQ_N) {
      PQ_UNROLL
      for (size_t j = 0; j < 8; j++) filled = offer(c, filled, candidates[j]);
    } else {
      for (size_t j = 0; j < 8 && filled < PQ_N; j++) filled = offer(c, filled, candidates[j]);
    }
  }
  return filled;
}

/* Sums each run of eta bits in place, for eight coefficients at once. */
PQ_INLINE void sample_noise_of(mlkem_poly *restrict out, const uint8_t *restrict bytes, unsigned eta) {
  const uint64_t lowest_bits = eta == 2 ? 0x55555555 : 0x249249249249;
  const unsigned mask = (1U << eta) - 1;
  for (size_t i = 0; i < PQ_N / 8; i++) {
    uint32_t low;
    uint16_t high = 0;
    memcpy(&low, bytes + i * 2 * eta, sizeof low);
    if (eta == 3) memcpy(&high, bytes + i * 2 * eta + sizeof low, sizeof high);
    const uint64_t word = low | (uint64_t)high << 32;
    uint64_t sums = (word & lowest_bits) + (word >> 1 & lowest_bits);
    if (eta == 3) sums += word >> 2 & lowest_bits;
    PQ_UNROLL
    for (unsigned j = 0; j < 8; j++) {
      out->c[8 * i + j] = (int16_t)((int)(sums >> 2 * eta * j & mask) - (int)(sums >> (2 * j + 1) * eta & mask));
    }
  }
}

static void sample_noise(mlkem_poly *out, const uint8_t *bytes, unsigned eta) {
  if (eta == 2) sample_noise_of(out, bytes, 2);
  if (eta == 3) sample_noise_of(out, bytes, 3);
}

/* Algorithm 5. */
PQ_INLINE void byte_encode(uint8_t *bytes, const uint16_t *values, unsigned bits) {
  for (size_t i = 0; i < PQ_N / 8; i++) {
    uint32_t eight[8];
    PQ_UNROLL
    for (size_t j = 0; j < 8; j++) eight[j] = values[8 * i + j];
    pack_eight(bytes + i * bits, eight, bits);
  }
}

/* Algorithm 6, without its reduction. */
PQ_INLINE void byte_decode(int16_t *restrict values, const uint8_t *restrict bytes, unsigned bits) {
  for (size_t i = 0; i < PQ_N / 8; i++) {
    uint32_t eight[8];
    unpack_eight(eight, bytes + i * bits, bits);
    PQ_UNROLL
    for (size_t j = 0; j < 8; j++) values[8 * i + j] = (int16_t)eight[j];
  }
}

static void encode(uint8_t *bytes, const mlkem_ntt *in) {
  const int16_t zero = (int16_t)ct_barrier(0);
  uint16_t values[PQ_N];
  for (size_t i = 0; i < PQ_N; i++) values[i] = canonical(in->c[i], zero);
  byte_encode(bytes, values, 12);
}

static uint32_t decode(mlkem_ntt *out, const uint8_t *bytes) {
  byte_decode(out->c, bytes, 12);
  uint16_t signs = 0;
  for (size_t i = 0; i < PQ_N; i++) signs |= (uint16_t)(Q - 1 - out->c[i]);
  return signs >> 15;
}

/* The rounded quotient (2^bits x + (q - 1) / 2) / q with no division: an estimate that is at most 1 too low, corrected
 * by its remainder. */
PQ_INLINE uint16_t compress_one(uint16_t x, unsigned bits, int16_t zero) {
  const uint16_t reciprocal = (uint16_t)((1U << 27) / Q >> (11 - bits));
  const uint16_t estimate = (uint16_t)((uint32_t)x * reciprocal >> 16);
  const uint16_t shortfall = (uint16_t)(Q / 2 + estimate * Q - (x << bits));
  return (uint16_t)((estimate + ((shortfall >> 15) ^ zero)) & ((1 << bits) - 1));
}

PQ_INLINE void compress_to(uint8_t *bytes, const mlkem_poly *in, unsigned bits) {
  const int16_t zero = (int16_t)ct_barrier(0);
  uint16_t values[PQ_N];
  for (size_t i = 0; i < PQ_N; i++) values[i] = compress_one(canonical(in->c[i], zero), bits, zero);
  byte_encode(bytes, values, bits);
}

PQ_INLINE int16_t decompress_one(int16_t y, unsigned bits) { return (int16_t)((y * Q + (1 << (bits - 1))) >> bits); }

PQ_INLINE void decompress_from(mlkem_poly *out, const uint8_t *bytes, unsigned bits) {
  /* A one-bit value that the compiler can see would invite a branch on the message. */
  const int16_t zero = (int16_t)ct_barrier(0);
  byte_decode(out->c, bytes, bits);
  for (size_t i = 0; i < PQ_N; i++) out->c[i] = decompress_one((int16_t)(out->c[i] ^ zero), bits);
}

static void compress(uint8_t *bytes, const mlkem_poly *in, unsigned bits) {
  if (bits == 1) compress_to(bytes, in, 1);
  WITH_MLKEM_WIDTH(bits, compress_to(bytes, in, WIDTH));
}

static void decompress(mlkem_poly *out, const uint8_t *bytes, unsigned bits) {
  if (bits == 1) decompress_from(out, bytes, 1);
  WITH_MLKEM_WIDTH(bits, decompress_from(out, bytes, WIDTH));
}

const mlkem_kernels pq_portable_mlkem = {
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
