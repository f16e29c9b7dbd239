/* The SIMD128 kernels. native/backends/backend.h has their contracts. */
#ifndef PQ_WASM_KERNELS_H
#define PQ_WASM_KERNELS_H

#include "backends/backend.h"

/* Each file of families/ defines pq_wasm_backend, with only what its family uses, so that the linker drops the rest.
 * None has `clear_registers`, because the engine owns the registers. */
extern const keccak_kernels pq_wasm_keccak;
extern const mlkem_kernels pq_wasm_mlkem;
extern const mldsa_kernels pq_wasm_mldsa;

void pq_wasm_keccak_x1(uint64_t *state);
void pq_wasm_keccak_x2(uint64_t *first, uint64_t *second);

/* Each makes the tables of those kernels, and must come before them. */
void pq_wasm_start_mlkem(void);
void pq_wasm_start_mldsa(void);

extern const uint8_t pq_wasm_layouts[];

/* Row m has the indices of the bytes of the 16-bit lanes whose bit is set in m. */
extern uint8_t pq_wasm_compactions[];
void pq_wasm_make_compactions(void);

enum { SCALED_ROOTS = 16 };

typedef struct {
  uint32_t q, zeta;
  uint32_t scale; /* what an inverse transform owes: 2^16 / 128 or 2^32 / 256, mod q */
  unsigned layers, quotient_bits;
  bool paired; /* whether a unit holds a 16-bit value twice */
} pq_wasm_ring;

/* Fills ROOTS, as ntt.h describes it. */
void pq_wasm_make_roots(uint32_t *table, const pq_wasm_ring *ring);

#endif
