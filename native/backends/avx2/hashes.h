/* The SHA-2 and chain kernels of x86-64. Each needs AVX2 and BMI2, and those named sha_ni the SHA extensions too. */
#ifndef PQ_AVX2_HASHES_H
#define PQ_AVX2_HASHES_H

#include "backends/backend.h"

extern const sha2_kernel pq_sha_ni_one, pq_sha_ni_many, pq_avx2_sha256, pq_avx2_sha512, pq_avx2_sha512_x1;
extern const chain_kernel pq_sha_ni_chains, pq_avx2_sha256_chains, pq_avx2_shake_chains;

extern const pq_backend pq_avx2_with_sha, pq_avx2_without_sha;

#endif
