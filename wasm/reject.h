/* Rejection sampling, eight candidates at a time, for coefficients of either size. */
#ifndef PQ_WASM_REJECT_H
#define PQ_WASM_REJECT_H

#include "kernels.h"
#include "simd.h"

/* Moves to the front the 16-bit lanes whose bit is set in `accepted`, which is public. */
PQ_INLINE v128_t compact(v128_t candidates, uint32_t accepted) {
  return swizzle(candidates, load(pq_wasm_compactions, accepted));
}

/* Writes eight coefficients from the i-th group of candidates, and returns how many at the front are good. */
typedef size_t group_sampler(void *out, const void *source, size_t i);

/* A pq_sampler over `groups` groups, for coefficients of `size` bytes. The last eight are gathered in a buffer, which
 * has room for what overshoots. */
PQ_INLINE size_t sample_groups(void *polynomial, size_t size, size_t filled, group_sampler *take, const void *source,
                               size_t groups) {
  enum { TAIL = PQ_N - 8 };
  uint8_t *const c = polynomial;
  size_t i = 0;
  ROLLED
  for (; i < groups && filled < TAIL; i++) filled += take(c + filled * size, source, i);
  if (filled < TAIL) return filled;

  v128_t tail[4];
  for (size_t j = 0; j < size / 2; j++) tail[j] = load(c + TAIL * size, j);
  ROLLED
  for (; i < groups && filled < PQ_N; i++) filled += take((uint8_t *)tail + (filled - TAIL) * size, source, i);
  for (size_t j = 0; j < size / 2; j++) store(c + TAIL * size, j, tail[j]);
  return filled < PQ_N ? filled : PQ_N;
}

#endif
