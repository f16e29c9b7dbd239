#include "backends/asm.h"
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

const pq_backend *pq_avx2_backend(void) {
  static const keccak_kernels keccak = {.lanes = 4, .permute = permute};
  static const pq_backend backend = {
      .keccak = &keccak,
      .mlkem = &pq_avx2_mlkem,
      .mldsa = &pq_avx2_mldsa,
      .curves = &pq_mulx_curves,
      .clear_registers = clear_registers,
      .wipe = wipe,
  };
  return pq_cpu_has_avx2() ? &backend : NULL;
}
#endif
