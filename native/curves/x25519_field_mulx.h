/* The operations of x25519_field.h on four full words, for x86-64 with BMI2.
 *
 * An element is tight below 2^255 + 2^23, and any four words are loose. The carry chains are assembly because compilers
 * break them up. ADX would save no addition here, and Valgrind, which hides it, would check other code than ships. */
#ifndef PQ_X25519_FIELD_MULX_H
#define PQ_X25519_FIELD_MULX_H

#include <stdint.h>

#include "core/compiler.h"

enum { LIMBS = 4 };
typedef uint64_t limb;

typedef struct {
  limb limbs[LIMBS];
} element;

#define BELOW_BIT_255 (UINT64_MAX >> 1)

/* Word by word: a vector load would stall on the four stores before it. */
PQ_INLINE void set_words(element *h, limb w0, limb w1, limb w2, limb w3) {
  volatile limb *words = h->limbs;
  words[0] = w0;
  words[1] = w1;
  words[2] = w2;
  words[3] = w3;
}

/* Adds a word to w[0..3], which must not overflow. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes it. */
PQ_INLINE void add_word(limb *w, limb word) {
  __asm__("addq %4, %0; adcq $0, %1; adcq $0, %2; adcq $0, %3"
          : "+r"(w[0]), "+r"(w[1]), "+r"(w[2]), "+r"(w[3])
          : "r"(word)
          : "cc");
}

/* Sets t[0..4] to a word times four, which `place` puts in memory or in registers. */
#define WORD_TIMES(t, word, place, w)                                                           \
  do {                                                                                          \
    limb low;                                                                                   \
    __asm__(                                                                                    \
        "mulxq %7, %0, %1; mulxq %8, %5, %2; addq %5, %1; mulxq %9, %5, %3; adcq %5, %2;"       \
        "mulxq %10, %5, %4; adcq %5, %3; adcq $0, %4"                                           \
        : "=&r"((t)[0]), "=&r"((t)[1]), "=&r"((t)[2]), "=&r"((t)[3]), "=&r"((t)[4]), "=&r"(low) \
        : "d"((limb)(word)), place((w)[0]), place((w)[1]), place((w)[2]), place((w)[3])         \
        : "cc");                                                                                \
  } while (0)

/* w[0..4] = w[0..3] + t[0..4] */
PQ_INLINE void accumulate(limb *w, const limb *t) {
  w[4] = t[4];
  __asm__("addq %5, %0; adcq %6, %1; adcq %7, %2; adcq %8, %3; adcq $0, %4"
          : "+&r"(w[0]), "+&r"(w[1]), "+&r"(w[2]), "+&r"(w[3]), "+&r"(w[4])
          : "r"(t[0]), "r"(t[1]), "r"(t[2]), "r"(t[3])
          : "cc");
}

/* Five words, the last below 2^17, to a tight element. */
PQ_INLINE void fold_top(element *h, limb *w) {
  const limb top = 2 * w[4] + (w[3] >> 63);
  w[3] &= BELOW_BIT_255;
  add_word(w, 19 * top);
  set_words(h, w[0], w[1], w[2], w[3]);
}

/* Eight words to a tight element: 2^256 is 38. */
PQ_INLINE void reduce(element *h, limb *w) {
  limb t[5];
  WORD_TIMES(t, 38, "r", w + 4);
  accumulate(w, t);
  fold_top(h, w);
}

PQ_INLINE void field_load(element *h, const uint64_t words[4]) {
  set_words(h, words[0], words[1], words[2], words[3] & BELOW_BIT_255);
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
  limb w0 = f->limbs[0], w1 = f->limbs[1], w2 = f->limbs[2], w3 = f->limbs[3], fix = 0;
  __asm__("addq %5, %0; adcq %6, %1; adcq %7, %2; adcq %8, %3; sbbq %4, %4"
          : "+&r"(w0), "+&r"(w1), "+&r"(w2), "+&r"(w3), "+&r"(fix)
          : "m"(g->limbs[0]), "m"(g->limbs[1]), "m"(g->limbs[2]), "m"(g->limbs[3])
          : "cc");
  set_words(h, w0 + (fix & 38), w1, w2, w3);
}

