/* Chains over SHAKE256, written once for any width. The lanes are interleaved once for a whole chain.
 *
 * The includer first defines the type `word`, a vector of uint64_t. It gets `advance_by`, which with a `first_words`
 * is the `advance` that backends/hashes.h specifies. */
#ifndef PQ_SHAKE_CHAINS_H
#define PQ_SHAKE_CHAINS_H

#include "backends/asm.h"
#include "sponge.h"

enum { LANES = sizeof(word) / 8, ADDRESS_WORDS = sizeof(slh_address) / 8 };

/* The first four words of Keccak-f[1600] of a state that is zero beyond the rate, and is left as it is. */
typedef PQ_ASM_ABI void first_words(word *out, const word *state);

PQ_INLINE uint64_t word_at(const void *bytes, size_t i) {
  uint64_t x;
  memcpy(&x, (const uint8_t *)bytes + 8 * i, sizeof x);
  return x;
}

/* The state is PK.seed, the chain up to the end of its value, and padding. */
PQ_INLINE void advance_by(first_words *permute, slh_chain *chains, const slh_seed *seed, size_t n, size_t steps) {
  const size_t words = n / 8, end = ADDRESS_WORDS + words;
  word state[KECCAK_WORDS], out[SLH_MAX_N / 8], *const chain = state + words;
  PQ_UNROLL
  for (size_t i = 0; i < KECCAK_WORDS; i++) state[i] = (word){0} + (i < SLH_MAX_N / 8 ? word_at(seed->bytes, i) : 0);
  for (size_t i = 0; i < end; i++) {
    word x = {0};
    PQ_UNROLL
    for (size_t lane = 0; lane < LANES; lane++) x[lane] = word_at(&chains[lane], i);
    chain[i] = x;
  }
  chain[end] += (uint8_t)SHAKE256;
  state[SHAKE256_RATE / 8 - 1] += (uint64_t)0x80 << 56;
  for (; steps > 0; steps--) {
    permute(out, state);
    chain[ADDRESS_WORDS - 1] += (uint64_t)1 << 56;
    PQ_UNROLL
    for (size_t i = 0; i < SLH_MAX_N / 8; i++) {
      if (i < words) chain[ADDRESS_WORDS + i] = out[i];
    }
  }
  for (size_t i = ADDRESS_WORDS - 1; i < end; i++) {
    PQ_UNROLL
    for (size_t lane = 0; lane < LANES; lane++) {
      const uint64_t x = chain[i][lane];
      memcpy((uint8_t *)&chains[lane] + 8 * i, &x, sizeof x);
    }
  }
}

#endif
