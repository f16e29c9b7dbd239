#include "scalar.h"

uint32_t pq_choose_scalar(uint8_t *scalar, const uint8_t *seed, size_t seed_size, const uint8_t *order, size_t size) {
  uint32_t found = 0;
  memset(scalar, 0, size);
  for (const uint8_t *candidate = seed; candidate < seed + seed_size; candidate += size) {
    uint32_t below = 0, any = 0;
    for (size_t i = size; i-- > 0;) {
      below = ((uint32_t)candidate[i] - order[i] - below) >> 31;
      any |= candidate[i];
    }
    const uint32_t fits = ct_barrier(below) & ct_barrier(0 - any) >> 31;
    pq_select(scalar, 0 - (fits & ~found), candidate, scalar, size);
    found |= fits;
  }
  return found;
}

void pq_scalar_signs(uint8_t *signs, int count, const uint8_t *scalar, const uint8_t *order, size_t size) {
  const uint32_t even = ct_barrier((scalar[size - 1] & 1U) - 1);
  uint32_t carry = 0;
  memset(signs, 0, SIGN_BYTES);
  for (size_t i = 0; i < size; i++, carry >>= 8) {
    carry += scalar[size - 1 - i] + (order[size - 1 - i] & even);
    signs[i] = (uint8_t)carry;
  }
  signs[size] = (uint8_t)carry;
  signs[count >> 3] |= (uint8_t)(1 << (count & 7));
}
