/* Eight values of up to 24 bits, to and from `bits` bytes, lowest bit first. With a constant `bits`, each compiles to
 * straight shifts. */
#ifndef PQ_PORTABLE_BITS_H
#define PQ_PORTABLE_BITS_H

#include <stdint.h>
#include <string.h>

#include "core/compiler.h"

PQ_INLINE void pack_eight(uint8_t *bytes, const uint32_t *values, unsigned bits) {
  uint64_t word = 0;
  PQ_UNROLL
  for (unsigned i = 0; i < 8; i++) {
    const unsigned shift = i * bits % 64;
    word |= (uint64_t)values[i] << shift;
    if (shift + bits >= 64) {
      memcpy(bytes + (size_t)(i * bits / 64) * 8, &word, 8);
      word = (uint64_t)values[i] >> (64 - shift);
    }
  }
  memcpy(bytes + (size_t)(bits / 8) * 8, &word, bits % 8);
}

PQ_INLINE void unpack_eight(uint32_t *values, const uint8_t *bytes, unsigned bits) {
  PQ_UNROLL
  for (unsigned i = 0; i < 8; i++) {
    /* The four bytes around the value, moved back where they would pass the end. */
    const unsigned size = bits < 4 ? bits : 4;
    const unsigned start = i * bits / 8 < bits - size ? i * bits / 8 : bits - size;
    uint32_t word = 0;
    memcpy(&word, bytes + start, size);
    values[i] = word >> (i * bits - 8 * start) & ((1U << bits) - 1);
  }
}

#endif
