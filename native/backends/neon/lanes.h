/* Moving values between lanes and bit strings. With constant arguments, every shuffle here is a constant. */
#ifndef PQ_NEON_LANES_H
#define PQ_NEON_LANES_H

#include <arm_neon.h>
#include <string.h>

#include "backends/backend.h"
#include "core/compiler.h"

/* Stops the compiler from merging the steps on either side of a vector, where it would make them longer. */
#define KEEP(v) __asm__("" : "+w"(v))

/* Moves a pointer on, and hides it, so that the compiler folds the step into the access before it. */
#define ADVANCE(pointer, step)   \
  do {                           \
    (pointer) += (step);         \
    __asm__("" : "+r"(pointer)); \
  } while (0)

/* The low halves of the lanes of two vectors. */
PQ_INLINE uint16x8_t narrow32(int32x4_t a, int32x4_t b) { return vuzp1q_u16((uint16x8_t)a, (uint16x8_t)b); }
PQ_INLINE uint8x16_t narrow16(uint16x8_t a, uint16x8_t b) { return vuzp1q_u8((uint8x16_t)a, (uint8x16_t)b); }

/* One bit from each byte of four masks. */
PQ_INLINE uint8x8_t gather_bits(const uint8x16_t *masks) {
  const uint8x16_t bit = (uint8x16_t)vdupq_n_u64(0x8040201008040201);
  const uint8x16_t fours =
      vpaddq_u8(vpaddq_u8(masks[0] & bit, masks[1] & bit), vpaddq_u8(masks[2] & bit, masks[3] & bit));
  return vget_low_u8(vpaddq_u8(fours, fours));
}

/* The 16 bytes from bit `*first` of a string of `size` bytes, or its last 16. Makes `*first` count from those. */
PQ_INLINE uint8x16_t load_window(const uint8_t *bytes, unsigned size, unsigned *first) {
  const unsigned start = *first / 8 < size - 16 ? *first / 8 : size - 16;
  *first -= 8 * start;
  return vld1q_u8(bytes + start);
}

/* Values 8 group to 8 group + 7, of at most 12 bits, from a string of `size` >= 16 bytes. Each is shifted left by
 * `up`. */
PQ_INLINE uint16x8_t unpack_eight(const uint8_t *bytes, unsigned size, unsigned group, unsigned bits, unsigned up) {
  unsigned first = 8 * group * bits;
  const uint8x16_t window = load_window(bytes, size, &first);
  const uint16x8_t position = (uint16x8_t){0, 1, 2, 3, 4, 5, 6, 7} * (uint16_t)bits + (uint16_t)first;
  const uint16x8_t index = (position >> 3) * 0x0101 + 0x0100;
  const int16x8_t shift = (int16_t)up - (int16x8_t)(position & 7);
  uint16x8_t values = vshlq_u16((uint16x8_t)vqtbl1q_u8(window, (uint8x16_t)index), shift);
  if (bits == 11) { /* these can reach into a third byte */
    values |= vshlq_u16((uint16x8_t)vqtbl1q_u8(window, (uint8x16_t)(index + 0x0101)), shift + 8);
  }
  return values & (uint16_t)(((1U << bits) - 1) << up);
}

/* The same for four values of at most 25 bits. */
PQ_INLINE uint32x4_t unpack_four(const uint8_t *bytes, unsigned size, unsigned group, unsigned bits) {
  unsigned first = 4 * group * bits;
  const uint8x16_t window = load_window(bytes, size, &first);
  const uint32x4_t position = (uint32x4_t){0, 1, 2, 3} * bits + first;
  const uint32x4_t index = (position >> 3) * 0x01010101 + 0x03020100;
  return vshlq_u32((uint32x4_t)vqtbl1q_u8(window, (uint8x16_t)index), -(int32x4_t)(position & 7)) & ((1U << bits) - 1);
}

/* Bits from `a` where the mask is set and from `b` elsewhere. Clang makes three steps of the intrinsic in a loop. */
PQ_INLINE uint8x16_t blend(uint8x16_t mask, uint8x16_t a, uint8x16_t b) {
  __asm__("bif %0.16b, %1.16b, %2.16b" : "+w"(a) : "w"(b), "w"(mask));
  return a;
}

/* Packs the low `bits` of four lanes into the first bytes. The rest is arbitrary. `bits` is even. */
PQ_INLINE uint8x16_t pack_four(uint32x4_t values, unsigned bits) {
  const uint8x16_t byte = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  if (bits == 24) return vqtbl1q_u8((uint8x16_t)values, (uint8x16_t){0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14});
  const uint8x16_t moved = (uint8x16_t)((uint64x2_t)values >> (32 - bits));
  const uint8x16_t pairs = blend((uint8x16_t)vdupq_n_u64((1U << bits) - 1), (uint8x16_t)values, moved);
  const uint8_t whole = (uint8_t)(bits / 4);
  const uint8x16_t second = byte + (uint8_t)(8 - whole);
  if (bits % 4 == 0) {
    const uint8x16_t in_first = (uint8x16_t)(byte < whole);
    return vqtbl1q_u8(pairs, (byte & in_first) | (second & ~in_first));
  }
  /* The two pairs meet in the middle of a byte. */
  const uint8x16_t first_bits = (uint8x16_t)(uint64x2_t){(1ULL << 2 * bits) - 1, 0};
  return blend(first_bits, pairs, vqtbl1q_u8((uint8x16_t)((uint64x2_t)pairs << 4), second));
}

/* The same for eight lanes and any `bits` below 16. */
PQ_INLINE uint8x16_t pack_eight(uint16x8_t values, unsigned bits) {
  const uint8x16_t moved = (uint8x16_t)((uint32x4_t)values >> (16 - bits));
  return pack_four((uint32x4_t)blend((uint8x16_t)vdupq_n_u32((1U << bits) - 1), (uint8x16_t)values, moved), 2 * bits);
}

/* And for sixteen, with `bits` below 8. */
PQ_INLINE uint8x16_t pack_sixteen(uint8x16_t values, unsigned bits) {
  const uint8x16_t moved = (uint8x16_t)((uint16x8_t)values >> (8 - bits));
  return pack_eight((uint16x8_t)blend((uint8x16_t)vdupq_n_u16((uint16_t)((1U << bits) - 1)), values, moved), 2 * bits);
}

/* Stores `groups` packed groups of `size` bytes each. A store runs over into the next groups wherever there are any. */
PQ_INLINE void store_groups(uint8_t *bytes, const uint8x16_t *packed, unsigned groups, unsigned size, bool last) {
  PQ_UNROLL
  for (unsigned i = 0; i < groups; i++) {
    const unsigned wide = size > 8 ? 16 : 8;
    const uint8x16_t group = packed[i];
    memcpy(bytes + i * size, &group, last && (groups - i) * size < wide ? size : wide);
  }
}

#endif
