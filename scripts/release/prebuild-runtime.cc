/* All that the addon needs of a C++ library. With it a prebuild depends on the C library alone, of any age. */
#include <stdlib.h>

static void *Allocate(size_t size) {
  void *memory = malloc(size > 0 ? size : 1);
  if (memory == nullptr) abort(); /* as the standard operator does when nothing catches */
  return memory;
}

void *operator new(size_t size) { return Allocate(size); }
void *operator new[](size_t size) { return Allocate(size); }
void operator delete(void *memory) noexcept { free(memory); }
void operator delete[](void *memory) noexcept { free(memory); }
void operator delete(void *memory, size_t /*size*/) noexcept { free(memory); }
void operator delete[](void *memory, size_t /*size*/) noexcept { free(memory); }

extern "C" void __cxa_pure_virtual() { abort(); }
