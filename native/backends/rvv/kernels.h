/* The RISC-V kernels, all in assembly, which needs no support from the compiler. Assembly may include this. */
#ifndef PQ_RVV_KERNELS_H
#define PQ_RVV_KERNELS_H

#include "backends/cpu.h"

/* Whether the assembler takes `.option arch`, Zbb and V: clang from 17, or binutils from 2.38, which is older than
 * GCC 12. Other toolchains get the scalar Keccak and the portable kernels. */
#ifndef PQ_RVV_EXTENSIONS
#if PQ_HAVE_RVV && (__clang_major__ >= 17 || __GNUC__ >= 12)
#define PQ_RVV_EXTENSIONS 1
#else
#define PQ_RVV_EXTENSIONS 0
#endif
#endif

#if PQ_HAVE_RVV && !defined(__ASSEMBLER__)
#include "backends/backend.h"

void pq_rvv_permute_scalar(uint64_t *const *states, size_t count);
void pq_rvv_permute_zbb(uint64_t *const *states, size_t count);

void pq_rvv_mlkem_ntt(mlkem_ntt *out, const mlkem_poly *in);
void pq_rvv_mlkem_inverse_ntt(mlkem_poly *out, const mlkem_ntt *in);
void pq_rvv_mlkem_make_factor(mlkem_factor *out, const mlkem_ntt *in);
void pq_rvv_mlkem_dot(mlkem_ntt *out, const mlkem_ntt *a, const mlkem_factor *b, size_t count);
void pq_rvv_mlkem_scale_and_add(mlkem_ntt *t, const mlkem_ntt *e);
void pq_rvv_mlkem_add(mlkem_poly *r, const mlkem_poly *a);
void pq_rvv_mlkem_subtract(mlkem_poly *r, const mlkem_poly *a);
pq_sampler pq_rvv_mlkem_sample_uniform_vartime;
void pq_rvv_mlkem_sample_noise(mlkem_poly *out, const uint8_t *bytes, unsigned eta);
void pq_rvv_mlkem_encode(uint8_t *bytes, const mlkem_ntt *in);
uint32_t pq_rvv_mlkem_decode(mlkem_ntt *out, const uint8_t *bytes);
void pq_rvv_mlkem_compress(uint8_t *bytes, const mlkem_poly *in, unsigned bits);
void pq_rvv_mlkem_decompress(mlkem_poly *out, const uint8_t *bytes, unsigned bits);

void pq_rvv_mldsa_ntt(mldsa_ntt *out, const mldsa_poly *in);
void pq_rvv_mldsa_inverse_ntt(mldsa_poly *out, const mldsa_ntt *in);
void pq_rvv_mldsa_dot(mldsa_ntt *out, const mldsa_ntt *a, const mldsa_ntt *b, size_t count);
pq_sampler pq_rvv_mldsa_sample_uniform_vartime, pq_rvv_mldsa_sample_eta2, pq_rvv_mldsa_sample_eta4;
void pq_rvv_mldsa_pack(uint8_t *bytes, const mldsa_poly *in, unsigned bits, int32_t top);
void pq_rvv_mldsa_unpack(mldsa_poly *out, const uint8_t *bytes, unsigned bits, int32_t top);
void pq_rvv_mldsa_pack_high(uint8_t *bytes, const mldsa_high *in, unsigned bits);
uint32_t pq_rvv_mldsa_exceeds(const mldsa_poly *in, int32_t bound);
void pq_rvv_mldsa_power2round(mldsa_poly *minus_t1, mldsa_poly *t, const mldsa_poly *s);
void pq_rvv_mldsa_decompose(mldsa_high *high, mldsa_poly *w, const mldsa_rounding *rounding);
void pq_rvv_mldsa_pair(mldsa_poly *out, const mldsa_poly *first, const mldsa_poly *second, int32_t sign);
uint32_t pq_rvv_mldsa_add_half(mldsa_poly *r, const mldsa_poly *pair, unsigned half, int32_t bound);
uint32_t pq_rvv_mldsa_make_hint(uint8_t *hint, const mldsa_poly *low, const mldsa_poly *ct0, const mldsa_high *high,
                                int32_t gamma2);

void pq_rvv_clear_registers(void);

/* Whether this process may use Zbb, and version 1.0 of V. */
bool pq_cpu_has_zbb(void);
bool pq_cpu_has_v(void);

/* Only for those two functions. The first traps without Zbb, and the second without some version of V. */
void pq_rvv_try_zbb(void);
bool pq_rvv_is_ratified(void);
#endif

#endif
