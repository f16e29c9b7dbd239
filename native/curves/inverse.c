/* Bernstein and Yang, "Fast constant-time gcd computation and modular inversion", with delta starting at 1/2.
 *
 * Division steps take (f, g) from (p, x) to (+-1, 0). The same steps, modulo p, take (d, e) from (0, 1), so that
 * d * x = f and e * x = g throughout. A step looks only at the lowest bit, so a limb's worth of steps are decided on
 * the lowest limbs alone, and then applied to the whole numbers as one matrix. */
#include "inverse.h"

#include "words.h"

#if PQ_WIDE_PRODUCT
enum { WIDTH = 60, MAX_LIMBS = 7 };
typedef int64_t limb;
typedef __int128 column;
#else
enum { WIDTH = 30, MAX_LIMBS = 13 };
typedef int32_t limb;
typedef int64_t column;
#endif

enum { RUN = 30 }; /* the most steps whose matrix has two entries to a word */
#define LIMB_MASK (((limb)1 << WIDTH) - 1)

/* The top limb has the sign, and the others are from 0 to LIMB_MASK. */
typedef struct {
  limb limbs[MAX_LIMBS];
} number;

/* After n steps, 2^n * (f, g) is (u * f + v * g, q * f + r * g). Both |u| + |v| and |q| + |r| are at most 2^n. */
typedef struct {
  limb u, v, q, r;
} matrix;

typedef struct {
  uint64_t f, g; /* their low bits, of which each step uses up one */
  int64_t zeta;  /* -(delta + 1/2), so negative just when delta is positive */
} low_bits;

/* Each step halves g, after adding f if g is odd. If delta is positive as well, it subtracts f, and f takes g's place.
 */
PQ_INLINE matrix run_steps(low_bits *low) {
  uint64_t f = low->f, g = low->g, zeta = (uint64_t)low->zeta;
  uint64_t uv = 1, qr = (uint64_t)1 << 32; /* u + v * 2^32, and q + r * 2^32 */
  for (int i = 0; i < RUN; i++) {
    const uint64_t positive = word_barrier((uint64_t)((int64_t)zeta >> 63)), odd = mask_of(g & 1);
    const uint64_t swap = positive & odd;
    g += ((f ^ positive) - positive) & odd;
    qr += ((uv ^ positive) - positive) & odd;
    f += g & swap;
    uv = (uv + (qr & swap)) << 1;
    g >>= 1;
    zeta = (zeta ^ swap) - 1;
  }
  *low = (low_bits){.f = f, .g = g, .zeta = (int64_t)zeta};
  const uint64_t half = (uint64_t)1 << 31; /* undoes the borrow of a negative low entry */
  return (matrix){
      .u = (int32_t)uv, .v = (int32_t)((uv + half) >> 32), .q = (int32_t)qr, .r = (int32_t)((qr + half) >> 32)};
}

/* WIDTH steps. */
static matrix decide(low_bits *low) {
  const matrix a = run_steps(low);
  if ((int)WIDTH == RUN) return a;
  const matrix b = run_steps(low);
  return (matrix){
      .u = b.u * a.u + b.v * a.q, .v = b.u * a.v + b.v * a.r, .q = b.q * a.u + b.r * a.q, .r = b.q * a.v + b.r * a.r};
}

/* (a, b) = (m * (a, b) + (for_a, for_b) * p) / 2^WIDTH, which must be exact. */
PQ_INLINE void apply(number *a, number *b, matrix m, limb for_a, limb for_b, const number *p, int limbs) {
  column next_a = 0, next_b = 0;
  for (int i = 0; i < limbs; i++) {
    next_a += (column)m.u * a->limbs[i] + (column)m.v * b->limbs[i] + (column)for_a * p->limbs[i];
    next_b += (column)m.q * a->limbs[i] + (column)m.r * b->limbs[i] + (column)for_b * p->limbs[i];
    if (i > 0) {
      a->limbs[i - 1] = (limb)next_a & LIMB_MASK;
      b->limbs[i - 1] = (limb)next_b & LIMB_MASK;
    }
    next_a >>= WIDTH;
    next_b >>= WIDTH;
  }
  a->limbs[limbs - 1] = (limb)next_a; /* NOLINT(clang-analyzer-security.ArrayBound): it takes `limbs` for 0 */
  b->limbs[limbs - 1] = (limb)next_b;
}

