/* ML-KEM's kernels at the extremes of their contracts: against the portable ones and, where a domain is small, against
 * FIPS 203's own formulas on all of it. */
#include "backends/bounds.h"
#include "backends/portable/kernels.h"
#include "harness.h"

enum { Q = MLKEM_Q };

static const mlkem_kernels *const model = &pq_portable_mlkem;

static int32_t residue(int32_t x) { return (x % Q + Q) % Q; }

static void fill(int16_t *c, unsigned pattern, int32_t low, int32_t high) {
  for (size_t i = 0; i < PQ_N; i++) c[i] = (int16_t)pattern_value(pattern, i, low, high);
}

static void check_congruent(const int16_t *got, const int16_t *expected, int32_t bound, const char *what) {
  for (size_t i = 0; i < PQ_N; i++) check((got[i] - expected[i]) % Q == 0 && got[i] > -bound && got[i] < bound, what);
}

static void test_transforms(const mlkem_kernels *kernels, unsigned pattern) {
  mlkem_poly *poly = against_guard(0, sizeof *poly, pattern), expected_poly;
  mlkem_ntt *ntt = against_guard(1, sizeof *ntt, pattern), expected_ntt;
  fill(poly->c, pattern, 1 - Q, Q - 1);
  kernels->ntt(ntt, poly);
  model->ntt(&expected_ntt, poly);
  check_congruent(ntt->c, expected_ntt.c, MLKEM_NTT_BOUND, "mlkem: ntt");

  /* Scaling may come first, so the extremes are also tried at values that scale to the largest residues. */
  for (int32_t below = 1; below < Q; below += 97) {
    fill(ntt->c, pattern, below - MLKEM_DOT_BOUND, MLKEM_DOT_BOUND - below);
    kernels->inverse_ntt(poly, ntt);
    for (size_t i = 0; i < PQ_N; i++) ntt->c[i] = (int16_t)(ntt->c[i] % Q);
    model->inverse_ntt(&expected_poly, ntt);
    check_congruent(poly->c, expected_poly.c, MLKEM_INVERSE_BOUND, "mlkem: inverse_ntt");
    if (pattern >= 18) break;
  }
}

static void test_products(const mlkem_kernels *kernels, unsigned pattern, size_t count) {
  static mlkem_factor model_factors[MLKEM_MAX_PRODUCTS];
  mlkem_ntt *a = against_guard(0, count * sizeof *a, pattern), *out = against_guard(1, sizeof *out, pattern);
  mlkem_factor *factors = against_guard(2, count * sizeof *factors, pattern);
  mlkem_ntt b, expected;
  for (size_t n = 0; n < count; n++) {
    fill(a[n].c, pattern < 18 ? 16 : pattern, 0, Q - 1);
    fill(b.c, pattern, 1 - MLKEM_NTT_BOUND, MLKEM_NTT_BOUND - 1);
    kernels->make_factor(&factors[n], &b);
    for (size_t i = 0; i < PQ_N; i++) b.c[i] = (int16_t)(b.c[i] % Q);
    model->make_factor(&model_factors[n], &b);
  }
  kernels->dot(out, a, factors, count);
  model->dot(&expected, a, model_factors, count);
  check_congruent(out->c, expected.c, MLKEM_DOT_BOUND, "mlkem: dot");
}

static void test_sums(const mlkem_kernels *kernels, unsigned pattern) {
  mlkem_ntt t, e, expected;
  fill(t.c, pattern, 1 - MLKEM_DOT_BOUND, MLKEM_DOT_BOUND - 1);
  fill(e.c, pattern, 1 - MLKEM_NTT_BOUND, MLKEM_NTT_BOUND - 1);
  for (size_t i = 0; i < PQ_N; i++) expected.c[i] = (int16_t)residue(t.c[i] * 65536 + e.c[i]);
  kernels->scale_and_add(&t, &e);
  check_congruent(t.c, expected.c, MLKEM_SCALED_BOUND, "mlkem: scale_and_add");

  mlkem_poly r, a;
  fill(r.c, pattern, -16384, 16384);
  fill(a.c, pattern, -16383, 16383);
  mlkem_poly sum = r, difference = r;
  kernels->add(&sum, &a);
  kernels->subtract(&difference, &a);
  for (size_t i = 0; i < PQ_N; i++) {
    check(sum.c[i] == r.c[i] + a.c[i], "mlkem: add");
    check(difference.c[i] == r.c[i] - a.c[i], "mlkem: subtract");
  }
}

