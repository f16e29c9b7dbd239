/* SHA-256 in plain C. */
#include <stdint.h>

#define SHA2_BITS 32
typedef uint32_t word;
#include "sha2_lanes.h"

const sha2_kernel pq_sha256_x1 = {.lanes = LANES, .compress = compress};
const chain_kernel pq_sha256_chains_x1 = {.lanes = LANES, .advance = advance};
