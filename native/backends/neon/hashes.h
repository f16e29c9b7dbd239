/* The SHA-2 and chain kernels of AArch64. Those named sha256 and sha512 need the CPU's instructions for that hash. */
#ifndef PQ_NEON_HASHES_H
#define PQ_NEON_HASHES_H

#include "backends/backend.h"

extern const sha2_kernel pq_neon_x4, pq_neon_sha256_one, pq_neon_sha256_many, pq_neon_sha512_one, pq_neon_sha512_many;
extern const chain_kernel pq_neon_chains_x4, pq_neon_sha256_chains;

/* By the instructions that they use. */
extern const slh_kernels pq_neon_without_sha2, pq_neon_with_sha256, pq_neon_with_sha512;

/* Those that suit this CPU. */
const slh_kernels *pq_neon_slhdsa(void);

#endif
