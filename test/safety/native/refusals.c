/* The flat ABI's refusals that JavaScript cannot bring about, because the addon aligns its own memory. Prints a status
 * for each. */
#include <stdio.h>
#include <string.h>

#include "backends/backend.h"

enum { SLOT_BYTES = 96 << 10, KEY = 64 };

static alignas(PQ_ALIGNMENT) uint8_t workspace[PQ_WORKSPACE_BYTES + PQ_ALIGNMENT], memory[SLOT_BYTES + PQ_ALIGNMENT];
static uint8_t arena[4096];

/* An ML-KEM public key of all zeros is a valid one. */
static void try(const char *what, const pq_backend *backend, void *scratch, size_t arena_size, size_t slot_offset) {
  const pq_request request = {PQ_PREPARE_PUBLIC, PQ_ALGORITHM(PQ_ML_KEM, 0), 1};
  const pq_request_item item = {.key = KEY};
  memcpy(arena, &request, sizeof request);
  memcpy(arena + sizeof request, &item, sizeof item);
  printf("%s: %d\n", what,
         pq_run(backend, scratch, arena, arena_size, &(pq_slot){memory + slot_offset, SLOT_BYTES}, 1));
}

int main(void) {
  for (uint32_t id = 0; id < PQ_BACKEND_COUNT; id++) {
    const pq_backend *backend;
    if (pq_open(&backend, id, PQ_ML_KEM, workspace) != PQ_OK) continue;
    try("sound", backend, workspace, sizeof arena, 0);
    try("no back end", NULL, workspace, sizeof arena, 0);
    try("no workspace", backend, NULL, sizeof arena, 0);
    try("half a header", backend, workspace, sizeof(pq_request) - 1, 0);
    try("half an item", backend, workspace, sizeof(pq_request) + sizeof(pq_request_item) - 1, 0);
    for (size_t offset = 1; offset < PQ_ALIGNMENT; offset *= 2) {
      const pq_backend *unopened;
      try("misaligned workspace", backend, workspace + offset, sizeof arena, 0);
      try("misaligned slot", backend, workspace, sizeof arena, offset);
      printf("opening with a misaligned workspace: %d\n", pq_open(&unopened, id, PQ_ML_KEM, workspace + offset));
    }
  }
  return 0;
}
