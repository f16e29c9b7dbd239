/* ML-DSA's kernels at the extremes of their contracts: against the portable ones and, where a domain is small, against
 * FIPS 204's own formulas on all of it. */
#include "backends/bounds.h"
#include "backends/portable/kernels.h"
#include "harness.h"

enum { Q = MLDSA_Q };

static const mldsa_kernels *const model = &pq_portable_mldsa;
static const mldsa_rounding *const ROUNDINGS[] = {&pq_rounding_88, &pq_rounding_32};

static int32_t magnitude(int32_t x) { return x < 0 ? -x : x; }

/* The other representative of x within (-q, q), about half of the time. */
static int32_t disguise(int32_t x) { return x == 0 || random_word() >> 31 ? x : x < 0 ? x + Q : x - Q; }

static void fill(int32_t *c, unsigned pattern, int32_t low, int32_t high) {
  for (size_t i = 0; i < PQ_N; i++) c[i] = pattern_value(pattern, i, low, high);
}

static void check_congruent(const int32_t *got, const int32_t *expected, int32_t bound, const char *what) {
  for (size_t i = 0; i < PQ_N; i++) check(((int64_t)got[i] - expected[i]) % Q == 0 && magnitude(got[i]) < bound, what);
}

static void test_transforms(const mldsa_kernels *kernels, unsigned pattern) {
  mldsa_poly *poly = against_guard(0, sizeof *poly, pattern), expected_poly;
  mldsa_ntt *ntt = against_guard(1, sizeof *ntt, pattern), expected_ntt;
  fill(poly->c, pattern, 1 - Q, Q - 1);
  kernels->ntt(ntt, poly);
  model->ntt(&expected_ntt, poly);
  check_congruent(ntt->c, expected_ntt.c, MLDSA_NTT_BOUND, "mldsa: ntt");

  fill(ntt->c, pattern, 1 - Q, Q - 1);
  kernels->inverse_ntt(poly, ntt);
  for (size_t i = 0; i < PQ_N; i++) ntt->c[i] -= ntt->c[i] / (Q / 2) * Q;
  model->inverse_ntt(&expected_poly, ntt);
  check_congruent(poly->c, expected_poly.c, Q, "mldsa: inverse_ntt");
}

static void test_dot(const mldsa_kernels *kernels, unsigned pattern, size_t count) {
  mldsa_ntt *a = against_guard(0, count * sizeof *a, pattern), *b = against_guard(1, count * sizeof *b, pattern);
  mldsa_ntt *out = against_guard(2, sizeof *out, pattern);
  const int64_t share = MLDSA_SUM_BOUND / MLDSA_NTT_BOUND / (int64_t)count;
  const int32_t largest = (int32_t)(share < MLDSA_NTT_BOUND ? share : MLDSA_NTT_BOUND) - 1;
  for (size_t n = 0; n < count; n++) {
    fill(a[n].c, pattern < 18 ? 16 : pattern, -largest, largest);
    fill(b[n].c, pattern, 1 - MLDSA_NTT_BOUND, MLDSA_NTT_BOUND - 1);
  }
  kernels->dot(out, a, b, count);
  for (size_t i = 0; i < PQ_N; i++) {
    int64_t sum = 0;
    for (size_t n = 0; n < count; n++) sum += (int64_t)a[n].c[i] * b[n].c[i];
    check(magnitude(out->c[i]) < Q && (out->c[i] * ((int64_t)1 << 32) - sum) % Q == 0, "mldsa: dot");
  }
}

static void test_packing(const mldsa_kernels *kernels, unsigned pattern) {
  for (size_t form = 0; form < MLDSA_FORM_COUNT; form++) {
    const unsigned bits = MLDSA_FORMS[form].bits;
    const int32_t top = MLDSA_FORMS[form].top;
    uint8_t *bytes = against_guard(0, (size_t)32 * bits, pattern);
    mldsa_poly *in = against_guard(1, sizeof *in, pattern), *out = against_guard(2, sizeof *out, pattern);
    fill(in->c, pattern, top + 1 - (1 << bits), top);
    kernels->pack(bytes, in, bits, top);
    for (size_t i = 0; i < PQ_N; i++) check(field_at(bytes, i, bits) == top - in->c[i], "mldsa: pack");
    kernels->unpack(out, bytes, bits, top);
    check(memcmp(in, out, sizeof *in) == 0, "mldsa: unpack");
  }
  for (unsigned bits = 4; bits <= 6; bits += 2) {
    uint8_t *bytes = against_guard(0, (size_t)32 * bits, pattern);
    mldsa_high *high = against_guard(1, sizeof *high, pattern);
    for (size_t i = 0; i < PQ_N; i++) high->c[i] = (uint8_t)pattern_value(pattern, i, 0, (1 << bits) - 1);
    kernels->pack_high(bytes, high, bits);
    for (size_t i = 0; i < PQ_N; i++) check(field_at(bytes, i, bits) == high->c[i], "mldsa: pack_high");
  }
}

