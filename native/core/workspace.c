#include "workspace.h"

#include <stdlib.h>

/* Running out would be a fault in a scheme, and stopping is safer than writing over live memory. */
static size_t reserve(const pq_workspace *workspace, size_t size) {
  const size_t rounded = (size + PQ_ALIGNMENT - 1) & ~(size_t)(PQ_ALIGNMENT - 1);
  if (rounded > (size_t)(workspace->free.public_start - workspace->free.secret_end)) abort();
  return rounded;
}

void *pq_secret_memory(pq_workspace *workspace, size_t size) {
  uint8_t *memory = workspace->free.secret_end;
  workspace->free.secret_end += reserve(workspace, size);
  if (workspace->free.secret_end > workspace->secret_peak) workspace->secret_peak = workspace->free.secret_end;
  return memory;
}

void *pq_public_memory(pq_workspace *workspace, size_t size) {
  workspace->free.public_start -= reserve(workspace, size);
  return workspace->free.public_start;
}
