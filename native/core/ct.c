#include "ct.h"

#include <stdalign.h>
#include <string.h>

/* More than the deepest chain of frames below pq_run. */
enum { STACK_WIPE_BYTES = 6144 };

PQ_INLINE uint64_t differing_bits(const uint8_t *a, const uint8_t *b, size_t size) {
  uint64_t difference = 0;
  for (size_t i = 0; i < size; i += 8) {
    uint64_t x, y;
    memcpy(&x, a + i, 8);
    memcpy(&y, b + i, 8);
    difference |= x ^ y;
  }
  return difference;
}

uint32_t pq_differ(const uint8_t *a, const uint8_t *b, size_t size) {
#ifdef __riscv
  /* Here a word is loaded byte by byte, unless the compiler knows that it is aligned. */
  const uint64_t difference = ((uintptr_t)a | (uintptr_t)b) % 8 == 0
                                  ? differing_bits(__builtin_assume_aligned(a, 8), __builtin_assume_aligned(b, 8), size)
                                  : differing_bits(a, b, size);
#else
  const uint64_t difference = differing_bits(a, b, size);
#endif
  const uint32_t folded = ct_barrier((uint32_t)difference | (uint32_t)(difference >> 32));
  return ct_barrier(0U - (ct_barrier(folded | (0U - folded)) >> 31));
}

void pq_select(uint8_t *out, uint32_t mask, const uint8_t *if_set, const uint8_t *if_clear, size_t size) {
  const uint8_t hidden = (uint8_t)ct_barrier(mask);
  for (size_t i = 0; i < size; i++) out[i] = (uint8_t)(if_clear[i] ^ (hidden & (if_set[i] ^ if_clear[i])));
}

void pq_wipe(void *bytes, size_t size) {
  /* Called through a volatile pointer, so that the compiler cannot prove the stores dead. */
  static void *(*const volatile fill)(void *, int, size_t) = memset;
  fill(bytes, 0, size);
}

PQ_NOINLINE void pq_wipe_stack(void (*wipe)(void *bytes, size_t size)) {
  alignas(64) uint8_t frames[STACK_WIPE_BYTES];
  wipe(frames, sizeof frames);
}
