/* Prints what each request leaves behind: hashes of the workspace, the dead stack and the registers, then how deep the
 * core's frames went and how deep the wipe reached. */
#include <inttypes.h>

#include "harness.h"

enum { PAINT = 0xa5 };

alignas(64) uint8_t captured_registers[4096];
static alignas(64) uint8_t stack[16384];
static void (*clear_registers)(void);
static size_t frames_depth;
static bool wide;

/* In capture.S. Calls a function on another stack with every register zero, and saves the registers that it leaves.
 * `wide` adds those of AVX-512 or of RISC-V's V. */
void call_and_capture(void (*function)(void), uint8_t *stack_top, bool wide);

static uint64_t hash(const uint8_t *bytes, size_t size) {
  uint64_t sum = 0;
  for (size_t i = 0; i < size; i += 8) {
    uint64_t word;
    memcpy(&word, bytes + i, sizeof word);
    sum = ((sum << 23 | sum >> 41) ^ word) * 0x9e3779b97f4a7c15;
  }
  return sum;
}

static size_t depth(void) {
  size_t untouched = 0;
  while (stack[untouched] == PAINT) untouched++;
  return sizeof stack - untouched;
}

/* Registers are cleared after the last kernel has returned, and before the stack is wiped. */
static void measure_and_clear(void) {
  frames_depth = depth();
  if (clear_registers != NULL) clear_registers();
}

static void observe(void) {
  memset(stack, PAINT, sizeof stack);
  call_and_capture(run_request, stack + sizeof stack, wide);
  printf("%" PRIx64 " %" PRIx64 " %" PRIx64 " %zu %zu\n", hash(workspace, sizeof workspace), hash(stack, sizeof stack),
         hash(captured_registers, sizeof captured_registers), frames_depth, depth());
}

void examine(void) {
  const pq_backend *rvv = pq_find_backend(PQ_RVV);
  wide = backend_id == PQ_AVX512 || (rvv != NULL && rvv->mlkem != pq_portable_backend()->mlkem);
  clear_registers = backend.clear_registers;
  backend.clear_registers = measure_and_clear;
  replay(observe);
}
