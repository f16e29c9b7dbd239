/* The constants of the standards that every back end may use. scripts/generate/common.ts generates them. */
#ifndef PQ_CONSTANTS_H
#define PQ_CONSTANTS_H

#include <stdint.h>

enum {
  KECCAK_ROUNDS = 24,
  MLKEM_Q_INVERSE = -3327,     /* modulo 2^16 */
  MLKEM_R_SQUARED = 1353,      /* 2^32 mod q */
  MLKEM_INVERSE_SCALE = 1441,  /* 2^32 / 128 mod q */
  MLKEM_BARRETT = 20159,       /* 2^26 / q, rounded */
  MLDSA_Q_INVERSE = 58728449,  /* modulo 2^32 */
  MLDSA_INVERSE_SCALE = 41978, /* 2^64 / 256 mod q */
};

extern const uint64_t pq_keccak_constants[KECCAK_ROUNDS];

/* zeta^BitRev(i) in Montgomery form (times 2^16 and 2^32), centred: |x| <= (q - 1) / 2. */
extern const int16_t pq_mlkem_zetas[128];
extern const int32_t pq_mldsa_zetas[256];

#endif
