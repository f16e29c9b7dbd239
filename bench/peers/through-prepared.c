/* pqmagic's flat ABI, with each request's key prepared beforehand. */
#include "../counts/program.h"
#include "backends/backend.h"

static const pq_backend *backend;
static alignas(PQ_ALIGNMENT) uint8_t workspace[PQ_WORKSPACE_BYTES], key[1 << 17];
static const pq_slot slot = {key, sizeof key};

bool choose(uint32_t id) {
  backend = pq_find_backend(id);
  return backend != NULL;
}

/* Fills the slot from the request's raw key, and makes the request use it. */
void prepare(uint8_t *arena, size_t size) {
  single_request *head = (single_request *)arena;
  const single_request original = *head;
  const uint32_t operation = original.request.operation;
  head->request.operation = operation == PQ_DECAPSULATE || operation == PQ_SIGN ? PQ_PREPARE_SECRET : PQ_PREPARE_PUBLIC;
  head->item.output = 0;
  pq_run(backend, workspace, arena, size, &slot, 1);
  *head = original;
  head->item.flags = PQ_PREPARED;
  head->item.key = 0;
}

uint32_t perform(uint8_t *arena, size_t size) {
  const pq_status status = pq_run(backend, workspace, arena, size, &slot, 1);
  return status != PQ_OK ? status : ((const single_request *)arena)->item.status;
}
