/* The two curve_kernels of X25519 (RFC 7748), over whichever field was included first. Every sum or difference is of
 * two tight elements, and goes straight into a product. */
#ifndef PQ_X25519_CURVE_H
#define PQ_X25519_CURVE_H

#include "x25519_fractions.h"

enum { A24 = 121666 }; /* (A + 2) / 4 */
enum { COMB_ENTRIES = 1 << (COMB_TEETH - 1), COMB_ENTRY_WORDS = 12 };

/* Extended coordinates on the Edwards curve: t = xy / z. */
typedef struct {
  element x, y, z, t;
} edwards_point;

typedef struct {
  element a, b, c, d, e, f, g, h, u;
  fraction next;
  edwards_point sum;
  uint64_t words[COMB_ENTRY_WORDS];
  uint8_t scalar[X25519_BYTES], big_endian[X25519_BYTES], signs[SIGN_BYTES];
} scratch;

static const element ZERO = {{0}};

static PQ_NOINLINE void square(element *h, const element *f) { field_square(h, f); }

static void load_point(element *u, const uint8_t *point) {
  uint64_t words[4];
  memcpy(words, point, sizeof words);
  field_load(u, words);
}

/* The Montgomery ladder of RFC 7748, section 5, over the low `bits` of s->scalar. Adding the two points does not depend
 * on their order, so choosing which to double takes the place of swapping them. */
static PQ_NOINLINE void ladder(scratch *s, fraction *r, const uint8_t *point, int bits) {
  load_point(&s->u, point);
  *r = (fraction){ONE, ZERO};
  s->next = (fraction){s->u, ONE};
  uint32_t previous = 0;
  for (int i = bits - 1; i >= 0; i--) {
    const uint32_t bit = bit_at(s->scalar, i);
    const uint64_t swap = mask_of(bit ^ previous);
    previous = bit;
    field_add(&s->c, &s->next.x, &s->next.z);
    field_subtract(&s->d, &s->next.x, &s->next.z);
    field_add(&s->a, &r->x, &r->z);
    field_subtract(&s->b, &r->x, &r->z);
    field_multiply(&s->e, &s->d, &s->a);
    field_multiply(&s->f, &s->c, &s->b);
    field_select(&s->a, &s->c, swap);
    field_select(&s->b, &s->d, swap);
    field_square(&s->a, &s->a);
    field_subtract(&s->d, &s->e, &s->f);
    field_add(&s->c, &s->e, &s->f);
    field_square(&s->b, &s->b);
    field_square(&s->d, &s->d);
    field_subtract(&s->g, &s->a, &s->b);
    field_square(&s->next.x, &s->c);
    field_scale(&s->h, &s->g, A24);
    field_add(&s->h, &s->h, &s->b);
    field_multiply(&s->next.z, &s->d, &s->u);
    field_multiply(&r->z, &s->g, &s->h);
    field_multiply(&r->x, &s->a, &s->b);
  }
  /* The scalar is even, so r is the result. */
}

/* The last step of both Edwards formulas (Hisil, Wong, Carter and Dawson, "Twisted Edwards curves revisited"). */
static void complete_sum(scratch *s) {
  product(&s->sum.x, &s->e, &s->f);
  product(&s->sum.y, &s->g, &s->h);
  product(&s->sum.z, &s->f, &s->g);
  product(&s->sum.t, &s->e, &s->h);
}

static void double_sum(scratch *s) {
  square(&s->a, &s->sum.x);
  square(&s->b, &s->sum.y);
  square(&s->c, &s->sum.z);
  product(&s->e, &s->sum.x, &s->sum.y);
  field_add(&s->e, &s->e, &s->e);
  field_add(&s->h, &s->b, &s->a);
  field_subtract(&s->g, &s->b, &s->a);
  field_scale(&s->g, &s->g, 1);
  field_scale(&s->c, &s->c, 2);
  field_subtract(&s->f, &s->c, &s->g);
  complete_sum(s);
}

/* The opposite of a point has its first two parts swapped, and its third negated. */
static void add_entry(scratch *s, const uint64_t *comb, signed_index entry) {
  const uint64_t negate = entry.negate;
  look_up(s->words, comb, sizeof s->words, COMB_ENTRIES, entry.index);
  field_load(&s->a, s->words);
  field_load(&s->b, s->words + 4);
  field_load(&s->c, s->words + 8);
  field_load(&s->d, s->words);
  field_select(&s->a, &s->b, negate);
  field_select(&s->b, &s->d, negate);
  field_subtract(&s->d, &ZERO, &s->c);
  field_select(&s->c, &s->d, negate);

  field_add(&s->e, &s->sum.y, &s->sum.x);
  field_subtract(&s->f, &s->sum.y, &s->sum.x);
  product(&s->a, &s->a, &s->e);
  product(&s->b, &s->b, &s->f);
  product(&s->c, &s->c, &s->sum.t);
  field_subtract(&s->e, &s->a, &s->b);
  field_add(&s->h, &s->a, &s->b);
  field_subtract(&s->f, &s->sum.z, &s->c);
  field_add(&s->g, &s->sum.z, &s->c);
  complete_sum(s);
}

static PQ_NOINLINE void multiply_base(scratch *s, fraction *r) {
  comb_signs(s->signs, s->big_endian, s->scalar);
  s->sum = (edwards_point){ZERO, ONE, ONE, ZERO};
  for (int shift = COMB_SPACING - 1; shift >= 0; shift--) {
    for (int comb = 0; comb < COMBS; comb++) {
      add_entry(s, pq_x25519_combs + (size_t)comb * COMB_ENTRIES * COMB_ENTRY_WORDS, comb_entry(s->signs, comb, shift));
    }
    if (shift > 0) double_sum(s);
  }
  field_add(&r->x, &s->sum.z, &s->sum.y);
  field_subtract(&r->z, &s->sum.z, &s->sum.y);
}

/* Refuses the points for which X25519 gives all zeros. That does not depend on the scalar: a clamped one is 8 times a
 * number below the large prime order of the curve and of its twist. */
static bool accepts(const uint8_t *point) {
  scratch s;
  fraction eightfold;
  s.scalar[0] = 8;
  ladder(&s, &eightfold, point, 4);
  field_store(s.words, &eightfold.z);
  return (s.words[0] | s.words[1] | s.words[2] | s.words[3]) != 0;
}

static void multiply(pq_workspace *workspace, const curve_job *jobs, size_t count) {
  scratch *s = pq_secret_memory(workspace, sizeof *s);
  fraction *results = pq_secret_memory(workspace, count * sizeof *results);
  for (size_t n = 0; n < count; n++) {
    clamp(s->scalar, jobs[n].scalar);
    if (jobs[n].point == NULL) {
      multiply_base(s, &results[n]);
    } else {
      ladder(s, &results[n], jobs[n].point, 255);
    }
  }
  divide(workspace, jobs, results, count);
}

#endif
