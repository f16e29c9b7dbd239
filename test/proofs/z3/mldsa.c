/* The portable ML-DSA kernels' arithmetic on one coefficient, and signing's shortcuts, against FIPS 204. */
#include "backends/portable/mldsa.c"

#include "../lemmas.h"
#include "../proof.h"
#include "schemes/mldsa.c"
#include "schemes/mldsa_hint.c"

/* ---- The standard */

static int32_t mod_q(int32_t x) { return (int32_t)((uint32_t)(x + 2 * Q) % Q); }

/* x mod+- alpha, for x >= 0 and an even alpha. */
static int32_t centred(int32_t x, int32_t alpha) { return (x + alpha / 2 - 1) % alpha - (alpha / 2 - 1); }

typedef struct {
  int32_t high, low;
} parts;

/* Algorithm 36. */
static void standard_decompose(parts *out, int32_t r, int32_t gamma2) {
  const int32_t r0 = centred(mod_q(r), 2 * gamma2), wraps = mod_q(r) - r0 == Q - 1;
  out->high = (mod_q(r) - r0 - wraps * (Q - 1)) / (2 * gamma2);
  out->low = r0 - wraps;
}

/* ---- Inputs */

static const parameters *each_set(void) { return &SETS[each(sizeof SETS / sizeof *SETS)]; }
static const mldsa_rounding *each_rounding(void) { return each(2) ? &pq_rounding_88 : &pq_rounding_32; }

/* As `any`. Z3 is far quicker where a quotient has only a few values. */
static int32_t any_in_slices(int32_t low, int32_t high, int32_t width) {
  const int64_t start = low + each((high - low) / width + 1) * width;
  return (int32_t)any(start, start + width <= high ? start + width - 1 : high);
}

/* Either of the representatives of x from -q + 1 to q - 1. */
static int32_t disguised(int32_t x) {
  const int32_t other = (int32_t)ANY_BELOW(Q);
  assume((other == x) | (other == x + Q) | (other == x - Q));
  return other;
}

static const mldsa_poly *filled(mldsa_poly *p, int32_t x) {
  for (size_t i = 0; i < PQ_N; i++) p->c[i] = x;
  return p;
}

/* ---- Reductions, and products that stand for divisions */

void prove_montgomery_reduce(void) {
  const int64_t x = any(MLDSA_REDUCIBLE);
  const int64_t r = montgomery_reduce(x);
  prove((r * (1LL << 32) - x) % Q == 0);
  prove(WITHIN(r, MLDSA_MONTGOMERY(x)));
}

/* The last step of dot. */
void prove_reduced_products(void) {
  const int32_t r = montgomery_reduce(ANY_BELOW(MLDSA_SUM_BOUND));
  prove(BELOW(r, Q));
}

/* Algorithm 15. */
void prove_short_value(void) {
  const uint8_t b = (uint8_t)any(0, 15);
  prove((is_accepted(b, 2) == (b < 15)) & (is_accepted(b, 4) == (b < 9)));
  prove((short_value(b, 2) == 2 - b % 5) & (short_value(b, 4) == 4 - b));
}

void prove_outside(void) {
  const int32_t x = (int32_t)ANY_BELOW(Q), bound = (int32_t)any(1, Q - 1);
  prove((outside(x, bound) >= 0) == BELOW(x, bound));
}

void prove_reduced_sum(void) {
  const int32_t t = (int32_t)any(MLDSA_BELOW_Q), s = (int32_t)any(MLDSA_SHORT);
  const int32_t r = reduced_sum(t, s, 0);
  prove(r == mod_q(t + s));
  prove(WITHIN(r, MLDSA_REDUCED));
}

/* Algorithm 35. */
void prove_power2round(void) {
  const int32_t r = (int32_t)any(MLDSA_REDUCED);
  int32_t r0 = r;
  const int32_t r1 = power2round_one(&r0);
  prove((r0 == centred(r, 1 << MLDSA_D)) & (r1 * (1 << MLDSA_D) + r0 == r));
  prove(WITHIN(r1, MLDSA_T1) & WITHIN(r0, MLDSA_T0));
}

void prove_decompose(void) {
  const mldsa_rounding *rounding = each_rounding();
  const int32_t r = any_in_slices(MLDSA_BELOW_Q, 2 * rounding->gamma2);
  int32_t r0 = r;
  const int32_t r1 = decompose_one(&r0, rounding->gamma2, rounding->multiplier, 0);
  parts expected;
  standard_decompose(&expected, r, rounding->gamma2);
  prove((r1 == expected.high) & (r0 == expected.low));
  prove(WITHIN(r1, MLDSA_HIGH(rounding->gamma2)) & WITHIN(r0, MLDSA_LOW(rounding->gamma2)));
}

