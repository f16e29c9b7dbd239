/* The operations of nist_field.h on full words, for x86-64 with BMI2. R is 2^(64 * WORDS), and every function takes and
 * gives elements below p. */
#ifndef PQ_NIST_FIELD_MULX_H
#define PQ_NIST_FIELD_MULX_H

#include "mulx.h"

/* Where the high half of a product waits. Twelve words would take every register. */
#if WORDS == 4
#define HIGH_HALF "r"
#else
#define HIGH_HALF "m"
#endif

/* NOLINTBEGIN(readability-non-const-parameter): the assembly writes them. */

/* w += p if the mask is all ones. Gives all ones after a carry, or zero. */
PQ_INLINE limb add_prime_if(limb *w, limb mask) {
  limb x[WORDS];
  PQ_UNROLL
  for (int i = 0; i < WORDS; i++) x[i] = PRIME[i] & mask;
  __asm__(CHAIN("addq", "adcq") "sbbq %[carry], %[carry]"
          : OPERANDS(w, "+&r", w), [carry] "=r"(mask)
          : OPERANDS(x, "re", x)
          : "cc");
  return mask;
}

/* One word of Montgomery's reduction: w[1..WORDS] = (w[0..WORDS - 1] + q * p) / 2^64, for the q that makes it exact. */
PQ_INLINE void reduce_word(limb *w) {
#if WORDS == 4
  /* q is w[0], and (p + 1) / 2^64 is 2^32 + PRIME[3] * 2^128. */
  limb low;
  __asm__("mulxq %[p3], %[low], %[top]; addq %[left], %[w1]; adcq %[right], %[w2]; adcq %[low], %[w3]; adcq $0, %[top]"
          : [w1] "+&r"(w[1]), [w2] "+&r"(w[2]), [w3] "+&r"(w[3]), [top] "=&r"(w[4]), [low] "=&r"(low)
          : "d"(w[0]), [p3] "m"(PRIME[3]), [left] "r"(w[0] << 32), [right] "r"(w[0] >> 32)
          : "cc");
#else
  /* q * p is q * 2^384 - q * c, for c = 2^384 - p, which has three words. The lowest word of q * c is w[0]. */
  static const limb c[] = {0xffffffff00000001, 0xffffffff};
  limb q = w[0] + (w[0] << 32), first, second, third;
  __asm__(
      "mulxq %[c0], %[third], %[first]; mulxq %[c1], %[third], %[second];"
      "addq %[third], %[first]; movl $0, %k[third]; adcq %[q], %[second]; adcl $0, %k[third];"
      "subq %[first], %[w1]; sbbq %[second], %[w2]; sbbq %[third], %[w3]; sbbq $0, %[w4]; sbbq $0, %[w5]; sbbq $0, %[q]"
      : [w1] "+r"(w[1]), [w2] "+r"(w[2]), [w3] "+r"(w[3]), [w4] "+r"(w[4]), [w5] "+r"(w[5]), [q] "+d"(q),
        [first] "=&r"(first), [second] "=&r"(second), [third] "=&r"(third)
      : [c0] "m"(c[0]), [c1] "m"(c[1])
      : "cc");
  w[6] = q;
#endif
}

/* h = w - p if that is not negative, or else w. `carry` is all ones for a bit above w's words. In: below 2p. */
PQ_INLINE void set_reduced(element *h, limb *w, limb carry) {
#if WORDS == 4
  limb x[WORDS] = {w[0], w[1], w[2], w[3]};
  __asm__(
      "subq $-1, %[w0]; sbbq %[p1], %[w1]; sbbq $0, %[w2]; sbbq %[p3], %[w3];"
      "sbbq $0, %[carry];" CHAIN("cmovc", "cmovc")
      : OPERANDS(w, "+&r", w), [carry] "+&r"(carry)
      : [p1] "m"(PRIME[1]), [p3] "m"(PRIME[3]), OPERANDS(x, "r", x)
      : "cc");
#else
  /* Two copies would take every register. */
  add_prime_if(w, subtract_words(w, PRIME) ^ carry);
#endif
  set_words(h, w);
}

/* h = product / R. Dividing the low half gives at most p, and the high half is below p. */
PQ_INLINE void reduce(element *h, const limb *product) {
  limb w[2 * WORDS], *low = w + WORDS, carry;
  PQ_UNROLL
  for (int i = 0; i < WORDS; i++) w[i] = product[i];
  PQ_UNROLL
  for (int i = 0; i < WORDS; i++) reduce_word(w + i);
  __asm__(CHAIN("addq", "adcq") "sbbq %[carry], %[carry]"
          : OPERANDS(w, "+&r", low), [carry] "=r"(carry)
          : OPERANDS(x, HIGH_HALF, product + WORDS)
          : "cc");
  set_reduced(h, low, carry);
}
/* NOLINTEND(readability-non-const-parameter) */

static PQ_NOINLINE void field_multiply(element *h, const element *f, const element *g) {
  limb product[2 * WORDS];
  multiply_words(product, f, g);
  reduce(h, product);
}

static PQ_NOINLINE void field_square(element *h, const element *f) {
  limb product[2 * WORDS];
  square_words(product, f);
  reduce(h, product);
}

PQ_INLINE void field_add(element *h, const element *f, const element *g) {
  limb w[WORDS];
  get_words(w, f);
  set_reduced(h, w, add_words(w, g->limbs));
}

PQ_INLINE void field_subtract(element *h, const element *f, const element *g) {
  limb w[WORDS];
  get_words(w, f);
  add_prime_if(w, subtract_words(w, g->limbs));
  set_words(h, w);
}

PQ_INLINE void field_halve(element *h, const element *f) {
  limb w[WORDS + 1];
  get_words(w, f);
  w[WORDS] = add_prime_if(w, mask_of(w[0] & 1));
  PQ_UNROLL
  for (int i = 0; i < WORDS; i++) w[i] = w[i] >> 1 | w[i + 1] << 63;
  set_words(h, w);
}

PQ_INLINE void field_load(element *h, const uint64_t *words) { memcpy(h, words, sizeof *h); }

static void field_value(uint64_t *words, const element *f) {
  limb product[2 * WORDS] = {0};
  element plain;
  get_words(product, f);
  reduce(&plain, product);
  get_words(words, &plain);
}

#endif
