/* Zbb chooses the Keccak, and V the other kernels. */
#include "backends/portable/kernels.h"
#include "kernels.h"

#if PQ_HAVE_RVV
static const keccak_kernels SCALAR_KECCAK = {.lanes = 1, .permute = pq_rvv_permute_scalar};

#if PQ_RVV_EXTENSIONS
_Static_assert(offsetof(mldsa_rounding, gamma2) == 0 && offsetof(mldsa_rounding, multiplier) == 4,
               "pq_rvv_mldsa_decompose reads these by offset");

static const keccak_kernels ZBB_KECCAK = {.lanes = 1, .permute = pq_rvv_permute_zbb};

static const mlkem_kernels MLKEM = {
    .ntt = pq_rvv_mlkem_ntt,
    .inverse_ntt = pq_rvv_mlkem_inverse_ntt,
    .make_factor = pq_rvv_mlkem_make_factor,
    .dot = pq_rvv_mlkem_dot,
    .scale_and_add = pq_rvv_mlkem_scale_and_add,
    .add = pq_rvv_mlkem_add,
    .subtract = pq_rvv_mlkem_subtract,
    .sample_uniform_vartime = pq_rvv_mlkem_sample_uniform_vartime,
    .sample_noise = pq_rvv_mlkem_sample_noise,
    .encode = pq_rvv_mlkem_encode,
    .decode = pq_rvv_mlkem_decode,
    .compress = pq_rvv_mlkem_compress,
    .decompress = pq_rvv_mlkem_decompress,
};

static const mldsa_kernels MLDSA = {
    .ntt = pq_rvv_mldsa_ntt,
    .inverse_ntt = pq_rvv_mldsa_inverse_ntt,
    .dot = pq_rvv_mldsa_dot,
    .sample_uniform_vartime = pq_rvv_mldsa_sample_uniform_vartime,
    .sample_eta2 = pq_rvv_mldsa_sample_eta2,
    .sample_eta4 = pq_rvv_mldsa_sample_eta4,
    .pack = pq_rvv_mldsa_pack,
    .unpack = pq_rvv_mldsa_unpack,
    .pack_high = pq_rvv_mldsa_pack_high,
    .exceeds = pq_rvv_mldsa_exceeds,
    .power2round = pq_rvv_mldsa_power2round,
    .decompose = pq_rvv_mldsa_decompose,
    .pair = pq_rvv_mldsa_pair,
    .add_half = pq_rvv_mldsa_add_half,
    .make_hint = pq_rvv_mldsa_make_hint,
};
#endif

#define SCALAR_KERNELS                                                                     \
  .mlkem = &pq_portable_mlkem, .mldsa = &pq_portable_mldsa, .curves = &pq_portable_curves, \
  .slhdsa = pq_portable_slhdsa, .wipe = pq_wipe
#define VECTOR_KERNELS                                                                           \
  .mlkem = &MLKEM, .mldsa = &MLDSA, .curves = &pq_portable_curves, .slhdsa = pq_portable_slhdsa, \
  .clear_registers = pq_rvv_clear_registers, .wipe = pq_wipe

const pq_backend *pq_rvv_backend(void) {
  static const pq_backend neither = {.keccak = &SCALAR_KECCAK, SCALAR_KERNELS};
#if PQ_RVV_EXTENSIONS
  static const pq_backend zbb = {.keccak = &ZBB_KECCAK, SCALAR_KERNELS};
  static const pq_backend v = {.keccak = &SCALAR_KECCAK, VECTOR_KERNELS};
  static const pq_backend both = {.keccak = &ZBB_KECCAK, VECTOR_KERNELS};
  if (pq_cpu_has_zbb()) return pq_cpu_has_v() ? &both : &zbb;
  if (pq_cpu_has_v()) return &v;
#endif
  return &neither;
}
#endif
