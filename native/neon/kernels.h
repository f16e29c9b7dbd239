/* The NEON kernels, and their variants, which differ only in Keccak. */
#ifndef PQ_NEON_KERNELS_H
#define PQ_NEON_KERNELS_H

#include "../backend.h"

extern const mlkem_kernels pq_neon_mlkem;
extern const mldsa_kernels pq_neon_mldsa;

/* For a CPU without the SHA3 extension, one that runs it on a single pipe, and one that runs it on all of them. */
extern const pq_backend pq_neon_plain, pq_neon_sha3_hybrid, pq_neon_sha3;

#endif
