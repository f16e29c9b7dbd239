/* Chains over SHAKE256 in four lanes. */
#include "hash/sponge.h"
#include "hashes.h"
#include "kernels.h"

#if PQ_HAVE_AVX2
typedef uint64_t word __attribute__((vector_size(32)));

PQ_AVX2_BEGIN
#include "hash/shake_chains.h"

/* In keccak4.S. */
first_words pq_avx2_keccak_first_words;

static void advance(slh_chain *chains, const slh_seed *seed, size_t n, size_t steps) {
  advance_by(pq_avx2_keccak_first_words, chains, seed, n, steps);
}
PQ_TARGET_END

const chain_kernel pq_avx2_shake_chains = {.lanes = LANES, .advance = advance};
#endif
