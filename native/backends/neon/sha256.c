/* SHA-256 by Arm's instructions. They are inline assembly, as older compilers offer their intrinsics only to a file
 * that is compiled for them as a whole. */
#include "hashes.h"

#if PQ_HAVE_NEON
#include <arm_neon.h>

#define SHA2(instructions) ".arch_extension sha2\n" instructions

enum { LANES = 3 };
typedef uint32x4_t quad;

PQ_INLINE quad swap_bytes(quad x) { return (quad)vrev32q_u8((uint8x16_t)x); }
PQ_INLINE quad from_byte_10(quad a, quad b) { return (quad)vextq_u8((uint8x16_t)a, (uint8x16_t)b, 10); }

PQ_INLINE void to_state(quad s[2]) {
  s[0] = swap_bytes(s[0]);
  s[1] = swap_bytes(s[1]);
}

PQ_INLINE void to_digest(quad s[2]) { to_state(s); }

PQ_INLINE void four_rounds(quad s[2], quad sums) {
  const quad abcd = s[0];
  __asm__(SHA2("sha256h %q0, %q1, %2.4s") : "+w"(s[0]) : "w"(s[1]), "w"(sums));
  __asm__(SHA2("sha256h2 %q0, %q1, %2.4s") : "+w"(s[1]) : "w"(abcd), "w"(sums));
}

PQ_INLINE quad next_words(quad w0, quad w4, quad w8, quad w12) {
  __asm__(SHA2("sha256su0 %0.4s, %1.4s") : "+w"(w0) : "w"(w4));
  __asm__(SHA2("sha256su1 %0.4s, %1.4s, %2.4s") : "+w"(w0) : "w"(w8), "w"(w12));
  return w0;
}

#include "hash/sha256_instructions.h"

const sha2_kernel pq_neon_sha256_one = {.lanes = 1, .compress = compress_one};
const sha2_kernel pq_neon_sha256_many = {.lanes = LANES, .compress = compress};
const chain_kernel pq_neon_sha256_chains = {.lanes = LANES, .advance = advance};
#endif
