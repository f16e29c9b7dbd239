/* X25519's field in plain C: each operation gives the right residue, within the bounds that x25519_field.h states. */
#include "curves/x25519_field.h"

#include "../proof.h"

typedef _BitInt(640) integer;
#define P (((integer)1 << 255) - 19)

enum { TIGHT = 1, LOOSE = 3 };
static int64_t largest(int kind, int i) { return ((int64_t)kind << limb_width(i)) + (1 << 12) - 1; }

static void any_element(element *f, int kind) {
  for (int i = 0; i < LIMBS; i++) f->limbs[i] = (limb)any(0, largest(kind, i));
}

static integer value(const element *f) {
  integer sum = 0;
  for (int i = 0; i < LIMBS; i++) sum += (integer)f->limbs[i] << limb_start(i);
  return sum;
}

static void check(const element *h, int kind, integer expected) {
  for (int i = 0; i < LIMBS; i++) prove(h->limbs[i] <= (uint64_t)largest(kind, i));
  prove((value(h) - expected) % P == 0);
}

void prove_add(void) {
  element f, g, h;
  any_element(&f, TIGHT), any_element(&g, TIGHT);
  field_add(&h, &f, &g);
  check(&h, LOOSE, value(&f) + value(&g));
}

void prove_subtract(void) {
  element f, g, h;
  any_element(&f, TIGHT), any_element(&g, TIGHT);
  field_subtract(&h, &f, &g);
  check(&h, LOOSE, value(&f) - value(&g));
}

void prove_multiply(void) {
  element f, g, h;
  any_element(&f, LOOSE), any_element(&g, LOOSE);
  field_multiply(&h, &f, &g);
  check(&h, TIGHT, value(&f) * value(&g));
}

void prove_square(void) {
  element f, h;
  any_element(&f, LOOSE);
  field_square(&h, &f);
  check(&h, TIGHT, value(&f) * value(&f));
}

void prove_scale(void) {
  element f, h;
  const uint32_t factor = (uint32_t)any(0, (1 << 17) - 1);
  any_element(&f, LOOSE);
  field_scale(&h, &f, factor);
  check(&h, TIGHT, value(&f) * factor);
}

static integer value_of_words(const uint64_t *words) {
  integer sum = 0;
  for (int i = 0; i < 4; i++) sum += (integer)words[i] << 64 * i;
  return sum;
}

void prove_load(void) {
  uint64_t words[4];
  element h;
  for (int i = 0; i < 4; i++) words[i] = any_bits(64);
  field_load(&h, words);
  for (int i = 0; i < LIMBS; i++) prove(h.limbs[i] <= (uint64_t)largest(TIGHT, i));
  words[3] &= INT64_MAX;
  prove(value(&h) == value_of_words(words));
}
