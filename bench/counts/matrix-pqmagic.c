/* Matrix expansion alone, in pqmagic. The scheme is included whole, as it does not export that step. */
#include "matrix.h"
#include "schemes/mldsa.c" /* NOLINT(bugprone-suspicious-include) */

static const pq_backend *backend;

bool choose(uint32_t id) {
  backend = pq_find_backend(id);
  return backend != NULL;
}

uint32_t perform(uint8_t *arena, size_t size) {
  (void)size;
  static alignas(PQ_ALIGNMENT) uint8_t workspace[PQ_WORKSPACE_BYTES];
  static mldsa_ntt matrix[MAX_K * MAX_L];
  const single_request *head = (const single_request *)arena;
  const parameters *p = &SETS[head->request.algorithm % PQ_FAMILY_ROWS];
  pq_context context = {
      .mldsa = backend->mldsa,
      .lanes = {.keccak = backend->keccak},
      .workspace = {.free = {workspace, workspace + sizeof workspace}},
  };
  start_matrix(&context, p, matrix, p->l, arena + head->item.input);
  pq_wait_all(&context.lanes);
  write_checksum(arena + head->item.output, (const int32_t *)matrix, p->k * p->l);
  return PQ_OK;
}
