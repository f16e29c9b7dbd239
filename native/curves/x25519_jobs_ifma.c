/* Deals X25519's jobs to the kernels of x25519_ifma.h. This file is plain C. */
#include "x25519_ifma.h"

#if PQ_HAVE_AVX512
#include "x25519_field.h"
/* The fractions come after their field. */
#include "x25519_fractions.h"

_Static_assert(LIMBS == (int)IFMA_LIMBS, "the limbs are the same in both fields");
_Static_assert(COMB_SPACING == (int)IFMA_LANES, "each lane takes one of the combs' shifts");
_Static_assert(1 << (COMB_TEETH - 1) == IFMA_COMB_ENTRIES, "the kernel reads whole combs");

typedef struct {
  ifma_operands operands;
  ifma_fractions fractions;
  ifma_choices choices[COMBS];
  fraction *waiting[IFMA_LANES]; /* for the ladder in each lane */
  uint8_t scalar[X25519_BYTES], big_endian[X25519_BYTES], signs[SIGN_BYTES];
} scratch;

static void take_lane(fraction *r, const ifma_fractions *fractions, size_t lane) {
  for (int i = 0; i < LIMBS; i++) {
    r->x.limbs[i] = fractions->x[i][lane];
    r->z.limbs[i] = fractions->z[i][lane];
  }
}

static void multiply_base(scratch *s, fraction *r) {
  comb_signs(s->signs, s->big_endian, s->scalar);
  for (int comb = 0; comb < COMBS; comb++) {
    for (int shift = 0; shift < COMB_SPACING; shift++) {
      const signed_index entry = comb_entry(s->signs, comb, shift);
      s->choices[comb].index[shift] = entry.index;
      s->choices[comb].negate[shift] = entry.negate;
    }
  }
  pq_ifma_combs(&s->fractions, pq_x25519_combs, s->choices, COMBS);
  take_lane(r, &s->fractions, 0);
}

/* Four ladders side by side cost about as much as two alone. */
static void run_ladders(scratch *s, size_t count) {
  (count == 1 ? pq_ifma_ladder : pq_ifma_ladders)(&s->fractions, &s->operands);
  for (size_t lane = 0; lane < count; lane++) take_lane(s->waiting[lane], &s->fractions, lane);
}

static void multiply(pq_workspace *workspace, const curve_job *jobs, size_t count) {
  scratch *s = pq_secret_memory(workspace, sizeof *s);
  fraction *results = pq_secret_memory(workspace, count * sizeof *results);
  s->operands = (ifma_operands){0};
  size_t lane = 0;
  for (size_t n = 0; n < count; n++) {
    clamp(s->scalar, jobs[n].scalar);
    if (jobs[n].point == NULL) {
      multiply_base(s, &results[n]);
      continue;
    }
    for (size_t i = 0; i < 4; i++) {
      memcpy(&s->operands.scalar[i][lane], s->scalar + 8 * i, 8);
      memcpy(&s->operands.point[i][lane], jobs[n].point + 8 * i, 8);
    }
    s->waiting[lane] = &results[n];
    lane = (lane + 1) % IFMA_LANES;
    if (lane == 0) run_ladders(s, IFMA_LANES);
  }
  if (lane > 0) run_ladders(s, lane);
  divide(workspace, jobs, results, count);
}

static bool accepts(const uint8_t *point) { return pq_x25519_avx2.accepts(point); }

const curve_kernels pq_x25519_ifma = {.accepts = accepts, .multiply = multiply};
#endif
