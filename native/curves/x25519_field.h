/* Arithmetic modulo p = 2^255 - 19 in plain C: five limbs of 51 bits where the machine has a 128-bit product, and
 * otherwise ten of 26 and 25 bits in turn.
 *
 * A limb of width w is tight below 2^w + 2^12 and loose below 3 * 2^w + 2^12. So 19 times a loose limb fits a limb, and
 * a column of products stays below 2^112, or with ten limbs below 2^63. An output may be one of the inputs. */
#ifndef PQ_X25519_FIELD_H
#define PQ_X25519_FIELD_H

#include "look_up.h"

#if PQ_WIDE_PRODUCT
enum { LIMBS = 5 };
typedef uint64_t limb;
typedef unsigned __int128 column;
#define FIELD_PRODUCT PQ_INLINE
#else
enum { LIMBS = 10 };
typedef uint32_t limb;
typedef uint64_t column;
#define FIELD_PRODUCT static PQ_NOINLINE
#endif

typedef struct {
  limb limbs[LIMBS];
} element;

PQ_INLINE int limb_start(int i) { return LIMBS == 5 ? 51 * i : (51 * i + 1) >> 1; }
PQ_INLINE int limb_width(int i) { return limb_start(i + 1) - limb_start(i); }
PQ_INLINE limb limb_mask(int i) { return ((limb)1 << limb_width(i)) - 1; }

/* Ignores bit 255. Out: tight. */
static void field_load(element *h, const uint64_t words[4]) {
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) {
    const int word = limb_start(i) >> 6, shift = limb_start(i) & 63;
    uint64_t bits = words[word] >> shift;
    if (shift + limb_width(i) > 64) bits |= words[word + 1] << (64 - shift);
    h->limbs[i] = (limb)bits & limb_mask(i);
  }
}

/* In: tight, and so below 2p. Out: below p. */
static void field_store(uint64_t words[4], const element *f) {
  limb carry = 19;
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) carry = (f->limbs[i] + carry) >> limb_width(i);
  /* That is 1 if f >= p. Adding 19 and dropping bit 255 then subtracts p. */
  carry *= 19;
  words[0] = words[1] = words[2] = words[3] = 0;
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) {
    const int word = limb_start(i) >> 6, shift = limb_start(i) & 63;
    carry += f->limbs[i];
    const uint64_t bits = carry & limb_mask(i);
    carry >>= limb_width(i);
    words[word] |= bits << shift;
    if (shift + limb_width(i) > 64) words[word + 1] |= bits >> (64 - shift);
  }
}

/* In: tight. Out: loose. */
PQ_INLINE void field_add(element *h, const element *f, const element *g) {
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) h->limbs[i] = f->limbs[i] + g->limbs[i];
}

/* Adds 2p, so that no limb goes negative. In: tight. Out: loose. */
PQ_INLINE void field_subtract(element *h, const element *f, const element *g) {
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) h->limbs[i] = f->limbs[i] + 2 * (limb_mask(i) - (i == 0 ? 18 : 0)) - g->limbs[i];
}

PQ_INLINE void carry_columns(element *h, const column columns[LIMBS]) {
  uint64_t carry = 0;
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) {
    const column sum = columns[i] + carry;
    h->limbs[i] = (limb)sum & limb_mask(i);
    carry = (uint64_t)(sum >> limb_width(i));
  }
  carry = 19 * carry + h->limbs[0];
  h->limbs[0] = (limb)carry & limb_mask(0);
  h->limbs[1] += (limb)(carry >> limb_width(0));
}

/* What limbs i and j give to their column. Two odd limbs of ten each start half a bit late, and 2^255 is 19. */
PQ_INLINE column limb_product(limb left, int i, limb right, int j) {
  return (column)(limb)(left << (LIMBS == 10 ? i & j & 1 : 0)) * (limb)(i + j >= LIMBS ? 19 * right : right);
}

/* In: loose. Out: tight, as for the next two. */
FIELD_PRODUCT void field_multiply(element *h, const element *f, const element *g) {
  column columns[LIMBS];
  PQ_UNROLL
  for (int k = 0; k < LIMBS; k++) {
    columns[k] = 0;
    PQ_UNROLL
    for (int i = 0; i < LIMBS; i++) {
      const int j = i <= k ? k - i : k - i + LIMBS;
      columns[k] += limb_product(f->limbs[i], i, g->limbs[j], j);
    }
  }
  carry_columns(h, columns);
}

FIELD_PRODUCT void field_square(element *h, const element *f) {
  column columns[LIMBS];
  PQ_UNROLL
  for (int k = 0; k < LIMBS; k++) {
    columns[k] = 0;
    PQ_UNROLL
    for (int i = 0; i < LIMBS; i++) {
      const int j = i <= k ? k - i : k - i + LIMBS;
      if (i <= j) columns[k] += limb_product(f->limbs[i] << (i < j), i, f->limbs[j], j);
    }
  }
  carry_columns(h, columns);
}

/* For a factor below 2^17. */
FIELD_PRODUCT void field_scale(element *h, const element *f, uint32_t factor) {
  column columns[LIMBS];
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) columns[i] = (column)f->limbs[i] * factor;
  carry_columns(h, columns);
}

/* h = g if the mask is all ones, or stays if it is zero. */
PQ_INLINE void field_select(element *h, const element *g, uint64_t mask) {
  PQ_UNROLL
  for (int i = 0; i < LIMBS; i++) h->limbs[i] ^= (limb)mask & (h->limbs[i] ^ g->limbs[i]);
}

#endif
