/* Keccak-f[1600] (FIPS 202, section 3), written once for any kind of word. The includer first defines the type
 * `keccak_word`, and KECCAK_XOR(a, b), KECCAK_AND_NOT(a, b) for ~a & b, KECCAK_ROTATE(a, constant from 1 to 63) to the
 * left, and KECCAK_SPLAT(uint64_t). Word x + 5y is lane (x, y). */
#ifndef PQ_KECCAK_ROUND_H
#define PQ_KECCAK_ROUND_H

#include "backends/backend.h"
#include "backends/constants.h"
#include "core/compiler.h"

/* theta's second half, then rho, on the word that pi brings here. */
#define KECCAK_FETCH(index, offset) KECCAK_ROTATE(KECCAK_XOR(in[index], d[(index) % 5]), offset)

PQ_INLINE void keccak_chi(keccak_word *plane, keccak_word b0, keccak_word b1, keccak_word b2, keccak_word b3,
                          keccak_word b4) {
  plane[0] = KECCAK_XOR(b0, KECCAK_AND_NOT(b1, b2));
  plane[1] = KECCAK_XOR(b1, KECCAK_AND_NOT(b2, b3));
  plane[2] = KECCAK_XOR(b2, KECCAK_AND_NOT(b3, b4));
  plane[3] = KECCAK_XOR(b3, KECCAK_AND_NOT(b4, b0));
  plane[4] = KECCAK_XOR(b4, KECCAK_AND_NOT(b0, b1));
}

PQ_INLINE void keccak_round(keccak_word *restrict out, const keccak_word *restrict in, uint64_t constant) {
  keccak_word c[5], d[5];
  PQ_UNROLL
  for (int x = 0; x < 5; x++) {
    c[x] = KECCAK_XOR(KECCAK_XOR(KECCAK_XOR(KECCAK_XOR(in[x], in[x + 5]), in[x + 10]), in[x + 15]), in[x + 20]);
  }
  d[0] = KECCAK_XOR(c[4], KECCAK_ROTATE(c[1], 1));
  d[1] = KECCAK_XOR(c[0], KECCAK_ROTATE(c[2], 1));
  d[2] = KECCAK_XOR(c[1], KECCAK_ROTATE(c[3], 1));
  d[3] = KECCAK_XOR(c[2], KECCAK_ROTATE(c[4], 1));
  d[4] = KECCAK_XOR(c[3], KECCAK_ROTATE(c[0], 1));
  keccak_chi(out, KECCAK_XOR(in[0], d[0]), KECCAK_FETCH(6, 44), KECCAK_FETCH(12, 43), KECCAK_FETCH(18, 21),
             KECCAK_FETCH(24, 14));
  out[0] = KECCAK_XOR(out[0], KECCAK_SPLAT(constant));
  keccak_chi(out + 5, KECCAK_FETCH(3, 28), KECCAK_FETCH(9, 20), KECCAK_FETCH(10, 3), KECCAK_FETCH(16, 45),
             KECCAK_FETCH(22, 61));
  keccak_chi(out + 10, KECCAK_FETCH(1, 1), KECCAK_FETCH(7, 6), KECCAK_FETCH(13, 25), KECCAK_FETCH(19, 8),
             KECCAK_FETCH(20, 18));
  keccak_chi(out + 15, KECCAK_FETCH(4, 27), KECCAK_FETCH(5, 36), KECCAK_FETCH(11, 10), KECCAK_FETCH(17, 15),
             KECCAK_FETCH(23, 56));
  keccak_chi(out + 20, KECCAK_FETCH(2, 62), KECCAK_FETCH(8, 55), KECCAK_FETCH(14, 39), KECCAK_FETCH(15, 41),
             KECCAK_FETCH(21, 2));
}

PQ_INLINE void keccak_permute(keccak_word *state) {
  keccak_word other[KECCAK_WORDS];
  for (int round = 0; round < KECCAK_ROUNDS; round += 2) {
    keccak_round(other, state, pq_keccak_constants[round]);
    keccak_round(state, other, pq_keccak_constants[round + 1]);
  }
}

#endif
