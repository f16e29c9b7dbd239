#include "backends/asm.h"
#include "hashes.h"
#include "kernels.h"

#if PQ_HAVE_AVX2
#include "generated/compact.inc"

PQ_ASM_ABI void pq_avx2_keccak1(uint64_t *state);
PQ_ASM_ABI void pq_avx2_keccak4(uint64_t *a, uint64_t *b, uint64_t *c, uint64_t *d);

/* Four states cost less than two one at a time. A spare lane repeats a state. */
static void permute(uint64_t *const *states, size_t count) {
  if (count == 1) {
    pq_avx2_keccak1(states[0]);
  } else {
    pq_avx2_keccak4(states[0], states[1], states[count - 2], states[count - 1]);
  }
}

PQ_AVX2_BEGIN
static void clear_registers(void) { _mm256_zeroall(); }

/* The C library may use a string instruction, which is slow to start. */
static void wipe(void *bytes, size_t size) {
  volatile vector *at = bytes;
  for (size_t left = size; left > 0; left -= 64, at += 2) {
    at[0] = _mm256_setzero_si256();
    at[1] = _mm256_setzero_si256();
  }
}
PQ_TARGET_END

static const keccak_kernels KECCAK = {.lanes = 4, .permute = permute};

/* CPUID is too slow under a hypervisor to ask at each call, so the SHA extensions make a variant of the back end. */
#define VARIANT(name, single, several, chains)                          \
  static const slh_kernels *slhdsa_##name(void) {                       \
    static const slh_kernels kernels = {                                \
        .sha256 = {.one = &(single), .many = &(several)},               \
        .sha256_chains = &(chains),                                     \
        .sha512 = {.one = &pq_avx2_sha512_x1, .many = &pq_avx2_sha512}, \
        .shake_chains = &pq_avx2_shake_chains,                          \
    };                                                                  \
    return &kernels;                                                    \
  }                                                                     \
  const pq_backend pq_avx2_##name = {                                   \
      .keccak = &KECCAK,                                                \
      .mlkem = &pq_avx2_mlkem,                                          \
      .mldsa = &pq_avx2_mldsa,                                          \
      .curves = &pq_mulx_curves,                                        \
      .slhdsa = slhdsa_##name,                                          \
      .clear_registers = clear_registers,                               \
      .wipe = wipe,                                                     \
  }

VARIANT(with_sha, pq_sha_ni_one, pq_sha_ni_many, pq_sha_ni_chains);
VARIANT(without_sha, pq_sha256_x1, pq_avx2_sha256, pq_avx2_sha256_chains);

const pq_backend *pq_avx2_backend(void) {
  if (!pq_cpu_has_avx2()) return NULL;
  return pq_cpu_has_sha() ? &pq_avx2_with_sha : &pq_avx2_without_sha;
}
#endif
