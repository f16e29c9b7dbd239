/* The operations of x25519_field.h on four full words, for x86-64 with BMI2.
 *
 * An element is tight below 2^255 + 2^23, and any four words are loose. */
#ifndef PQ_X25519_FIELD_MULX_H
#define PQ_X25519_FIELD_MULX_H

#define WORDS 4
#include "mulx.h"

#define BELOW_BIT_255 (UINT64_MAX >> 1)

/* Adds a word to w[0..3], which must not overflow. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes it. */
PQ_INLINE void add_word(limb *w, limb word) {
  __asm__("addq %4, %0; adcq $0, %1; adcq $0, %2; adcq $0, %3"
          : "+r"(w[0]), "+r"(w[1]), "+r"(w[2]), "+r"(w[3])
          : "r"(word)
          : "cc");
}

/* Five words, the last below 2^17, to a tight element. */
PQ_INLINE void fold_top(element *h, limb *w) {
  const limb top = 2 * w[4] + (w[3] >> 63);
  w[3] &= BELOW_BIT_255;
  add_word(w, 19 * top);
  set_words(h, w);
}

/* Eight words to a tight element: 2^256 is 38. */
PQ_INLINE void reduce(element *h, limb *w) {
  limb low, high;
  __asm__(
      "mulxq %[x0], %[low], %[high]; addq %[low], %[w0]; adcq %[high], %[w1];"
      "mulxq %[x2], %[low], %[high]; adcq %[low], %[w2]; adcq %[high], %[w3];"
      "mulxq %[x3], %[x2], %[x0]; adcq $0, %[x0];"
      "mulxq %[x1], %[low], %[high]; addq %[low], %[w1]; adcq %[high], %[w2]; adcq %[x2], %[w3]; adcq $0, %[x0]"
      : OPERANDS(w, "+&r", w), OPERANDS(x, "+&r", w + 4), [low] "=&r"(low), [high] "=&r"(high)
      : "d"((limb)38)
      : "cc");
  fold_top(h, w);
}

PQ_INLINE void field_load(element *h, const uint64_t words[4]) {
  set_words(h, (limb[]){words[0], words[1], words[2], words[3] & BELOW_BIT_255});
}

static void field_store(uint64_t words[4], const element *f) {
  element trial = *f, result = *f;
  add_word(trial.limbs, 19);
  add_word(result.limbs, 19 * (trial.limbs[3] >> 63));
  result.limbs[3] &= BELOW_BIT_255;
  for (int i = 0; i < LIMBS; i++) words[i] = result.limbs[i];
}

/* A sum that carries is left below 2^24, so adding 38 touches one word. */
PQ_INLINE void field_add(element *h, const element *f, const element *g) {
  limb w[WORDS];
  get_words(w, f);
  const limb carry = add_words(w, g->limbs);
  w[0] += carry & 38;
  set_words(h, w);
}

/* A difference that borrows is left above 2^254, so taking 38 away cannot borrow again. */
PQ_INLINE void field_subtract(element *h, const element *f, const element *g) {
  limb w[WORDS];
  get_words(w, f);
  const limb borrow = subtract_words(w, g->limbs);
  __asm__("subq %[fix], %[w0]; sbbq $0, %[w1]; sbbq $0, %[w2]; sbbq $0, %[w3]"
          : OPERANDS(w, "+r", w)
          : [fix] "r"(borrow & 38)
          : "cc");
  set_words(h, w);
}

PQ_INLINE void field_multiply(element *h, const element *f, const element *g) {
  limb w[2 * WORDS];
  multiply_words(w, f, g);
  reduce(h, w);
}

PQ_INLINE void field_square(element *h, const element *f) {
  limb w[2 * WORDS];
  square_words(w, f);
  reduce(h, w);
}

PQ_INLINE void field_scale(element *h, const element *f, uint32_t factor) {
  limb w[WORDS + 1];
  first_row(w, factor, f);
  fold_top(h, w);
}

#endif
