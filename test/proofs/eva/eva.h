/* What the proofs by Eva share. Include it before the code under proof. */
#ifndef PQ_EVA_H
#define PQ_EVA_H

#include <stdlib.h>
#include <string.h>

#include "../lemmas.h"
#include "../proof.h"

/* Its assembly is empty. */
/*@ assigns \result \from value; ensures \result == value; */
static inline uint32_t ct_barrier(uint32_t value);

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* A polynomial with every coefficient unknown, in a range that holds 0, and the claim that each is within a range. */
#define FILL(p, ...)          \
  memset(&(p), 0, sizeof(p)); \
  for (size_t i_ = 0; i_ < COUNT((p).c); i_++) (p).c[i_] = any(__VA_ARGS__)
#define FILL_BELOW(p, bound) FILL(p, 1 - (bound), (bound) - 1)
#define PROVE_EACH(p, ...) \
  for (size_t i_ = 0; i_ < COUNT((p).c); i_++) prove(WITHIN((p).c[i_], __VA_ARGS__))
#define PROVE_BELOW(p, bound) PROVE_EACH(p, 1 - (bound), (bound) - 1)

/* Exactly `size` bytes, so that one more is out of bounds. */
#define exactly malloc

static void *scramble(void *bytes, size_t size) {
  Frama_C_make_unknown(bytes, size);
  return bytes;
}

static void *any_bytes(size_t size) { return scramble(exactly(size), size); }

/*@ requires \valid_read((const char *)bytes + (0 .. size - 1)); assigns \nothing; */
void prove_readable(const void *bytes, size_t size);

/* From any level of filling, a sampler stays within its polynomial and its block. */
static void check_sampler(pq_sampler *sampler, void *polynomial) {
  prove(sampler(polynomial, any(0, PQ_N - 1), any_bytes(8 * KECCAK_WORDS)) <= PQ_N);
}

/* Where no execution gets through, every later claim holds in an empty sense. So the end has to be reached. */
void PROOF(void);
void Frama_C_show_each_end(void);

int main(void) {
  PROOF();
  Frama_C_show_each_end();
  return 0;
}

#endif
