/* The field of P-256 or P-384 in plain C: no operation overflows, and each gives the right residue, within the bound
 * that nist_field.h states. */
#ifdef P384
#include "curves/generated/p384.inc"
#else
#include "curves/generated/p256.inc"
#endif
/* The field comes after its prime. */
#include "../proof.h"
#include "curves/nist_field.h"

typedef _BitInt(1024) integer;

static int64_t least(int i) { return i < TOP ? -(1LL << WIDTH) / 4 : -(1LL << TOP_WIDTH) / 2; }
static int64_t greatest(int i) { return i < TOP ? 5 * (1LL << WIDTH) / 4 : 3 * (1LL << TOP_WIDTH) / 2; }

static void any_element(element *f) {
  for (int i = 0; i < LIMBS; i++) f->limbs[i] = (limb)any(least(i), greatest(i));
}

static integer value(const element *f) {
  integer sum = 0;
  for (int i = 0; i < LIMBS; i++) sum += (integer)f->limbs[i] << WIDTH * i;
  return sum;
}

static integer value_of_words(const uint64_t *words) {
  integer sum = 0;
  for (int i = 0; i < WORDS; i++) sum += (integer)words[i] << 64 * i;
  return sum;
}

/* h times 2^exponent is congruent to `expected`. */
static void check(const element *h, int exponent, integer expected) {
  for (int i = 0; i < LIMBS; i++) prove(WITHIN(h->limbs[i], least(i), greatest(i)));
  prove(((value(h) << exponent) - expected) % value_of_words(PRIME) == 0);
}

void prove_add(void) {
  element f, g, h;
  any_element(&f), any_element(&g);
  field_add(&h, &f, &g);
  check(&h, 0, value(&f) + value(&g));
}

void prove_subtract(void) {
  element f, g, h;
  any_element(&f), any_element(&g);
  field_subtract(&h, &f, &g);
  check(&h, 0, value(&f) - value(&g));
}

void prove_halve(void) {
  element f, h;
  any_element(&f);
  assume((f.limbs[0] & 1) == each(2));
  field_halve(&h, &f);
  check(&h, 1, value(&f));
}

void prove_multiply(void) {
  element f, g, h;
  any_element(&f), any_element(&g);
  field_multiply(&h, &f, &g);
  check(&h, LIMBS * WIDTH, value(&f) * value(&g));
}

void prove_square(void) {
  element f, h;
  any_element(&f);
  field_square(&h, &f);
  check(&h, LIMBS * WIDTH, value(&f) * value(&f));
}

void prove_load(void) {
  uint64_t words[WORDS];
  element h;
  for (int i = 0; i < WORDS; i++) words[i] = any_bits(64);
  field_load(&h, words);
  check(&h, 0, value_of_words(words) << SPARE_BITS);
}
