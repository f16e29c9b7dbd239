/* What the files of the AVX-512 back end share. */
#ifndef PQ_AVX512_KERNELS_H
#define PQ_AVX512_KERNELS_H

#include "backends/asm.h"
#include "backends/backend.h"
#include "core/compiler.h"

#if PQ_HAVE_AVX512
/* The instruction sets that this back end may use. pq_cpu_has_avx512 must check every one. */
#define AVX512_ISA "avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2"

extern const mlkem_kernels pq_avx512_mlkem;
extern const mldsa_kernels pq_avx512_mldsa;

PQ_ASM_ABI void pq_avx512_mlkem_ntt(mlkem_ntt *out, const mlkem_poly *in);
PQ_ASM_ABI void pq_avx512_mlkem_inverse_ntt(mlkem_poly *out, const mlkem_ntt *in);
PQ_ASM_ABI void pq_avx512_mldsa_ntt(mldsa_ntt *out, const mldsa_poly *in);
PQ_ASM_ABI void pq_avx512_mldsa_inverse_ntt(mldsa_poly *out, const mldsa_ntt *in);
PQ_ASM_ABI void pq_avx512_clear_registers(void);
#endif

#endif
