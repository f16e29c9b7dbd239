/* The tables that would compress worst. A module works them out as it opens, which spares a bundle up to 3 KB, and
 * its self-test then checks them. All of this is public. */
#include "kernels.h"

alignas(16) uint8_t pq_wasm_compactions[256 * 16];

void pq_wasm_make_compactions(void) {
  for (unsigned mask = 0; mask < 256; mask++) {
    uint8_t *row = pq_wasm_compactions + 16 * mask;
    for (uint8_t byte = 0; byte < 16; byte++) {
      if (mask >> (byte >> 1) & 1) *row++ = byte;
    }
  }
}

typedef struct {
  uint32_t quotient, remainder;
} division;

/* By long division, because no module may hold a division instruction. The quotient is modulo 2^32. */
static PQ_NOINLINE division divide(uint64_t dividend, uint32_t q) {
  division result = {0};
  for (int bit = 55; bit >= 0; bit--) {
    result.remainder = 2 * result.remainder + (uint32_t)(dividend >> bit & 1);
    const uint32_t fits = result.remainder >= q;
    result.remainder -= fits * q;
    result.quotient = 2 * result.quotient + fits;
  }
  return result;
}

static uint32_t product(uint32_t a, uint32_t b, uint32_t q) { return divide((uint64_t)a * b, q).remainder; }

/* Stores x mod+- q, and `distance` further on its Barrett quotient, which is rounded. */
static PQ_NOINLINE void store_root(uint32_t *unit, size_t distance, uint32_t x, const pq_wasm_ring *ring) {
  const uint32_t q = ring->q, above = x > q / 2;
  const uint32_t quotient = divide(((uint64_t)x << ring->quotient_bits) + q / 2, q).quotient;
  const uint32_t values[] = {x - above * q, quotient - (uint32_t)((uint64_t)above << ring->quotient_bits)};
  for (size_t i = 0; i < 2; i++) unit[i * distance] = ring->paired ? (values[i] & 0xffff) * 0x10001 : values[i];
}

void pq_wasm_make_roots(uint32_t *table, const pq_wasm_ring *ring) {
  const size_t count = (size_t)1 << ring->layers, distance = count + SCALED_ROOTS;
  uint32_t power = 1;
  for (uint32_t exponent = 0; exponent < count; exponent++) {
    size_t i = 0;
    for (unsigned bit = 0; bit < ring->layers; bit++) i = 2 * i + (exponent >> bit & 1);
    store_root(table + i, distance, power, ring);
    if (i < SCALED_ROOTS) store_root(table + count + i, distance, product(power, ring->scale, ring->q), ring);
    power = product(power, ring->zeta, ring->q);
  }
}
