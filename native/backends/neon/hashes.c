/* Choosing SHA-2 kernels for the CPU. Keccak's variants already fill its pipes, so chains over SHAKE use those. */
#ifdef __APPLE__
#define _DARWIN_C_SOURCE /* for the types in sys/sysctl.h */
#endif

#include "hashes.h"

#if PQ_HAVE_NEON
#if defined(__APPLE__)
#include <sys/sysctl.h>
#elif defined(__linux__)
#include <sys/auxv.h>
#endif

/* Two lanes of SHA-512 in vectors, which cannot rotate, would be no faster than plain C. */
const slh_kernels pq_neon_without_sha2 = {
    .sha256 = {.one = &pq_sha256_x1, .many = &pq_neon_x4},
    .sha512 = {.one = &pq_sha512_x1, .many = &pq_sha512_x1},
    .sha256_chains = &pq_neon_chains_x4,
};

const slh_kernels pq_neon_with_sha256 = {
    .sha256 = {.one = &pq_neon_sha256_one, .many = &pq_neon_sha256_many},
    .sha512 = {.one = &pq_sha512_x1, .many = &pq_sha512_x1},
    .sha256_chains = &pq_neon_sha256_chains,
};

const slh_kernels pq_neon_with_sha512 = {
    .sha256 = {.one = &pq_neon_sha256_one, .many = &pq_neon_sha256_many},
    .sha512 = {.one = &pq_neon_sha512_one, .many = &pq_neon_sha512_many},
    .sha256_chains = &pq_neon_sha256_chains,
};

const slh_kernels *pq_neon_slhdsa(void) {
#if defined(__APPLE__)
  int has_sha512 = 0;
  size_t size = sizeof has_sha512;
  const bool known = sysctlbyname("hw.optional.armv8_2_sha512", &has_sha512, &size, NULL, 0) == 0;
  return known && has_sha512 ? &pq_neon_with_sha512 : &pq_neon_with_sha256;
#elif defined(__linux__)
  enum { HAS_SHA256 = 1 << 6, HAS_SHA512 = 1 << 21 };
  const unsigned long features = getauxval(AT_HWCAP);
  if (!(features & HAS_SHA256)) return &pq_neon_without_sha2;
  return features & HAS_SHA512 ? &pq_neon_with_sha512 : &pq_neon_with_sha256;
#else
  return &pq_neon_without_sha2;
#endif
}
#endif