/* A difference that borrows is left above 2^254, so taking 38 away cannot borrow again. */
PQ_INLINE void field_subtract(element *h, const element *f, const element *g) {
  limb w0 = f->limbs[0], w1 = f->limbs[1], w2 = f->limbs[2], w3 = f->limbs[3], fix = 0;
  __asm__(
      "subq %5, %0; sbbq %6, %1; sbbq %7, %2; sbbq %8, %3; sbbq %4, %4; andq $38, %4;"
      "subq %4, %0; sbbq $0, %1; sbbq $0, %2; sbbq $0, %3"
      : "+&r"(w0), "+&r"(w1), "+&r"(w2), "+&r"(w3), "+&r"(fix)
      : "m"(g->limbs[0]), "m"(g->limbs[1]), "m"(g->limbs[2]), "m"(g->limbs[3])
      : "cc");
  set_words(h, w0, w1, w2, w3);
}

PQ_INLINE void field_multiply(element *h, const element *f, const element *g) {
  limb w[8], t[5];
  WORD_TIMES(w, f->limbs[0], "m", g->limbs);
  PQ_UNROLL
  for (int i = 1; i < LIMBS; i++) {
    WORD_TIMES(t, f->limbs[i], "m", g->limbs);
    accumulate(w + i, t);
  }
  reduce(h, w);
}

PQ_INLINE void field_square(element *h, const element *f) {
  limb w[8], low, high;
  __asm__(
      /* The six products of two different words. */
      "movq (%10), %%rdx; mulxq 8(%10), %1, %2; mulxq 16(%10), %8, %3; addq %8, %2; mulxq 24(%10), %8, %4; adcq %8, %3;"
      "movq 24(%10), %%rdx; mulxq 8(%10), %8, %5; adcq %8, %4; mulxq 16(%10), %8, %6; adcq %8, %5; adcq $0, %6;"
      "movq 8(%10), %%rdx; mulxq 16(%10), %8, %9; xorl %k7, %k7; addq %8, %3; adcq %9, %4; adcq $0, %5; adcq $0, %6;"
      /* Doubled. */
      "addq %1, %1; adcq %2, %2; adcq %3, %3; adcq %4, %4; adcq %5, %5; adcq %6, %6; adcq %7, %7;"
      /* Plus the four squares. */
      "movq (%10), %%rdx; mulxq %%rdx, %0, %9; addq %9, %1;"
      "movq 8(%10), %%rdx; mulxq %%rdx, %8, %9; adcq %8, %2; adcq %9, %3;"
      "movq 16(%10), %%rdx; mulxq %%rdx, %8, %9; adcq %8, %4; adcq %9, %5;"
      "movq 24(%10), %%rdx; mulxq %%rdx, %8, %9; adcq %8, %6; adcq %9, %7"
      : "=&r"(w[0]), "=&r"(w[1]), "=&r"(w[2]), "=&r"(w[3]), "=&r"(w[4]), "=&r"(w[5]), "=&r"(w[6]), "=&r"(w[7]),
        "=&r"(low), "=&r"(high)
      : "r"(f->limbs), "m"(*f)
      : "rdx", "cc");
  reduce(h, w);
}

PQ_INLINE void field_scale(element *h, const element *f, uint32_t factor) {
  limb w[5];
  WORD_TIMES(w, factor, "m", f->limbs);
  fold_top(h, w);
}

PQ_INLINE void field_select(element *h, const element *g, limb mask) {
  const limb *a = h->limbs, *b = g->limbs;
  set_words(h, a[0] ^ (mask & (a[0] ^ b[0])), a[1] ^ (mask & (a[1] ^ b[1])), a[2] ^ (mask & (a[2] ^ b[2])),
            a[3] ^ (mask & (a[3] ^ b[3])));
}

#endif
