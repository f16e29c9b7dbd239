/* Arithmetic modulo the prime of P-256 or P-384 in plain C, in Montgomery's form with R = 2^(LIMBS * WIDTH).
 *
 * Limbs are signed and have room to spare, so that a sum needs no chain of carries. Every function takes and gives
 * elements within one bound: each limb but the last is from -2^WIDTH / 4 to 5 * 2^WIDTH / 4, and the last is from
 * -2^TOP_WIDTH / 2 to 3 * 2^TOP_WIDTH / 2. So a column of products is below 2^62, or with wide limbs below 2^116.
 * An output may be one of the inputs. */
#ifndef PQ_NIST_FIELD_H
#define PQ_NIST_FIELD_H

#include "look_up.h"

#if PQ_WIDE_PRODUCT
enum { LIMBS = WORDS + 1, WIDTH = WORDS == 4 ? 52 : 56 };
typedef int64_t limb;
typedef __int128 column;
#define FIELD_SUM PQ_INLINE
#else
enum { LIMBS = WORDS == 4 ? 9 : 14, WIDTH = WORDS == 4 ? 29 : 28 };
typedef int32_t limb;
typedef int64_t column;
#define FIELD_SUM static PQ_NOINLINE
#endif

/* R is 2^SPARE_BITS times the size of p, and at least 16 times. */
enum { SPARE_BITS = LIMBS * WIDTH - 64 * WORDS, TOP = LIMBS - 1, TOP_WIDTH = WIDTH - SPARE_BITS };
#define LIMB_MASK (((limb)1 << WIDTH) - 1)

typedef struct {
  limb limbs[LIMBS];
} element;

/* The prime in signed limbs. Most are zero, and in an unrolled loop the rest cost a shift or two. */
#define POWER_IN_LIMB(exponent, i) ((exponent) / WIDTH == (i) ? (limb)1 << (exponent) % WIDTH : 0)
#define LIMB(i) PRIME_FROM_POWERS(POWER_IN_LIMB, i)
static const limb PRIME_LIMBS[] = {LIMB(0), LIMB(1), LIMB(2), LIMB(3),  LIMB(4),  LIMB(5),  LIMB(6),
                                   LIMB(7), LIMB(8), LIMB(9), LIMB(10), LIMB(11), LIMB(12), LIMB(13)};

/* Moves each limb's excess up by one limb, and takes the last limb's excess away as a multiple of p.
 * In: limbs of up to twice the bound in size, or those of field_load. */
PQ_INLINE void settle(element *h, const limb *x) {
  const limb excess = x[TOP] >> TOP_WIDTH;
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++)
    h->limbs[i] = (i < TOP ? x[i] & LIMB_MASK : x[i]) + (i > 0 ? x[i - 1] >> WIDTH : 0) - excess * PRIME_LIMBS[i];
}

FIELD_SUM void field_add(element *h, const element *f, const element *g) {
  limb x[LIMBS];
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) x[i] = f->limbs[i] + g->limbs[i];
  settle(h, x);
}

FIELD_SUM void field_subtract(element *h, const element *f, const element *g) {
  limb x[LIMBS];
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) x[i] = f->limbs[i] - g->limbs[i];
  settle(h, x);
}

/* Adds p to an odd element, and shifts. */
FIELD_SUM void field_halve(element *h, const element *f) {
  const limb odd = (limb)mask_of(f->limbs[0] & 1);
  limb x[LIMBS];
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) x[i] = f->limbs[i] + (odd & PRIME_LIMBS[i]);
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) x[i] = (x[i] >> 1) + (i < TOP ? (x[i + 1] & 1) << (WIDTH - 1) : 0);
  settle(h, x);
}

/* Column k of f * g, or with `square` of f * f. */
PQ_INLINE column product_column(const limb *f, const limb *g, int k, bool square) {
  column sum = 0;
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) {
    const int j = k - i;
    if (j < 0 || j > TOP || (square && i > j)) continue;
    sum += (column)(square && i < j ? 2 * f[i] : f[i]) * g[j];
  }
  return sum;
}

/* h = (f * g + q * p) / R, for the q from 0 to R - 1 that makes it exact. All limbs but the last are fully carried. */
PQ_INLINE void montgomery(element *h, const element *f, const element *g, bool square) {
  limb q[LIMBS];
  element result;
  column sum = 0;
  PQ_UNROLL
  for (int k = 0; k < 2 * LIMBS - 1; k++) {
    sum += product_column(f->limbs, g->limbs, k, square);
    PQ_UNROLL
    for (int i = 1; i < LIMBS; i++)
      if (k - i >= 0 && k - i < LIMBS) sum += (column)q[k - i] * PRIME_LIMBS[i];
    if (k < LIMBS) {
      /* The lowest limb of p is c - 1, where c is 0 or 2^32. So -1 / p is c + 1, modulo 2^WIDTH. */
      q[k] = (limb)((uint64_t)sum * (uint64_t)(PRIME_LIMBS[0] + 2) & LIMB_MASK);
      /* Subtracting q would only clear the bits that the shift drops, unless c is there to mix with them. */
      if (PRIME_LIMBS[0] != -1) sum += (column)q[k] * PRIME_LIMBS[0];
    } else {
      result.limbs[k - LIMBS] = (limb)sum & LIMB_MASK;
    }
    sum >>= WIDTH;
  }
  result.limbs[TOP] = (limb)sum;
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) h->limbs[i] = result.limbs[i];
}

static PQ_NOINLINE void field_multiply(element *h, const element *f, const element *g) { montgomery(h, f, g, false); }
static PQ_NOINLINE void field_square(element *h, const element *f) { montgomery(h, f, f, true); }

/* h = g if the mask is all ones, or stays if it is zero. */
FIELD_SUM void field_select(element *h, const element *g, uint64_t mask) {
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) h->limbs[i] ^= (limb)mask & (h->limbs[i] ^ g->limbs[i]);
}

/* The element words / 2^(64 * WORDS), which is how every table and constant is written. In: below p. */
static PQ_NOINLINE void field_load(element *h, const uint64_t *words) {
  limb x[LIMBS];
  x[0] = (limb)(words[0] << SPARE_BITS & LIMB_MASK);
  PQ_UNROLL
  for (int i = 1; i < LIMBS; i++) {
    const int word = (WIDTH * i - SPARE_BITS) >> 6, shift = (WIDTH * i - SPARE_BITS) & 63;
    uint64_t bits = words[word] >> shift;
    if (shift + WIDTH > 64) bits |= words[word + 1] << (64 - shift);
    x[i] = (limb)(bits & LIMB_MASK);
  }
  settle(h, x);
}

/* The element's plain value, below p. */
static PQ_NOINLINE void field_value(uint64_t *words, const element *f) {
  /* As |f| < R, dividing by R gives a number from 0 to p. */
  element plain = {{1}};
  field_multiply(&plain, &plain, f);
  for (int i = 0; i < WORDS; i++) words[i] = 0;
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) {
    const int word = WIDTH * i >> 6, shift = WIDTH * i & 63;
    words[word] |= (uint64_t)plain.limbs[i] << shift;
    if (shift + WIDTH > 64 && word + 1 < WORDS) words[word + 1] |= (uint64_t)plain.limbs[i] >> (64 - shift);
  }
  uint64_t difference = 0;
  for (int i = 0; i < WORDS; i++) difference |= words[i] ^ PRIME[i];
  const uint64_t is_prime = mask_if_zero(difference);
  for (int i = 0; i < WORDS; i++) words[i] &= ~is_prime;
}

#endif
