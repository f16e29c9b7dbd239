/* SHA-512 in plain C. */
#include <stdint.h>

#define SHA2_BITS 64
typedef uint64_t word;
#include "sha2_lanes.h"

const sha2_kernel pq_sha512_x1 = {.lanes = LANES, .compress = compress};
