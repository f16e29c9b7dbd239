/* What the rejection samplers share. Which candidates are accepted is public. */
#ifndef PQ_NEON_REJECTION_H
#define PQ_NEON_REJECTION_H

#include "lanes.h"

/* For each mask of eight lanes, the bytes that bring those lanes to the front: lanes of 16 bits, and of 8. */
extern const uint8_t pq_neon_compaction[256 * 16], pq_neon_byte_compaction[256 * 8];

/* Stores a vector with the accepted lanes in front, and returns the end of those. */
PQ_INLINE uint8_t *store_accepted_vartime(uint8_t *to, uint16x8_t lanes, uint16x8_t accepted) {
  /* One sum gives both the mask and the number of bytes. */
  const size_t sum = vaddvq_u16(accepted & (uint16x8_t){0x201, 0x202, 0x204, 0x208, 0x210, 0x220, 0x240, 0x280});
  vst1q_u8(to, vqtbl1q_u8((uint8x16_t)lanes, vld1q_u8(pq_neon_compaction + 16 * (sum & 0xff))));
  return to + (sum >> 8);
}

/* Stores at most eight coefficients, with the accepted ones of a group in front, and returns the end of those. */
typedef uint8_t *group_taker(uint8_t *to, const void *source, size_t group);

/* A pq_sampler over `groups` groups, for coefficients of `width` bytes. */
PQ_INLINE size_t fill_vartime(void *polynomial, size_t filled, size_t width, group_taker *take, const void *source,
                              size_t groups) {
  uint8_t *const start = polynomial, *const last = start + (PQ_N - 8) * width, *to = start + filled * width;
  size_t group = 0;
  while (to <= last) {
    to = take(to, source, group);
    if (++group == groups) return (size_t)(to - start) / width;
  }
  /* The last eight coefficients are finished in a copy that has room to run over. */
  uint8_t tail[16 * sizeof(int32_t)], *const end = tail + 8 * width;
  memcpy(tail, last, 8 * width);
  for (to = tail + (to - last); to < end && group < groups; group++) to = take(to, source, group);
  memcpy(last, tail, 8 * width);
  return to < end ? PQ_N - (size_t)(end - to) / width : PQ_N;
}

#endif
