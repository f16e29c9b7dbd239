/* All of the C library that the core uses. An engine leaves WebAssembly to run memory.copy and memory.fill, so the
 * module is compiled without them, and they serve only for long runs. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wasm_simd128.h>

#define LIBRARY __attribute__((no_builtin))
#define BULK static __attribute__((noinline, target("bulk-memory,bulk-memory-opt")))

enum { LONG_RUN = 512 };

BULK void copy_long(void *to, const void *from, size_t size) { __builtin_memmove(to, from, size); }
BULK void fill_long(void *to, int byte, size_t size) { __builtin_memset(to, byte, size); }

LIBRARY void *memcpy(void *restrict out, const void *restrict in, size_t size) {
  uint8_t *to = out;
  const uint8_t *from = in;
  if (size > LONG_RUN) {
    copy_long(to, from, size);
  } else if (size >= 16) {
    for (size_t i = 0; i < size - 16; i += 16) wasm_v128_store(to + i, wasm_v128_load(from + i));
    wasm_v128_store(to + size - 16, wasm_v128_load(from + size - 16));
  } else {
    for (size_t i = 0; i < size; i++) to[i] = from[i];
  }
  return out;
}

LIBRARY void *memmove(void *out, const void *in, size_t size) {
  copy_long(out, in, size);
  return out;
}

LIBRARY void *memset(void *out, int byte, size_t size) {
  fill_long(out, byte, size);
  return out;
}

/* The core compares only public bytes with this. */
LIBRARY int memcmp(const void *left, const void *right, size_t size) {
  const uint8_t *a = left, *b = right;
  for (size_t i = 0; i < size; i++) {
    if (a[i] != b[i]) return a[i] - b[i];
  }
  return 0;
}

LIBRARY void abort(void) { __builtin_trap(); }
