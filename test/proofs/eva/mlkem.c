/* Each portable ML-KEM kernel, on every input that its contract allows. */
#include "eva.h"

/*@ requires WITHIN(x, MLKEM_REDUCIBLE); assigns \result \from x; ensures WITHIN(\result, MLKEM_MONTGOMERY(x)); */
static inline int16_t montgomery_reduce(int32_t x);

/*@ assigns \result \from a, b; ensures WITHIN(\result, MLKEM_MONTGOMERY(a * b)); */
static inline int16_t multiply(int16_t a, int16_t b);

/*@ assigns \result \from x; ensures WITHIN(\result, MLKEM_CENTRED); */
static inline int16_t barrett_reduce(int16_t x);

#include "backends/constants.c"
#include "backends/portable/mlkem.c"

void prove_ntt(void) {
  mlkem_poly in;
  mlkem_ntt out = {0};
  FILL_BELOW(in, Q);
  ntt(&out, &in);
  PROVE_BELOW(out, MLKEM_NTT_BOUND);
}

void prove_inverse_ntt(void) {
  mlkem_ntt in;
  mlkem_poly out = {0};
  FILL_BELOW(in, MLKEM_DOT_BOUND);
  inverse_ntt(&out, &in);
  PROVE_BELOW(out, MLKEM_INVERSE_BOUND);
}

/* With make_factor, whose output is private to the two. */
void prove_dot(void) {
  mlkem_ntt entry, transformed;
  mlkem_factor factor = {0};
  FILL(entry, 0, Q - 1);
  FILL_BELOW(transformed, MLKEM_NTT_BOUND);
  make_factor(&factor, &transformed);
  for (size_t count = 2; count <= MLKEM_MAX_PRODUCTS; count++) {
    mlkem_ntt *a = exactly(count * sizeof *a), out = {0};
    mlkem_factor *b = exactly(count * sizeof *b);
    for (size_t n = 0; n < count; n++) a[n] = entry, b[n] = factor;
    dot(&out, a, b, count);
    PROVE_BELOW(out, MLKEM_DOT_BOUND);
  }
}

void prove_scale_and_add(void) {
  mlkem_ntt t, e;
  FILL_BELOW(t, MLKEM_DOT_BOUND);
  FILL_BELOW(e, MLKEM_NTT_BOUND);
  scale_and_add(&t, &e);
  PROVE_BELOW(t, MLKEM_SCALED_BOUND);
}

void prove_sample_uniform(void) {
  mlkem_ntt out = {0};
  check_sampler(sample_uniform_vartime, &out);
}

void prove_sample_noise(void) {
  for (int eta = 2; eta <= 3; eta++) {
    mlkem_poly out = {0};
    sample_noise(&out, any_bytes(64 * eta), eta);
  }
}

void prove_encode(void) {
  mlkem_ntt in;
  uint8_t bytes[32 * 12];
  FILL(in, INT16_MIN, INT16_MAX);
  encode(bytes, &in);
}

void prove_decode(void) {
  mlkem_ntt out = {0};
  decode(&out, any_bytes(32 * 12));
  PROVE_EACH(out, 0, 4095);
}

void prove_compress(void) {
  mlkem_poly in;
  FILL(in, INT16_MIN, INT16_MAX);
  for (size_t w = 0; w < MLKEM_WIDTH_COUNT; w++) {
    uint8_t *bytes = exactly(32 * MLKEM_WIDTHS[w]);
    compress(bytes, &in, MLKEM_WIDTHS[w]);
  }
}

void prove_decompress(void) {
  for (size_t w = 0; w < MLKEM_WIDTH_COUNT; w++) {
    mlkem_poly out = {0};
    decompress(&out, any_bytes(32 * MLKEM_WIDTHS[w]), MLKEM_WIDTHS[w]);
    PROVE_EACH(out, 0, Q - 1);
  }
}
