/* Requests go straight to the flat ABI, with every check and wipe that a user's call gets. */
#include "backends/backend.h"
#include "program.h"

static const pq_backend *backend;
static alignas(PQ_ALIGNMENT) uint8_t workspace[PQ_WORKSPACE_BYTES];

/* Not pq_open: a single-stepping emulator would take seconds over its self-test, and the outputs are checked anyway. */
bool choose(uint32_t id) {
  backend = pq_find_backend(id);
  return backend != NULL;
}

uint32_t perform(uint8_t *arena, size_t size) {
  const pq_status status = pq_run(backend, workspace, arena, size, NULL, 0);
  return status != PQ_OK ? status : ((const single_request *)arena)->item.status;
}
