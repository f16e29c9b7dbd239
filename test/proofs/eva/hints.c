/* ML-DSA's hints and challenge, which verification reads from a signature, for each parameter set. */
#include "eva.h"

#include "schemes/mldsa.c"
#include "schemes/mldsa_hint.c"

void prove_hint_decoder(void) {
  for (size_t row = 0; row < COUNT(SETS); row++) {
    const parameters *p = &SETS[row];
    pq_hints_well_formed_vartime(any_bytes(p->omega + p->k), p->k, p->omega);
  }
}

void prove_use_hint(void) {
  for (size_t row = 0; row < COUNT(SETS); row++) {
    const parameters *p = &SETS[row];
    mldsa_high high;
    mldsa_poly low;
    FILL(high, MLDSA_HIGH(p->rounding->gamma2));
    FILL(low, MLDSA_LOW(p->rounding->gamma2));
    pq_use_hint_vartime(&high, &low, any_bytes(p->omega), any(0, p->omega), p->rounding);
    PROVE_EACH(high, MLDSA_HIGH(p->rounding->gamma2));
  }
}

void prove_sample_in_ball(void) {
  for (size_t row = 0; row < COUNT(SETS); row++) {
    const parameters *p = &SETS[row];
    challenge job = {.tau = p->tau, .unit = any(1, 1 << MLDSA_D)};
    scramble(&job.signs, sizeof job.signs);
    check_sampler(sample_in_ball_vartime, &job);
    PROVE_BELOW(job.c, MLDSA_Q);
  }
}