static void test_pair(const mldsa_kernels *kernels, unsigned pattern) {
  mldsa_poly first, second, out;
  fill(first.c, pattern, -MLDSA_MAX_SHORT, MLDSA_MAX_SHORT);
  fill(second.c, PATTERNS - 1 - pattern, -MLDSA_MAX_SHORT, MLDSA_MAX_SHORT);
  for (int32_t sign = -1; sign <= 1; sign += 2) {
    kernels->pair(&out, &first, &second, sign);
    for (size_t i = 0; i < PQ_N; i++) check(out.c[i] == sign * (first.c[i] + 512 * second.c[i]), "mldsa: pair");
  }
}

/* Each norm check, with one coefficient just inside or just outside, at each position and on each side. */
static void test_norms(const mldsa_kernels *kernels, unsigned round) {
  static const int32_t BOUNDS[] = {3, 5, 95232 - 78, (1 << 17) - 78, 261888 - 196, (1 << 19) - 120, Q - 1};
  const size_t at = round / 4;
  const int32_t past = (int32_t)(round & 1), sign = round & 2 ? -1 : 1;
  mldsa_poly r, pair;
  int32_t bound = BOUNDS[at % 7];
  fill(r.c, at % PATTERNS, 1 - bound, bound - 1);
  r.c[at] = sign * (bound - 1 + past);
  check((kernels->exceeds(&r, bound) != 0) == past, "mldsa: exceeds");

  for (unsigned half = 0; half < 2; half++) {
    bound = BOUNDS[2 + at % 4];
    fill(r.c, at % PATTERNS, 256 - bound, bound - 256);
    for (size_t i = 0; i < PQ_N; i++) pair.c[i] = 0;
    pair.c[at] = disguise(sign * (half ? 100 * 512 - 7 : 100 - 7 * 512));
    r.c[at] = sign * (bound - 101 + past);
    check((kernels->add_half(&r, &pair, half, bound) != 0) == past, "mldsa: add_half's bound");
  }

  mldsa_high high = {{0}};
  uint8_t hint[PQ_N / 8];
  const int32_t gamma2 = ROUNDINGS[at & 1]->gamma2;
  for (size_t i = 0; i < PQ_N; i++) r.c[i] = 0, pair.c[i] = disguise(i & 1 ? 1 - gamma2 : gamma2 - 1);
  pair.c[at] = disguise(sign * (gamma2 - 1 + past));
  check((kernels->make_hint(hint, &r, &pair, &high, gamma2) != 0) == past, "mldsa: make_hint's bound");
}

/* Every two halves. */
static void test_add_half(const mldsa_kernels *kernels) {
  for (int32_t round = 0; round < 2 * (2 * MLDSA_MAX_HALF + 1); round++) {
    mldsa_poly before, pair;
    const int32_t second = round / 2 - MLDSA_MAX_HALF, sign = round & 1 ? -1 : 1;
    fill(before.c, (unsigned)round % PATTERNS, -MLDSA_MAX_RESPONSE, MLDSA_MAX_RESPONSE);
    for (int32_t i = 0; i < PQ_N; i++) pair.c[i] = disguise(sign * i + 512 * second);
    mldsa_poly low = before, high = before;
    kernels->add_half(&low, &pair, 0, MLDSA_MAX_RESPONSE);
    kernels->add_half(&high, &pair, 1, MLDSA_MAX_RESPONSE);
    for (int32_t i = 0; i < PQ_N; i++) {
      check(low.c[i] == before.c[i] + sign * i && high.c[i] == before.c[i] + second, "mldsa: add_half");
    }
  }
}

/* Every sum of a low part and ct0, with and without a high part. */
static void test_make_hint(const mldsa_kernels *kernels, const mldsa_rounding *rounding) {
  const int32_t gamma2 = rounding->gamma2, largest = 2 * gamma2 - 1;
  for (int32_t round = 0; round * PQ_N / 2 <= 2 * largest; round++) {
    mldsa_poly low, ct0;
    mldsa_high high;
    int32_t sums[PQ_N];
    uint8_t *hint = against_guard(0, PQ_N / 8, (unsigned)round);
    for (int32_t i = 0; i < PQ_N; i++) {
      const int32_t v = round * PQ_N / 2 + i / 2 - largest;
      sums[i] = v < largest ? v : largest;
      ct0.c[i] = disguise(sums[i] / 2);
      low.c[i] = sums[i] - sums[i] / 2;
      high.c[i] = (uint8_t)(i & 1 ? 1 + (round & 7) : 0);
    }
    kernels->make_hint(hint, &low, &ct0, &high, gamma2);
    for (size_t i = 0; i < PQ_N; i++) {
      const bool moves = magnitude(sums[i]) > gamma2 || (sums[i] == -gamma2 && high.c[i] != 0);
      check((hint[i / 8] >> i % 8 & 1) == moves, "mldsa: make_hint");
    }
  }
}

static void test_power2round(const mldsa_kernels *kernels, const mldsa_poly *r, mldsa_poly *t, const mldsa_poly *s) {
  mldsa_poly minus_t1;
  kernels->power2round(&minus_t1, t, s);
  uint32_t wrong = 0;
  for (size_t i = 0; i < PQ_N; i++) {
    wrong |= (uint32_t)((t->c[i] - minus_t1.c[i] * 8192) ^ r->c[i]) | (uint32_t)(4096 - t->c[i]) >> 13;
  }
  check(wrong == 0, "mldsa: power2round");
}

