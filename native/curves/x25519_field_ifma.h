/* Arithmetic modulo p = 2^255 - 19 on four elements at once, with AVX-512 IFMA: five limbs of 51 bits, a vector to
 * each.
 *
 * IFMA reads only the low 52 bits of a factor, so the types keep apart what may be multiplied and what must be carried
 * first. Vectors of 256 bits serve, because Intel's cores and Zen 4 multiply no faster in wider ones. */
#ifndef PQ_X25519_FIELD_IFMA_H
#define PQ_X25519_FIELD_IFMA_H

#include <immintrin.h>

#include "x25519_ifma.h"

#define EACH_LIMB(i) PQ_UNROLL for (int i = 0; i < IFMA_LIMBS; i++) /* NOLINT(bugprone-macro-parentheses) */
#define LIMB_MASK (((uint64_t)1 << LIMB_BITS) - 1)

enum { LIMB_BITS = 51 };

typedef uint64_t lanes __attribute__((vector_size(8 * IFMA_LANES)));

/* Each limb is below 2^51 + 2^18. */
typedef struct {
  lanes limbs[IFMA_LIMBS];
} tight;

/* Each limb is any 64 bits. Those of a product are below 2^59. */
typedef struct {
  lanes limbs[IFMA_LIMBS];
} wide;

PQ_INLINE lanes splat(uint64_t word) { return (lanes){word, word, word, word}; }

/* For a mask of all ones or zero in each lane. */
PQ_INLINE lanes choose(lanes mask, lanes if_set, lanes if_clear) {
  return (lanes)_mm256_ternarylogic_epi64((__m256i)mask, (__m256i)if_set, (__m256i)if_clear, 0xca);
}

/* sum + the low 52 bits of a b, and sum + its high 52 bits. */
PQ_INLINE lanes add_low(lanes sum, lanes a, lanes b) {
  return (lanes)_mm256_madd52lo_epu64((__m256i)sum, (__m256i)a, (__m256i)b);
}

PQ_INLINE lanes add_high(lanes sum, lanes a, lanes b) {
  return (lanes)_mm256_madd52hi_epu64((__m256i)sum, (__m256i)a, (__m256i)b);
}

/* From four little-endian words. Ignores bit 255. */
PQ_INLINE tight from_words(const lanes words[4]) {
  return (tight){{
      words[0] & LIMB_MASK,
      (words[0] >> 51 | words[1] << 13) & LIMB_MASK,
      (words[1] >> 38 | words[2] << 26) & LIMB_MASK,
      (words[2] >> 25 | words[3] << 39) & LIMB_MASK,
      words[3] >> 12 & LIMB_MASK,
  }};
}

/* Every limb passes on its carry at once. A carry is below 2^13, and the last one comes round times 19. */
PQ_INLINE tight carry(wide f) {
  tight h;
  h.limbs[0] = add_low(f.limbs[0] & LIMB_MASK, f.limbs[4] >> LIMB_BITS, splat(19));
  EACH_LIMB(i) if (i > 0) h.limbs[i] = (f.limbs[i] & LIMB_MASK) + (f.limbs[i - 1] >> LIMB_BITS);
  return h;
}

/* In: f + g < 2^64. */
PQ_INLINE wide add(wide f, wide g) {
  EACH_LIMB(i) f.limbs[i] += g.limbs[i];
  return f;
}

/* Limb i of 2^10 p, which keeps a difference from going negative. It is just below 2^61. */
PQ_INLINE lanes bias(int i) { return splat((i == 0 ? LIMB_MASK - 18 : LIMB_MASK) << 10); }

/* In: f < 2^63, and g is at most a sum of three products. Out: below f + 2^61. */
PQ_INLINE wide subtract(wide f, wide g) {
  EACH_LIMB(i) f.limbs[i] += bias(i) - g.limbs[i];
  return f;
}

/* The halves of the products of limbs, by column. A high half starts at bit 52, so it counts twice in the next one. */
typedef struct {
  lanes low[2 * IFMA_LIMBS], high[2 * IFMA_LIMBS];
} columns;

PQ_INLINE void add_product(columns *c, int column, lanes a, lanes b) {
  c->low[column] = add_low(c->low[column], a, b);
  c->high[column + 1] = add_high(c->high[column + 1], a, b);
}

/* 2^255 is 19. A low half is below 2^52 and a high one below 1.01 * 2^50, so limb 0, the largest, stays below
 * (1 + 19 * (4 + 2.53)) * 2^52. */
PQ_INLINE wide fold(const columns *c) {
  wide h;
  EACH_LIMB(i) {
    const lanes upper = c->low[i + IFMA_LIMBS] + 2 * c->high[i + IFMA_LIMBS];
    lanes sixteen = upper << 4;
    __asm__("" : "+v"(sixteen)); /* or a compiler makes the sum one slow multiplication */
    h.limbs[i] = (c->low[i] + upper) + 2 * (c->high[i] + upper) + sixteen;
  }
  return h;
}

PQ_INLINE wide multiply(tight f, tight g) {
  columns c = {0};
  EACH_LIMB(i) EACH_LIMB(j) add_product(&c, i + j, f.limbs[i], g.limbs[j]);
  return fold(&c);
}

PQ_INLINE wide square(tight f) {
  columns c = {0};
  EACH_LIMB(i) EACH_LIMB(j) if (i < j) add_product(&c, i + j, f.limbs[i], f.limbs[j]);
  PQ_UNROLL
  for (int k = 0; k < 2 * IFMA_LIMBS; k++) {
    c.low[k] *= 2;
    c.high[k] *= 2;
  }
  EACH_LIMB(i) add_product(&c, 2 * i, f.limbs[i], f.limbs[i]);
  return fold(&c);
}

/* A product, for a factor below 2^51. */
PQ_INLINE wide scale(tight f, uint64_t factor) {
  columns c = {0};
  EACH_LIMB(i) add_product(&c, i, f.limbs[i], splat(factor));
  return fold(&c);
}

#endif
