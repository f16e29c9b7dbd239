/* Reading a table at a secret index, in plain C. */
#ifndef PQ_LOOK_UP_H
#define PQ_LOOK_UP_H

#include "words.h"

/* Reads every entry, and keeps one. `size` is a constant multiple of 32, up to 192. */
PQ_INLINE void look_up(void *out, const void *table, size_t size, uint32_t entries, uint32_t index) {
  uint64_t kept[192 / 8] = {0};
  const uint8_t *entry = table;
  for (uint32_t n = 0; n < entries; n++, entry += size) {
    const uint64_t mask = mask_of(((n ^ index) - 1) >> 31);
    PQ_UNROLL
    for (size_t i = 0; i < size / 8; i++) {
      uint64_t word;
      memcpy(&word, entry + 8 * i, 8);
      kept[i] |= mask & word;
    }
  }
  memcpy(out, kept, size);
}

#endif
