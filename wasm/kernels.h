/* The SIMD128 kernels. native/backends/backend.h has their contracts. */
#ifndef PQ_WASM_KERNELS_H
#define PQ_WASM_KERNELS_H

#include "backends/backend.h"

/* Each file of families/ defines this, with only what its family uses, so that the linker drops the rest. None has
 * `clear_registers`, because the engine owns the registers. */
extern const pq_backend pq_wasm_kernels;

extern const keccak_kernels pq_wasm_keccak;
extern const mlkem_kernels pq_wasm_mlkem;
extern const mldsa_kernels pq_wasm_mldsa;

void pq_wasm_keccak_x1(uint64_t *state);
void pq_wasm_keccak_x2(uint64_t *first, uint64_t *second);

extern const uint8_t pq_wasm_layouts[], pq_wasm_compactions[];

#endif
