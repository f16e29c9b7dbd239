/* Chains over SHAKE256 in eight lanes, with Zen 4's round. */
#include "backends/asm.h"
#include "hash/sponge.h"
#include "hashes.h"
#include "kernels.h"

#if PQ_HAVE_AVX512
typedef uint64_t word __attribute__((vector_size(64)));

/* In keccak.S. */
PQ_ASM_ABI void pq_zen4_keccak_first_words(word *out, const word *state);
#define first_words pq_zen4_keccak_first_words

PQ_TARGET_BEGIN(AVX512_ISA)
#include "hash/shake_chains.h"
PQ_TARGET_END

const chain_kernel pq_zen4_shake_chains = {.lanes = LANES, .advance = advance};
#endif
