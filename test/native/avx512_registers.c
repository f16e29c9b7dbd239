/* Fills every vector and mask register, and prints how many bytes of them are not zero: before and after the AVX-512
 * back end clears them. */
#include <stdio.h>

#include "backends/backend.h"

#define EACH_VECTOR ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
#define EACH_MASK ".irp n, 0,1,2,3,4,5,6,7\n"

static uint8_t dump[32 * 64 + 8 * 8];

static void leave_alone(void) {}

/* Nothing is live in a vector register here, and the compiler has no reason to touch one between the statements. */
static __attribute__((noinline)) size_t bytes_left(void (*clear)(void)) {
  __asm__ volatile(EACH_VECTOR "vpternlogd $0xff, %%zmm\\n, %%zmm\\n, %%zmm\\n\n.endr" ::: "memory");
  __asm__ volatile(EACH_MASK "kxnorq %%k\\n, %%k\\n, %%k\\n\n.endr" ::: "memory");
  clear();
  __asm__ volatile(EACH_VECTOR "vmovdqu64 %%zmm\\n, 64 * \\n(%0)\n.endr" : : "r"(dump) : "memory");
  __asm__ volatile(EACH_MASK "kmovq %%k\\n, 2048 + 8 * \\n(%0)\n.endr" : : "r"(dump) : "memory");
  size_t left = 0;
  for (size_t i = 0; i < sizeof dump; i++) left += dump[i] != 0;
  return left;
}

int main(void) {
  const pq_backend *backend = pq_find_backend(PQ_AVX512);
  if (backend == NULL) return 1;
  const size_t before = bytes_left(leave_alone);
  printf("%zu %zu\n", before, bytes_left(backend->clear_registers));
  return 0;
}
