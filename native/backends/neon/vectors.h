/* Runs of vectors in memory. The includer defines the types `coefficient` and `vector`. */
#ifndef PQ_NEON_VECTORS_H
#define PQ_NEON_VECTORS_H

#include "lanes.h"

enum { LANES = sizeof(vector) / sizeof(coefficient) };

PQ_INLINE void load_vectors(vector *v, const coefficient *from, size_t count) {
  PQ_UNROLL
  for (size_t i = 0; i < count; i++) v[i] = (vector)vld1q_u8((const uint8_t *)(from + i * LANES));
}

PQ_INLINE void store_vectors(coefficient *to, const vector *v, size_t count) {
  PQ_UNROLL
  for (size_t i = 0; i < count; i++) vst1q_u8((uint8_t *)(to + i * LANES), (uint8x16_t)v[i]);
}

/* These take four vectors to an instruction, and move their pointer on: by `step` coefficients, or past them. */
PQ_INLINE void load_four(vector *v, const coefficient **from, ptrdiff_t step) {
  const uint8x16x4_t four = vld1q_u8_x4((const uint8_t *)*from);
  PQ_UNROLL
  for (size_t i = 0; i < 4; i++) v[i] = (vector)four.val[i];
  ADVANCE(*from, step);
}

PQ_INLINE void load_fours(vector *v, const coefficient **from, size_t count) {
  PQ_UNROLL
  for (size_t i = 0; i < count; i += 4) load_four(v + i, from, 4 * LANES);
}

PQ_INLINE void store_fours(coefficient **to, const vector *v, size_t count) {
  PQ_UNROLL
  for (size_t i = 0; i < count; i += 4, v += 4) {
    vst1q_u8_x4((uint8_t *)*to,
                ((uint8x16x4_t){{(uint8x16_t)v[0], (uint8x16_t)v[1], (uint8x16_t)v[2], (uint8x16_t)v[3]}}));
    ADVANCE(*to, 4 * LANES);
  }
}

#endif