static void test_noise(const mlkem_kernels *kernels, unsigned round) {
  mlkem_poly *poly = against_guard(1, sizeof *poly, round);
  for (unsigned eta = 2; eta <= 3; eta++) {
    uint8_t *bytes = against_guard(0, (size_t)64 * eta, round);
    random_bytes(bytes, (size_t)64 * eta);
    kernels->sample_noise(poly, bytes, eta);
    for (size_t i = 0; i < PQ_N; i++) {
      int32_t sum = 0;
      for (size_t j = 0; j < eta; j++)
        sum += field_at(bytes, 2 * i * eta + j, 1) - field_at(bytes, (2 * i + 1) * eta + j, 1);
      check(poly->c[i] == sum, "mlkem: sample_noise");
    }
  }
}

/* Every value of every width, and an unreduced value alone at each position. */
static void test_decoding(const mlkem_kernels *kernels) {
  for (size_t w = 0; w < MLKEM_WIDTH_COUNT; w++) {
    const unsigned bits = MLKEM_WIDTHS[w];
    for (unsigned round = 0; round < 32; round++) {
      uint8_t *bytes = against_guard(0, (size_t)32 * bits, round);
      mlkem_poly *poly = against_guard(1, sizeof *poly, round);
      for (unsigned i = 0; i < PQ_N; i++) put_field(bytes, i, bits, round < 8 ? round * PQ_N + i : random_word());
      kernels->decompress(poly, bytes, bits);
      for (size_t i = 0; i < PQ_N; i++) {
        check(poly->c[i] == (2 * Q * field_at(bytes, i, bits) + (1 << bits)) / (2 << bits), "mlkem: decompress");
      }
    }
  }
  for (unsigned round = 0; round < 2 * PQ_N; round++) {
    uint8_t *bytes = against_guard(0, 384, round / 2);
    mlkem_ntt *ntt = against_guard(1, sizeof *ntt, round);
    for (size_t i = 0; i < PQ_N; i++) put_field(bytes, i, 12, (uint32_t)pattern_value(round % PATTERNS, i, 0, Q - 1));
    if (round & 1) put_field(bytes, round / 2, 12, round & 4 ? Q : Q + random_word() % (4096 - Q));
    check((kernels->decode(ntt, bytes) != 0) == (round & 1), "mlkem: decode's range check");
    for (size_t i = 0; i < PQ_N; i++) check(ntt->c[i] == field_at(bytes, i, 12), "mlkem: decode");
  }
}

/* Every 16-bit value, scattered so that neighbours differ. */
static void test_encoding(const mlkem_kernels *kernels) {
  for (unsigned round = 0; round < 256; round++) {
    mlkem_poly *poly = against_guard(1, sizeof *poly, round);
    mlkem_ntt *ntt = against_guard(2, sizeof *ntt, round);
    for (unsigned i = 0; i < PQ_N; i++) poly->c[i] = ntt->c[i] = (int16_t)((round * PQ_N + i) * 40503);
    uint8_t *bytes = against_guard(0, 384, round);
    kernels->encode(bytes, ntt);
    for (size_t i = 0; i < PQ_N; i++) check(field_at(bytes, i, 12) == residue(ntt->c[i]), "mlkem: encode");
    for (size_t w = 0; w < MLKEM_WIDTH_COUNT; w++) {
      const unsigned bits = MLKEM_WIDTHS[w];
      bytes = against_guard(0, (size_t)32 * bits, round);
      kernels->compress(bytes, poly, bits);
      for (size_t i = 0; i < PQ_N; i++) {
        const int32_t rounded = ((residue(poly->c[i]) << (bits + 1)) + Q) / (2 * Q);
        check(field_at(bytes, i, bits) == (rounded & ((1 << bits) - 1)), "mlkem: compress");
      }
    }
  }
}

/* Candidates on both sides of q. */
static void make_borderline_block(uint8_t *block) {
  const uint32_t share = random_word();
  for (size_t i = 0; i < SHAKE128_RATE * 2 / 3; i++) {
    if (random_word() < share) put_field(block, i, 12, Q - (random_word() >> 31));
  }
}

void test_mlkem(const mlkem_kernels *kernels) {
  for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
    test_transforms(kernels, pattern);
    for (size_t count = 2; count <= MLKEM_MAX_PRODUCTS; count++) test_products(kernels, pattern, count);
    test_sums(kernels, pattern);
    test_noise(kernels, pattern);
  }
  test_decoding(kernels);
  test_encoding(kernels);
  compare_samplers(kernels->sample_uniform_vartime, model->sample_uniform_vartime, sizeof(int16_t),
                   make_borderline_block, "mlkem: sample_uniform");
}
