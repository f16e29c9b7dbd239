/* Chains over SHAKE256 in four lanes. */
#include "backends/asm.h"
#include "hash/sponge.h"
#include "hashes.h"
#include "kernels.h"

#if PQ_HAVE_AVX2
typedef uint64_t word __attribute__((vector_size(32)));

/* In keccak4.S. */
PQ_ASM_ABI void pq_avx2_keccak_first_words(word *out, const word *state);
#define first_words pq_avx2_keccak_first_words

PQ_AVX2_BEGIN
#include "hash/shake_chains.h"
PQ_TARGET_END

const chain_kernel pq_avx2_shake_chains = {.lanes = LANES, .advance = advance};
#endif