/* All ones if the number is negative. */
static limb sign_of(const number *a, int limbs) { return (limb)mask_of((uint64_t)a->limbs[limbs - 1] >> 63); }

/* The multiple of p that makes s * d + t * e divisible by 2^WIDTH. It first adds p to whichever of d and e is negative,
 * and then subtracts less than 2^WIDTH * p. So if both are between -2p and p, the quotient is too. */
PQ_INLINE limb multiple(limb s, limb t, const number *d, const number *e, uint64_t inverse_of_p, int limbs) {
  const limb lift = (s & sign_of(d, limbs)) + (t & sign_of(e, limbs));
  const uint64_t low = (uint64_t)s * (uint64_t)d->limbs[0] + (uint64_t)t * (uint64_t)e->limbs[0];
  return lift - (limb)((inverse_of_p * low + (uint64_t)lift) & LIMB_MASK);
}

/* Adds p if d is negative, and then negates it if the mask is all ones. */
static void lift_and_negate(number *d, const number *p, limb negate, int limbs) {
  const limb negative = sign_of(d, limbs);
  limb carry = 0;
  for (int i = 0; i < limbs; i++) {
    carry += ((d->limbs[i] + (p->limbs[i] & negative)) ^ negate) - negate;
    d->limbs[i] = i < limbs - 1 ? carry & LIMB_MASK : carry;
    carry >>= WIDTH;
  }
}

static void split(number *a, int limbs, const uint64_t *x, int words) {
  for (int i = 0; i < limbs; i++) {
    const int word = WIDTH * i >> 6, shift = WIDTH * i & 63;
    uint64_t bits = x[word] >> shift;
    if (shift + WIDTH > 64 && word + 1 < words) bits |= x[word + 1] << (64 - shift);
    a->limbs[i] = (limb)(bits & LIMB_MASK);
  }
}

static void join(uint64_t *x, int words, const number *a, int limbs) {
  for (int i = 0; i < words; i++) x[i] = 0;
  for (int i = 0; i < limbs; i++) {
    const int word = WIDTH * i >> 6, shift = WIDTH * i & 63;
    x[word] |= (uint64_t)a->limbs[i] << shift;
    if (shift + WIDTH > 64 && word + 1 < words) x[word + 1] |= (uint64_t)a->limbs[i] >> (64 - shift);
  }
}

void pq_invert(uint64_t *x, const uint64_t *prime, int words) {
  /* For numbers of b bits, n steps suffice once 4096n > 9437b: that is 590 for 256 bits, and 885 for 384. The bound is
   * DIVSTEP_ENDTOEND_BITS_SIMPLE, proved in HOL Light's Divstep library. */
  const int rounds = words == 4 ? 600 / WIDTH : 900 / WIDTH;
  const int limbs = words == 4 ? 256 / WIDTH + 1 : 384 / WIDTH + 1;
  number p = {{0}}, g = {{0}}, d = {{0}}, e = {{1}};
  split(&p, limbs, prime, words);
  split(&g, limbs, x, words);
  number f = p;

  /* Modulo 2^64, by Newton's method. An odd number is its own inverse modulo 8. */
  uint64_t inverse_of_p = prime[0];
  for (int bits = 3; bits < WIDTH; bits *= 2) inverse_of_p *= 2 - prime[0] * inverse_of_p;

  low_bits low = {.zeta = -1};
  for (int round = 0; round < rounds; round++) {
    low.f = (uint64_t)f.limbs[0];
    low.g = (uint64_t)g.limbs[0];
    const matrix m = decide(&low);
    apply(&f, &g, m, 0, 0, &p, limbs);
    const limb for_d = multiple(m.u, m.v, &d, &e, inverse_of_p, limbs);
    const limb for_e = multiple(m.q, m.r, &d, &e, inverse_of_p, limbs);
    apply(&d, &e, m, for_d, for_e, &p, limbs);
  }
  lift_and_negate(&d, &p, sign_of(&f, limbs), limbs);
  lift_and_negate(&d, &p, 0, limbs);
  join(x, words, &d, limbs);
}
