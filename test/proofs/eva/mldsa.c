/* Each portable ML-DSA kernel, on every input that its contract allows. */
#include "eva.h"

/*@ requires WITHIN(x, MLDSA_REDUCIBLE); assigns \result \from x; ensures WITHIN(\result, MLDSA_MONTGOMERY(x)); */
static inline int32_t montgomery_reduce(int64_t x);

/*@ requires WITHIN(t, MLDSA_BELOW_Q) && WITHIN(s, MLDSA_SHORT) && zero == 0;
    assigns \result \from t, s;
    ensures WITHIN(\result, MLDSA_REDUCED); */
static inline int32_t reduced_sum(int32_t t, int32_t s, int32_t zero);

/*@ requires WITHIN(*r, MLDSA_REDUCED);
    assigns \result, *r \from *r;
    ensures WITHIN(\result, MLDSA_T1) && WITHIN(*r, MLDSA_T0); */
static inline int32_t power2round_one(int32_t *r);

/*@ requires WITHIN(*r, MLDSA_BELOW_Q) && zero == 0;
    requires gamma2 == pq_rounding_88.gamma2 && multiplier == pq_rounding_88.multiplier ||
             gamma2 == pq_rounding_32.gamma2 && multiplier == pq_rounding_32.multiplier;
    assigns \result, *r \from *r;
    ensures WITHIN(\result, MLDSA_HIGH(gamma2)) && WITHIN(*r, MLDSA_LOW(gamma2)); */
static inline int32_t decompose_one(int32_t *r, int32_t gamma2, int32_t multiplier, int32_t zero);

#include "backends/constants.c"
#include "backends/portable/mldsa.c"
#include "core/declassify.c"
#include "schemes/mldsa.c"

static const mldsa_rounding *const ROUNDINGS[] = {&pq_rounding_88, &pq_rounding_32};

void prove_ntt(void) {
  mldsa_poly in;
  mldsa_ntt out = {0};
  FILL_BELOW(in, Q);
  ntt(&out, &in);
  PROVE_BELOW(out, MLDSA_NTT_BOUND);
}

void prove_inverse_ntt(void) {
  mldsa_ntt in;
  mldsa_poly out = {0};
  FILL_BELOW(in, Q);
  inverse_ntt(&out, &in);
  PROVE_BELOW(out, Q);
}

/* The bound on the output needs the one on the sum, which no range can express. Z3 proves that step. */
void prove_dot(void) {
  mldsa_ntt transformed;
  FILL_BELOW(transformed, MLDSA_NTT_BOUND);
  for (size_t count = 1; count <= MLDSA_MAX_PRODUCTS; count++) {
    mldsa_ntt *a = exactly(count * sizeof *a), out = {0};
    for (size_t n = 0; n < count; n++) a[n] = transformed;
    dot(&out, a, a, count);
  }
}

void prove_sample_uniform(void) {
  mldsa_ntt out = {0};
  FILL(out, 0, Q - 1);
  check_sampler(sample_uniform_vartime, &out);
  PROVE_EACH(out, 0, Q - 1);
}

void prove_sample_eta(void) {
  mldsa_poly out = {0};
  check_sampler(sample_eta2, &out);
  check_sampler(sample_eta4, &out);
}

void prove_pack(void) {
  for (size_t form = 0; form < MLDSA_FORM_COUNT; form++) {
    const unsigned bits = MLDSA_FORMS[form].bits;
    const int32_t top = MLDSA_FORMS[form].top;
    uint8_t *bytes = exactly(32 * bits);
    mldsa_poly in;
    FILL(in, top + 1 - (1 << bits), top);
    pack(bytes, &in, bits, top);
  }
}

void prove_unpack(void) {
  for (size_t form = 0; form < MLDSA_FORM_COUNT; form++) {
    const unsigned bits = MLDSA_FORMS[form].bits;
    const int32_t top = MLDSA_FORMS[form].top;
    mldsa_poly out = {0};
    unpack(&out, any_bytes(32 * bits), bits, top);
    PROVE_EACH(out, top + 1 - (1 << bits), top);
  }
}

void prove_pack_high(void) {
  for (size_t r = 0; r < COUNT(ROUNDINGS); r++) {
    const unsigned bits = ROUNDINGS[r]->bits;
    uint8_t *bytes = exactly(32 * bits);
    mldsa_high in;
    FILL(in, 0, (1 << bits) - 1);
    pack_high(bytes, &in, bits);
  }
}

void prove_exceeds(void) {
  mldsa_poly in;
  FILL_BELOW(in, Q);
  exceeds(&in, any(1, Q - 1));
}

void prove_power2round(void) {
  mldsa_poly minus_t1 = {0}, t, s;
  FILL_BELOW(t, Q);
  FILL(s, MLDSA_SHORT);
  power2round(&minus_t1, &t, &s);
  PROVE_EACH(minus_t1, 1 - (1 << 10), 0);
  PROVE_EACH(t, MLDSA_T0);
}

void prove_decompose(void) {
  for (size_t r = 0; r < COUNT(ROUNDINGS); r++) {
    mldsa_high high = {0};
    mldsa_poly w;
    FILL_BELOW(w, Q);
    decompose(&high, &w, ROUNDINGS[r]);
    PROVE_EACH(high, 0, ROUNDINGS[r]->steps - 1);
    PROVE_BELOW(w, ROUNDINGS[r]->gamma2 + 1);
  }
}

/* The result must be fit for ntt. */
void prove_pair(void) {
  mldsa_poly out = {0}, s;
  FILL(s, MLDSA_SHORT);
  pair(&out, &s, &s, any(-1, 1));
  PROVE_BELOW(out, Q);
}

void prove_add_half(void) {
  mldsa_poly r, both;
  FILL(r, -MLDSA_MAX_RESPONSE, MLDSA_MAX_RESPONSE);
  FILL_BELOW(both, Q);
  for (unsigned half = 0; half < 2; half++) {
    mldsa_poly sum = r;
    add_half(&sum, &both, half, any(1, MLDSA_MAX_RESPONSE));
  }
}

void prove_make_hint(void) {
  for (size_t r = 0; r < COUNT(ROUNDINGS); r++) {
    mldsa_poly low, ct0;
    mldsa_high high = {0};
    uint8_t hint[PQ_N / 8];
    FILL_BELOW(low, ROUNDINGS[r]->gamma2 + 1);
    FILL_BELOW(ct0, Q);
    FILL(high, 0, UINT8_MAX);
    make_hint(hint, &low, &ct0, &high, ROUNDINGS[r]->gamma2);
  }
}
