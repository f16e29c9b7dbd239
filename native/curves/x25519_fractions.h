/* What comes before and after a multiplication on X25519, over whichever field was included first. */
#ifndef PQ_X25519_FRACTIONS_H
#define PQ_X25519_FRACTIONS_H

#include "curve.h"
#include "inverse.h"
#include "scalar.h"
#include "generated/x25519.inc"

/* The u coordinate x / z. */
typedef struct {
  element x, z;
} fraction;

static const element ONE = {{1}};

/* Only the ladder's products are worth their size inline. */
static PQ_NOINLINE void product(element *h, const element *f, const element *g) { field_multiply(h, f, g); }

/* RFC 7748's decodeScalar25519. */
PQ_INLINE void clamp(uint8_t *clamped, const uint8_t *scalar) {
  memcpy(clamped, scalar, X25519_BYTES);
  clamped[0] &= 0xf8;
  clamped[X25519_BYTES - 1] = (uint8_t)((clamped[X25519_BYTES - 1] & 0x3f) | 0x40);
}

/* The signs that choose the combs' entries. `big_endian` is scratch. */
PQ_INLINE void comb_signs(uint8_t *signs, uint8_t *big_endian, const uint8_t *clamped) {
  for (int i = 0; i < X25519_BYTES; i++) big_endian[i] = clamped[X25519_BYTES - 1 - i];
  pq_scalar_signs(signs, COMBS * COMB_TEETH * COMB_SPACING, big_endian, pq_x25519_order, X25519_BYTES);
}

PQ_INLINE signed_index comb_entry(const uint8_t *signs, int comb, int shift) {
  return signed_index_at(signs, COMB_SPACING * COMB_TEETH * comb + shift, COMB_SPACING, COMB_TEETH);
}

/* Writes each job's result from its fraction, with one inversion. In: loose. */
static void divide(pq_workspace *workspace, const curve_job *jobs, fraction *fractions, size_t count) {
  struct {
    element shared, u;
    uint64_t words[4];
  } *s = pq_secret_memory(workspace, sizeof *s);
  /* Each numerator takes the denominators before its own here, and those after it from the shared inverse. */
  s->shared = ONE;
  for (size_t n = 0; n < count; n++) {
    product(&fractions[n].x, &fractions[n].x, &s->shared);
    product(&s->shared, &s->shared, &fractions[n].z);
  }
  field_store(s->words, &s->shared);
  pq_invert(s->words, PRIME, 4);
  field_load(&s->shared, s->words);
  for (size_t n = count; n-- > 0;) {
    product(&s->u, &fractions[n].x, &s->shared);
    product(&s->shared, &s->shared, &fractions[n].z);
    field_store(s->words, &s->u);
    memcpy(jobs[n].result, s->words, X25519_BYTES);
  }
}

#endif
