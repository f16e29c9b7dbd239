#include "mldsa_hint.h"

#include <string.h>

static uint32_t count_bits(uint64_t word) {
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  word = (word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f;
  return (uint32_t)(word * 0x0101010101010101 >> 56);
}

static uint32_t lowest_bit_vartime(uint64_t word) {
#ifdef __GNUC__
  return (uint32_t)__builtin_ctzll(word);
#else
  return count_bits(~word & (word - 1));
#endif
}

static uint64_t word_at(const mldsa_hint *hint, size_t bit) {
  uint64_t word;
  memcpy(&word, hint->bits + bit / 8, sizeof word);
  return word;
}

uint32_t pq_hint_weight(const mldsa_hint *hints, size_t k) {
  uint32_t weight = 0;
  for (size_t i = 0; i < k; i++) {
    for (size_t bit = 0; bit < PQ_N; bit += 64) weight += count_bits(word_at(&hints[i], bit));
  }
  return weight;
}

void pq_pack_hints_vartime(uint8_t *packed, const mldsa_hint *hints, size_t k, size_t omega) {
  size_t total = 0;
  memset(packed, 0, omega);
  for (size_t i = 0; i < k; i++) {
    for (size_t bit = 0; bit < PQ_N; bit += 64) {
      for (uint64_t word = word_at(&hints[i], bit); word != 0; word &= word - 1) {
        packed[total++] = (uint8_t)(bit + lowest_bit_vartime(word));
      }
    }
    packed[omega + i] = (uint8_t)total;
  }
}

bool pq_hints_well_formed_vartime(const uint8_t *packed, size_t k, size_t omega) {
  size_t start = 0;
  for (size_t i = 0; i < k; i++) {
    const size_t end = packed[omega + i];
    if (end < start || end > omega) return false;
    for (size_t j = start + 1; j < end; j++) {
      if (packed[j - 1] >= packed[j]) return false;
    }
    start = end;
  }
  for (size_t j = start; j < omega; j++) {
    if (packed[j] != 0) return false;
  }
  return true;
}

void pq_use_hint_vartime(mldsa_high *high, const mldsa_poly *low, const uint8_t *indices, size_t count,
                         const mldsa_rounding *rounding) {
  const int32_t steps = rounding->steps;
  for (size_t j = 0; j < count; j++) {
    const size_t at = indices[j];
    const int32_t moved = high->c[at] + (low->c[at] > 0 ? 1 : steps - 1);
    high->c[at] = (uint8_t)(moved >= steps ? moved - steps : moved);
  }
}