/* ---- Signing. These run whole kernels, with the same unknown in every coefficient. */

/* The product with c is linear, so c (s + 512 s') = c s + 512 c s'. Each is at most tau eta, and comes apart again. */
void prove_pairs(void) {
  for (const parameters *p = SETS; p < SETS + sizeof SETS / sizeof *SETS; p++)
    prove((p->eta <= MLDSA_MAX_SHORT) & (p->tau * p->eta <= MLDSA_MAX_HALF));
  mldsa_poly first, second, both, r;
  for (int32_t sign = -1; sign <= 1; sign += 2) {
    const int32_t s = (int32_t)any(MLDSA_SHORT), other = (int32_t)any(MLDSA_SHORT);
    pair(&both, filled(&first, s), filled(&second, other), sign);
    prove(both.c[0] == sign * (s + 512 * other));
  }
  const int32_t halves[2] = {(int32_t)ANY_BELOW(MLDSA_MAX_HALF + 1), (int32_t)ANY_BELOW(MLDSA_MAX_HALF + 1)};
  const int32_t y = (int32_t)ANY_BELOW(MLDSA_MAX_RESPONSE + 1), bound = (int32_t)any(1, MLDSA_MAX_RESPONSE);
  filled(&both, disguised(halves[0] + 512 * halves[1]));
  for (unsigned half = 0; half < 2; half++) {
    filled(&r, y);
    const bool exceeded = add_half(&r, &both, half, bound);
    prove((r.c[0] == y + halves[half]) & (exceeded != BELOW(y + halves[half], bound)));
  }
}

/* Signing tests w0 - c s2 in place of LowBits(w - c s2). One passes exactly when the other does. They are then equal,
 * and HighBits(w - c s2) is w1. */
void prove_r0_first(void) {
  const parameters *p = each_set();
  const int32_t beta = p->tau * p->eta, gamma2 = p->rounding->gamma2;
  const int32_t w = any_in_slices(MLDSA_REDUCED, 2 * gamma2), cs2 = (int32_t)ANY_BELOW(beta + 1);
  parts before, r;
  standard_decompose(&before, w, gamma2);
  const int32_t w1 = before.high, w0 = before.low;
  standard_decompose(&r, w - cs2, gamma2);
  const bool passes = outside(w0 - cs2, gamma2 - beta) >= 0;
  prove(passes == BELOW(r.low, gamma2 - beta));
  prove(!passes | ((r.low == w0 - cs2) & (r.high == w1)));
}

/* Algorithm 39 on -c t0 and w - c s2 + c t0, from only w1 and the r0 that has passed. */
void prove_make_hint(void) {
  const parameters *p = each_set();
  const int32_t beta = p->tau * p->eta, gamma2 = p->rounding->gamma2;
  prove(p->tau * T0_TOP < MLDSA_CT0_BOUND);
  const int32_t w1 = (int32_t)any(0, p->rounding->steps - 1), r0 = (int32_t)ANY_BELOW(gamma2 - beta);
  const int32_t ct0 = (int32_t)ANY_BELOW(MLDSA_CT0_BOUND);
  mldsa_poly low, product;
  mldsa_high high;
  uint8_t hint[PQ_N / 8];
  memset(&high, w1, sizeof high);
  const bool exceeded = make_hint(hint, filled(&low, r0), filled(&product, disguised(ct0)), &high, gamma2);
  parts moved;
  standard_decompose(&moved, w1 * 2 * gamma2 + r0 + ct0, gamma2);
  prove(exceeded != BELOW(ct0, gamma2));
  prove(exceeded | (hint[0] == 0xff * (moved.high != w1)));
}

/* Algorithm 40, where the hint is 1. */
void prove_use_hint(void) {
  const mldsa_rounding *rounding = each_rounding();
  const int32_t steps = (Q - 1) / (2 * rounding->gamma2), r1 = (int32_t)any(0, steps - 1);
  const uint8_t index = 0;
  mldsa_high high;
  mldsa_poly low;
  high.c[0] = (uint8_t)r1;
  low.c[0] = (int32_t)ANY_BELOW(rounding->gamma2 + 1);
  pq_use_hint_vartime(&high, &low, &index, 1, rounding);
  prove(high.c[0] == (r1 + steps + (low.c[0] > 0) - (low.c[0] <= 0)) % steps);
}
