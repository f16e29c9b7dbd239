/* The SHA-2 and chain kernels in SIMD128. native/backends/hashes.h has their contracts. */
#ifndef PQ_WASM_HASHES_H
#define PQ_WASM_HASHES_H

#include "backends/backend.h"

extern const sha2_kernel pq_wasm_sha256, pq_wasm_sha512;
extern const chain_kernel pq_wasm_sha256_chains;

const slh_kernels *pq_wasm_slhdsa(void);

#endif
