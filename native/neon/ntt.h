/* Both schemes' transforms, in two passes over memory: three layers across eight vectors that lie a block apart, and
 * the other layers within each of the eight blocks. Roots are read in order from a table.
 *
 * The includer defines Q, the types `coefficient` and `vector`, and NEON(name), which gives an intrinsic its suffix. */
#ifndef PQ_NEON_NTT_H
#define PQ_NEON_NTT_H

#include "lanes.h"

enum { LANES = sizeof(vector) / sizeof(coefficient), BLOCK = PQ_N / 8, BLOCK_VECTORS = BLOCK / LANES };

/* A factor, and the same times 2^(width - 1) / q. */
typedef struct {
  vector factor, quotient;
} twiddle;

PQ_INLINE twiddle next_twiddle(const coefficient **table) {
  const twiddle next = {NEON(vld1q)(*table), NEON(vld1q)(*table + LANES)};
  *table += 2 * LANES;
  return next;
}

/* Barrett's product. Out: |result| <= q (1/2 + |a| / 2^width), which is below q. */
PQ_INLINE vector multiply(vector a, twiddle by) {
  vector product = NEON(vmlsq)(a * by.factor, NEON(vqrdmulhq)(a, by.quotient), NEON(vdupq_n)(Q));
  KEEP(product);
  return product;
}

PQ_INLINE void load_vectors(vector *v, const coefficient *from, size_t count, size_t stride) {
  PQ_UNROLL
  for (size_t i = 0; i < count; i++) v[i] = NEON(vld1q)(from + i * stride);
}

PQ_INLINE void store_vectors(coefficient *to, const vector *v, size_t count, size_t stride) {
  PQ_UNROLL
  for (size_t i = 0; i < count; i++) NEON(vst1q)(to + i * stride, v[i]);
}

/* One layer on `count` vectors, between those that are `distance` apart. */
PQ_INLINE void layer(vector *v, size_t count, size_t distance, const coefficient **table, bool forward) {
  PQ_UNROLL
  for (size_t start = 0; start < count; start += 2 * distance) {
    const twiddle root = next_twiddle(table);
    PQ_UNROLL
    for (size_t i = 0; i < distance; i++) {
      vector *a = &v[start + i], *b = a + distance;
      const vector term = forward ? multiply(*b, root) : *b;
      *b = forward ? *a - term : multiply(*a - term, root);
      *a += term;
    }
  }
}

/* Regroups each pair of vectors for the layers within them. In 32-bit units, HALVES takes 0123 4567 to 0145 2367,
 * QUARTERS takes that to 0246 1357, and each undoes itself. ZIP and UNZIP go between the first and the last. */
typedef enum { HALVES, QUARTERS, ZIP, UNZIP } regrouping;

PQ_INLINE void regroup(vector *v, regrouping how) {
  PQ_UNROLL
  for (size_t i = 0; i < BLOCK_VECTORS; i += 2) {
    const int32x4_t a = (int32x4_t)v[i], b = (int32x4_t)v[i + 1];
    if (how == HALVES) {
      v[i] = (vector)vzip1q_s64((int64x2_t)a, (int64x2_t)b);
      v[i + 1] = (vector)vzip2q_s64((int64x2_t)a, (int64x2_t)b);
    } else {
      v[i] = (vector)(how == QUARTERS ? vtrn1q_s32(a, b) : how == ZIP ? vzip1q_s32(a, b) : vuzp1q_s32(a, b));
      v[i + 1] = (vector)(how == QUARTERS ? vtrn2q_s32(a, b) : how == ZIP ? vzip2q_s32(a, b) : vuzp2q_s32(a, b));
    }
    KEEP(v[i]);
    KEEP(v[i + 1]);
  }
}

/* Each layer adds less than q, so nothing is reduced. */
PQ_INLINE void forward_transform(coefficient *out, const coefficient *in, const coefficient *table) {
  vector v[8];
  for (size_t at = 0; at < BLOCK; at += LANES) {
    const coefficient *roots = table;
    load_vectors(v, in + at, 8, BLOCK);
    layer(v, 8, 4, &roots, true);
    layer(v, 8, 2, &roots, true);
    layer(v, 8, 1, &roots, true);
    store_vectors(out + at, v, 8, BLOCK);
  }
  table += 7 * 2 * LANES;
  for (coefficient *block = out; block < out + PQ_N; block += BLOCK) {
    load_vectors(v, block, BLOCK_VECTORS, LANES);
    if (BLOCK_VECTORS == 8) layer(v, 8, 4, &table, true);
    layer(v, BLOCK_VECTORS, 2, &table, true);
    layer(v, BLOCK_VECTORS, 1, &table, true);
    regroup(v, HALVES);
    layer(v, BLOCK_VECTORS, 1, &table, true);
    regroup(v, QUARTERS);
    layer(v, BLOCK_VECTORS, 1, &table, true);
    regroup(v, ZIP);
    store_vectors(block, v, BLOCK_VECTORS, LANES);
  }
}

/* The inverse's first layer on a block. The schemes differ in where they scale and reduce, so each has its own loops.
 */
PQ_INLINE void begin_inverse_block(vector *v, const coefficient *in, const coefficient **table) {
  load_vectors(v, in, BLOCK_VECTORS, LANES);
  regroup(v, UNZIP);
  layer(v, BLOCK_VECTORS, 1, table, false);
}

PQ_INLINE void finish_inverse_block(vector *v, const coefficient **table) {
  regroup(v, QUARTERS);
  layer(v, BLOCK_VECTORS, 1, table, false);
  regroup(v, HALVES);
  layer(v, BLOCK_VECTORS, 1, table, false);
  layer(v, BLOCK_VECTORS, 2, table, false);
  if (BLOCK_VECTORS == 8) layer(v, 8, 4, table, false);
}

PQ_INLINE void inverse_across_blocks(vector *v, const coefficient *in, const coefficient *table) {
  load_vectors(v, in, 8, BLOCK);
  layer(v, 8, 1, &table, false);
  layer(v, 8, 2, &table, false);
  layer(v, 8, 4, &table, false);
}

#endif
