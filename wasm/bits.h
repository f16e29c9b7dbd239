/* Packing and unpacking at any width, by one piece of code. The unit is a group: four fields of up to 26 bits, one in
 * each 32-bit lane, that fill a whole number of bytes. A field is one wide value, or two narrow ones of up to 13 bits.
 * Widths are public. */
#ifndef PQ_WASM_BITS_H
#define PQ_WASM_BITS_H

#include <string.h>

#include "kernels.h"
#include "simd.h"

enum { NARROW_BITS = 13 };

/* A field starts 0, 2, 4 or 6 bits into a byte. Lanes cannot shift by different counts, so they multiply. */
typedef struct {
  v128_t gather;              /* each field's four bytes */
  v128_t to_bit_6;            /* moves each field up to start at bit 6 */
  v128_t to_offset;           /* moves each field up from bit 0 to where it starts */
  v128_t even, odd;           /* where the bytes of alternate fields go: neighbours share a byte */
  v128_t first, lift, second; /* for reading: masks for a field's values, and what moves the second up to bit 16 */
} layout;

/* The table has a row for each size of group, from 1 to 13 bytes. */
PQ_INLINE layout layout_of(unsigned bits) {
  const v128_t *row = (const v128_t *)pq_wasm_layouts + 5 * ((bits <= NARROW_BITS ? bits : bits / 2) - 1);
  const uint32_t mask = (1U << bits) - 1;
  return (layout){
      .gather = load(row, 0),
      .to_bit_6 = load(row, 1),
      .to_offset = load(row, 2),
      .even = load(row, 3),
      .odd = load(row, 4),
      .first = splat32((int32_t)mask),
      .lift = splat32(1 << 16 >> bits),
      .second = splat32((int32_t)(mask << 16)),
  };
}

/* The four fields of the group at `at`, each below stray bits, in a string whose last 16 bytes start at `last`. */
PQ_INLINE v128_t read_group(const layout *layout, const uint8_t *at, const uint8_t *last) {
  v128_t gather = layout->gather;
  if (__builtin_expect(at > last, 0)) {
    gather = wasm_i8x16_add(gather, hold(wasm_i8x16_splat((int8_t)(at - last))));
    at = last;
  }
  return wasm_u32x4_shr(wasm_i32x4_mul(swizzle(wasm_v128_load(at), gather), layout->to_bit_6), 6);
}

/* The i-th eight of 256 narrow values, in 16-bit lanes. */
PQ_INLINE v128_t read_eight(const layout *layout, const uint8_t *bytes, size_t i, unsigned bits) {
  const v128_t fields = read_group(layout, bytes + i * bits, bytes + 32 * bits - 16);
  return (fields & layout->first) | (wasm_i32x4_mul(fields, layout->lift) & layout->second);
}

/* The i-th four of 256 wide values. */
PQ_INLINE v128_t read_four(const layout *layout, const uint8_t *bytes, size_t i, unsigned bits) {
  return read_group(layout, bytes + i * (bits / 2), bytes + 32 * bits - 16) & layout->first;
}

/* Groups are written 16 bytes at a time, so they go here first. */
typedef uint8_t packing_buffer[32 * 20 + 16];

/* In: no stray bits. Not for a group of one byte, where all four fields meet. */
PQ_INLINE void write_group(const layout *layout, uint8_t *at, v128_t fields) {
  const v128_t moved = wasm_i32x4_mul(fields, layout->to_offset);
  wasm_v128_store(at, swizzle(moved, layout->even) | swizzle(moved, layout->odd));
}

PQ_INLINE void write_eight(const layout *layout, packing_buffer buffer, size_t i, unsigned bits, v128_t values) {
  write_group(layout, buffer + i * bits, wasm_i32x4_dot_i16x8(values, splat32(1 | 1 << (16 + bits))));
}

#endif
