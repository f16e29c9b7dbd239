/* Packing and unpacking at any width, by one piece of code. The unit is a group: four fields of up to 26 bits, one in
 * each 32-bit lane, that fill a whole number of bytes. A field is one wide value, or two narrow ones of up to 13 bits.
 * Widths are public. */
#ifndef PQ_WASM_BITS_H
#define PQ_WASM_BITS_H

#include <string.h>

#include "kernels.h"
#include "simd.h"

/* A field starts 0, 2, 4 or 6 bits into a byte. Lanes cannot shift by different counts, so they multiply. */
typedef struct {
  v128_t gather;    /* each field's four bytes */
  v128_t to_bit_6;  /* moves each field up to start at bit 6 */
  v128_t to_offset; /* moves each field up from bit 0 to where it starts */
  v128_t even, odd; /* where the bytes of alternate fields go: neighbours share a byte */
} layout;

/* For a group of 1 to 13 bytes. */
PQ_INLINE layout layout_of(size_t size) {
  const v128_t *row = (const v128_t *)pq_wasm_layouts + 5 * (size - 1);
  return (layout){load(row, 0), load(row, 1), load(row, 2), load(row, 3), load(row, 4)};
}

/* The four fields of the group at `at`, each below stray bits, in a string whose last 16 bytes start at `last`. */
PQ_INLINE v128_t read_group(const layout *layout, const uint8_t *at, const uint8_t *last) {
  v128_t gather = layout->gather;
  if (__builtin_expect(at > last, 0)) {
    gather = wasm_i8x16_add(gather, hold(wasm_i8x16_splat((int8_t)(at - last))));
    at = last;
  }
  return wasm_u32x4_shr(wasm_i32x4_mul(wasm_i8x16_swizzle(wasm_v128_load(at), gather), layout->to_bit_6), 6);
}

/* The i-th eight of 256 narrow values, in 16-bit lanes. */
PQ_INLINE v128_t read_eight(const layout *layout, const uint8_t *bytes, size_t i, unsigned bits) {
  const v128_t fields = read_group(layout, bytes + i * bits, bytes + 32 * bits - 16);
  const int32_t mask = (1 << bits) - 1;
  return (fields & splat32(mask)) | (wasm_i32x4_mul(fields, splat32(1 << (16 - bits))) & splat32(mask << 16));
}

/* Groups are written 16 bytes at a time, so they go here first. */
typedef uint8_t packing_buffer[32 * 20 + 16];

/* In: no stray bits. Not for a group of one byte, where all four fields meet. */
PQ_INLINE void write_group(const layout *layout, uint8_t *at, v128_t fields) {
  const v128_t moved = wasm_i32x4_mul(fields, layout->to_offset);
  wasm_v128_store(at, wasm_i8x16_swizzle(moved, layout->even) | wasm_i8x16_swizzle(moved, layout->odd));
}

PQ_INLINE void write_eight(const layout *layout, packing_buffer buffer, size_t i, unsigned bits, v128_t values) {
  write_group(layout, buffer + i * bits, wasm_i32x4_dot_i16x8(values, splat32(1 | 1 << (16 + bits))));
}

#endif
