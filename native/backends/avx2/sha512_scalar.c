/* SHA-512 of one message: the plain C, with BMI2's rotations. */
#include "hashes.h"
#include "kernels.h"

#if PQ_HAVE_AVX2
#define SHA2_BITS 64
typedef uint64_t word;

PQ_AVX2_BEGIN
#include "hash/sha2_lanes.h"
PQ_TARGET_END

const sha2_kernel pq_avx2_sha512_x1 = {.lanes = LANES, .compress = compress};
#endif
