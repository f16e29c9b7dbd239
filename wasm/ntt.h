/* The layers of both schemes' transforms. They have one shape when counted in 32-bit units, each an ML-DSA coefficient
 * or a pair of ML-KEM's. The includer first defines VECTORS (the length of a polynomial), and `plus` and `minus`
 * on its lanes. */
#ifndef PQ_WASM_NTT_H
#define PQ_WASM_NTT_H

#include "kernels.h"
#include "simd.h"

/* ROOTS has a unit for each root, numbered as in the standard. From SCALED on, it has the first 16 again, times the
 * inverse transform's scale. Root 0 is 1. The quotients follow. */
enum { SCALED = 4 * VECTORS, QUOTIENTS = SCALED + SCALED_ROOTS };
static alignas(16) uint32_t ROOTS[2 * QUOTIENTS];

/* A multiplier, and its quotient by q in the fixed point that the includer's `multiply` takes. */
typedef struct {
  v128_t value, quotient;
} root;

PQ_INLINE v128_t multiply(v128_t a, root b);

/* `count` roots from the i-th on, repeated to fill a vector: 1, 2 or 4. */
PQ_INLINE root load_roots(size_t i, size_t count) {
  const uint32_t *value = ROOTS + i, *quotient = value + QUOTIENTS;
  if (count == 1) return (root){wasm_v128_load32_splat(value), wasm_v128_load32_splat(quotient)};
  if (count == 2) return (root){wasm_v128_load64_splat(value), wasm_v128_load64_splat(quotient)};
  return (root){wasm_v128_load(value), wasm_v128_load(quotient)};
}

PQ_INLINE v128_t reverse(v128_t x) { return wasm_i32x4_shuffle(x, x, 3, 2, 1, 0); }

/* The inverse takes the roots backwards. A table of its own would gain little, and add 3 KB to every bundle. */
PQ_INLINE root load_reversed_roots(size_t i, size_t count) {
  const root roots = load_roots(i, count);
  return (root){reverse(hold(roots.value)), reverse(hold(roots.quotient))};
}

PQ_INLINE void forward_butterfly(v128_t *a, v128_t *b, root zeta) {
  const v128_t t = multiply(*b, zeta);
  *b = minus(*a, t);
  *a = plus(*a, t);
}

PQ_INLINE void inverse_butterfly(v128_t *a, v128_t *b, root zeta) {
  const v128_t difference = minus(*b, *a);
  *a = plus(*a, *b);
  *b = multiply(difference, zeta);
}

PQ_INLINE void load_spread(v128_t *v, size_t count, const v128_t *in, size_t stride) {
  PQ_UNROLL
  for (size_t i = 0; i < count; i++) v[i] = load(in, i * stride);
}

PQ_INLINE void store_spread(v128_t *out, size_t stride, const v128_t *v, size_t count) {
  PQ_UNROLL
  for (size_t i = 0; i < count; i++) store(out, i * stride, v[i]);
}

/* Two layers on four vectors from the block whose root is the m-th. Its halves have roots 2m and 2m + 1. */
PQ_INLINE void forward_four(v128_t v[4], size_t m) {
  const root outer = load_roots(m, 1);
  forward_butterfly(&v[0], &v[2], outer);
  forward_butterfly(&v[1], &v[3], outer);
  forward_butterfly(&v[0], &v[1], load_roots(2 * m, 1));
  forward_butterfly(&v[2], &v[3], load_roots(2 * m + 1, 1));
}

PQ_INLINE void inverse_halves(v128_t v[4], size_t m) {
  inverse_butterfly(&v[0], &v[1], load_roots(2 * m + 1, 1));
  inverse_butterfly(&v[2], &v[3], load_roots(2 * m, 1));
}

/* With `scale`, all four come out scaled, and so reduced. */
PQ_INLINE void inverse_four(v128_t v[4], size_t m, bool scale) {
  inverse_halves(v, m);
  const root outer = load_roots(scale ? SCALED + m : m, 1);
  PQ_UNROLL
  for (size_t i = 0; i < 2; i++) {
    inverse_butterfly(&v[i], &v[i + 2], outer);
    if (scale) v[i] = multiply(v[i], load_roots(SCALED, 1));
  }
}

/* The last four layers, in place. Each zip lines up the next layer's butterflies, and the third restores the order. */
PQ_INLINE void forward_last_layers(v128_t *c) {
  ROLLED
  for (size_t m = VECTORS / 4; m < VECTORS / 2; m++, c += 4) {
    v128_t v[4];
    load_spread(v, 4, c, 1);
    forward_four(v, m);
    PQ_UNROLL
    for (size_t count = 2; count <= 4; count *= 2) {
      PQ_UNROLL
      for (size_t i = 0; i < 2; i++) {
        zip(&v[2 * i], &v[2 * i + 1]);
        forward_butterfly(&v[2 * i], &v[2 * i + 1], load_roots((2 * m + i) * count, count));
      }
    }
    zip(&v[0], &v[1]);
    zip(&v[2], &v[3]);
    store_spread(c, 1, v, 4);
  }
}

/* The first four layers of the inverse. With `reduce`, the first reduces its sums, and the fourth scales. */
PQ_INLINE void inverse_first_layers(v128_t *out, const v128_t *in, bool reduce) {
  ROLLED
  for (size_t m = VECTORS / 2 - 1; m >= VECTORS / 4; m--, in += 4, out += 4) {
    v128_t v[4];
    load_spread(v, 4, in, 1);
    PQ_UNROLL
    for (size_t count = 4; count >= 2; count /= 2) {
      PQ_UNROLL
      for (size_t i = 0; i < 2; i++) {
        unzip(&v[2 * i], &v[2 * i + 1]);
        inverse_butterfly(&v[2 * i], &v[2 * i + 1], load_reversed_roots((2 * m + 1 - i) * count, count));
        if (reduce && count == 4) v[2 * i] = multiply(v[2 * i], load_roots(0, 1));
      }
    }
    unzip(&v[0], &v[1]);
    unzip(&v[2], &v[3]);
    inverse_four(v, m, reduce);
    store_spread(out, 1, v, 4);
  }
}

#endif