static void test_decompose(const mldsa_kernels *kernels, const mldsa_poly *r, const mldsa_poly *x,
                           const mldsa_rounding *rounding) {
  const int32_t gamma2 = rounding->gamma2;
  mldsa_poly w = *x;
  mldsa_high high;
  kernels->decompose(&high, &w, rounding);
  uint32_t wrong = 0;
  for (size_t i = 0; i < PQ_N; i++) {
    const int32_t r0 = w.c[i], r1 = high.c[i];
    const bool ordinary = (r1 * 2 * gamma2 + r0 == r->c[i]) & (r0 > -gamma2) & (r0 <= gamma2) & (r1 < rounding->steps);
    const bool wrapped = (r1 == 0) & (r0 == r->c[i] - Q) & (r0 >= -gamma2);
    wrong |= !(ordinary | wrapped);
  }
  check(wrong == 0, "mldsa: decompose");
}

/* Power2Round and Decompose on every value in (-q, q). The ranges of the two parts leave only one right answer. */
static void test_rounding(const mldsa_kernels *kernels) {
  static const mldsa_poly zero;
  mldsa_poly x, r, s;
  for (int32_t start = 1 - Q; start < Q; start += PQ_N) {
    for (int32_t i = 0; i < PQ_N; i++) {
      x.c[i] = start + i < Q ? start + i : 0;
      r.c[i] = x.c[i] < 0 ? x.c[i] + Q : x.c[i];
    }
    test_decompose(kernels, &r, &x, ROUNDINGS[0]);
    test_decompose(kernels, &r, &x, ROUNDINGS[1]);
    test_power2round(kernels, &r, &x, &zero);
  }
  /* Sums that cross -q, 0 and q. */
  for (unsigned round = 0; round < PATTERNS; round++) {
    for (size_t i = 0; i < PQ_N; i++) {
      x.c[i] = disguise(pattern_value(PATTERNS - 1, i, -6, 6));
      s.c[i] = pattern_value(round, i, -MLDSA_MAX_SHORT, MLDSA_MAX_SHORT);
      r.c[i] = (x.c[i] + s.c[i] + 2 * Q) % Q;
    }
    test_power2round(kernels, &r, &x, &s);
  }
}

/* Candidates on both sides of q, with and without the bit that is dropped. */
static void make_borderline_block(uint8_t *block) {
  const uint32_t share = random_word() >> (random_word() >> 29);
  for (size_t i = 0; i < SHAKE128_RATE / 3; i++) {
    if (random_word() < share) put_field(block, i, 24, (Q - (random_word() >> 31)) | (random_word() & 1 << 23));
  }
}

/* A sampler may take a block whole where it sees nothing to reject, so it has to see one candidate in any place. */
static void test_lone_rejection(const mldsa_kernels *kernels) {
  static mldsa_ntt expected, got;
  alignas(64) uint8_t block[8 * KECCAK_WORDS];
  for (size_t filled = PQ_N - 64; filled < PQ_N; filled++) {
    random_bytes(block, sizeof block);
    for (size_t at = 0; at < SHAKE128_RATE / 3; at++) {
      put_field(block, at, 24, Q);
      const size_t count = model->sample_uniform_vartime(&expected, filled, block);
      check(kernels->sample_uniform_vartime(&got, filled, block) == count &&
                memcmp(got.c + filled, expected.c + filled, (count - filled) * sizeof got.c[0]) == 0,
            "mldsa: sample_uniform, with one rejection");
      put_field(block, at, 24, random_word() >> 10);
    }
  }
}

static void make_rejecting_block(uint8_t *block) {
  const uint32_t share = random_word();
  for (size_t i = 0; i < (size_t)2 * SHAKE256_RATE; i++) {
    if (random_word() < share) put_field(block, i, 4, 15);
  }
}

void test_mldsa(const mldsa_kernels *kernels) {
  for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
    test_transforms(kernels, pattern);
    for (size_t count = 1; count <= MLDSA_MAX_PRODUCTS; count++) test_dot(kernels, pattern, count);
    test_packing(kernels, pattern);
    test_pair(kernels, pattern);
  }
  for (unsigned round = 0; round < 4 * PQ_N; round++) test_norms(kernels, round);
  test_add_half(kernels);
  test_make_hint(kernels, ROUNDINGS[0]);
  test_make_hint(kernels, ROUNDINGS[1]);
  test_rounding(kernels);
  compare_samplers(kernels->sample_uniform_vartime, model->sample_uniform_vartime, sizeof(int32_t),
                   make_borderline_block, "mldsa: sample_uniform");
  test_lone_rejection(kernels);
  compare_samplers(kernels->sample_eta2, model->sample_eta2, sizeof(int32_t), make_rejecting_block,
                   "mldsa: sample_eta2");
  compare_samplers(kernels->sample_eta4, model->sample_eta4, sizeof(int32_t), make_rejecting_block,
                   "mldsa: sample_eta4");
}
