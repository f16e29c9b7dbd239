/* Choosing a Keccak for the CPU. NEON itself is part of every AArch64. */
#ifdef __APPLE__
#define _DARWIN_C_SOURCE /* for the types in sys/sysctl.h */
#endif

#include "kernels.h"

#if PQ_HAVE_NEON
#if defined(__APPLE__)
#include <sys/sysctl.h>
#elif defined(__linux__)
#include <sys/auxv.h>
#endif

/* In keccak.S. The first two states may be the same one. */
void pq_neon_keccak_x1(uint64_t *a);
void pq_neon_keccak_x2_sha3(uint64_t *a, uint64_t *b);
typedef void four_states(uint64_t *a, uint64_t *b, uint64_t *c, uint64_t *d);
four_states pq_neon_keccak_x4, pq_neon_keccak_x4_sha3;
void pq_neon_clear_registers(void);

/* On Arm's own cores a rotated operand is free, so two scalar permutations take less time than one pair in vectors,
 * and the vector pipes pay only as an addition to the integer pipes. */
static inline void permute_hybrid(uint64_t *const *states, size_t count, four_states *four) {
  if (count > 2) {
    four(states[0], states[count == 4 ? 3 : 0], states[1], states[2]);
    return;
  }
  if (count == 2) pq_neon_keccak_x1(states[1]);
  pq_neon_keccak_x1(states[0]);
}

static void permute_plain(uint64_t *const *states, size_t count) { permute_hybrid(states, count, pq_neon_keccak_x4); }

static void permute_sha3_hybrid(uint64_t *const *states, size_t count) {
  permute_hybrid(states, count, pq_neon_keccak_x4_sha3);
}

/* Apple's cores are the other way round: a rotated operand costs double, and SHA3 wins even for one state. */
static void permute_sha3(uint64_t *const *states, size_t count) {
  pq_neon_keccak_x2_sha3(states[0], states[count - 1]);
}

#define VARIANT(name, lanes)                                           \
  static const keccak_kernels keccak_##name = {lanes, permute_##name}; \
  const pq_backend pq_neon_##name = {&keccak_##name, &pq_neon_mlkem, &pq_neon_mldsa, pq_neon_clear_registers}

VARIANT(plain, 4);
VARIANT(sha3_hybrid, 4);
VARIANT(sha3, 2);

const pq_backend *pq_neon_backend(void) {
#if defined(__APPLE__)
  int has_sha3 = 0;
  size_t size = sizeof has_sha3;
  if (sysctlbyname("hw.optional.armv8_2_sha3", &has_sha3, &size, NULL, 0) == 0 && has_sha3) return &pq_neon_sha3;
#elif defined(__linux__)
  enum { CAN_READ_MIDR = 1 << 11, HAS_SHA3 = 1 << 17, IMPLEMENTER_ARM = 0x41, IMPLEMENTER_MICROSOFT = 0x6d };
  const unsigned long features = getauxval(AT_HWCAP);
  if (features & HAS_SHA3) {
    uint64_t midr = 0;
    if (features & CAN_READ_MIDR) __asm__ volatile("mrs %0, midr_el1" : "=r"(midr));
    /* Microsoft's Cobalt is a Neoverse N2. */
    const uint8_t implementer = (uint8_t)(midr >> 24);
    const bool arm_design = implementer == IMPLEMENTER_ARM || implementer == IMPLEMENTER_MICROSOFT;
    return arm_design ? &pq_neon_sha3_hybrid : &pq_neon_sha3;
  }
#endif
  return &pq_neon_plain;
}
#endif
