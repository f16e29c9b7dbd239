#include "ct.h"

void pq_declassify(const void *bytes, size_t size) {
  (void)bytes;
  (void)size;
}
