/* The portable ML-KEM kernels' arithmetic on one coefficient, against the formulas of FIPS 203. */
#include "backends/portable/mlkem.c"

#include "../lemmas.h"
#include "../proof.h"

static int16_t any_coefficient(void) { return (int16_t)any(INT16_MIN, INT16_MAX); }

void prove_montgomery_reduce(void) {
  const int32_t x = (int32_t)any(MLKEM_REDUCIBLE);
  const int64_t r = montgomery_reduce(x);
  prove((r * 65536 - x) % Q == 0);
  prove(WITHIN(r, MLKEM_MONTGOMERY(x)));
}

void prove_multiply(void) {
  const int16_t a = any_coefficient(), b = any_coefficient();
  const int64_t r = multiply(a, b);
  prove((r * 65536 - (int64_t)a * b) % Q == 0);
  prove(WITHIN(r, MLKEM_MONTGOMERY(a * b)));
}

void prove_barrett_reduce(void) {
  const int16_t x = any_coefficient(), r = barrett_reduce(x);
  prove((r - x) % Q == 0);
  prove(WITHIN(r, MLKEM_CENTRED));
}

void prove_canonical(void) {
  const int16_t x = any_coefficient();
  const int32_t r = canonical(x, 0);
  prove(WITHIN(r, 0, Q - 1) & ((r - x) % Q == 0));
}

/* Equations 4.7 and 4.8, where to round a / b is to take the floor of (2a + b) / 2b. */
void prove_compress(void) {
  for (size_t w = 0; w < MLKEM_WIDTH_COUNT; w++) {
    const int32_t x = (int32_t)any(0, Q - 1), scale = 1 << MLKEM_WIDTHS[w];
    prove(compress_one((uint16_t)x, MLKEM_WIDTHS[w], 0) == (2 * scale * x + Q) / (2 * Q) % scale);
  }
}

void prove_decompress(void) {
  for (size_t w = 0; w < MLKEM_WIDTH_COUNT; w++) {
    const int32_t scale = 1 << MLKEM_WIDTHS[w], y = (int32_t)any(0, scale - 1);
    prove(decompress_one((int16_t)y, MLKEM_WIDTHS[w]) == (2 * Q * y + scale) / (2 * scale));
  }
}

/* A candidate is counted exactly when it is below q, and is then the coefficient. */
void prove_offer(void) {
  int16_t c;
  const uint32_t candidate = (uint32_t)any(0, 4095);
  prove(offer(&c, 0, candidate) == (candidate < Q));
  prove(c == (int32_t)candidate);
}

/* Their contract relates the two inputs, which no range can express. */
void prove_add_and_subtract(void) {
  const int32_t limit = (int32_t)any(0, INT16_MAX), x = any_coefficient(), y = any_coefficient();
  assume(WITHIN(x, -limit, limit) & WITHIN(y, limit - INT16_MAX, INT16_MAX - limit));
  mlkem_poly sum, difference, a;
  for (size_t i = 0; i < PQ_N; i++) sum.c[i] = difference.c[i] = (int16_t)x, a.c[i] = (int16_t)y;
  add(&sum, &a);
  subtract(&difference, &a);
  for (size_t i = 0; i < PQ_N; i++) prove((sum.c[i] == x + y) & (difference.c[i] == x - y));
}
