/* SHA-256 in four lanes, for cores without instructions for it, such as those of the Raspberry Pi 3 and 4. */
#include "hashes.h"

#if PQ_HAVE_NEON
#include <arm_neon.h>

#define SHA2_BITS 32
#define SHA2_VECTORS
typedef uint32x4_t word;

PQ_INLINE word swap_bytes(word x) { return (word)vrev32q_u8((uint8x16_t)x); }

PQ_INLINE void zip(word *a, word *b) {
  const word low = vzip1q_u32(*a, *b);
  *b = vzip2q_u32(*a, *b);
  *a = low;
}

#include "hash/sha2_lanes.h"

const sha2_kernel pq_neon_x4 = {.lanes = LANES, .compress = compress};
const chain_kernel pq_neon_chains_x4 = {.lanes = LANES, .advance = advance};
#endif
