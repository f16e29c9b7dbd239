/* The portable kernels: plain C11, and the model that every other back end is tested against. */
#ifndef PQ_PORTABLE_KERNELS_H
#define PQ_PORTABLE_KERNELS_H

#include "backends/backend.h"

extern const keccak_kernels pq_portable_keccak;
extern const mlkem_kernels pq_portable_mlkem;
extern const mldsa_kernels pq_portable_mldsa;

#endif
