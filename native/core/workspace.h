/* The caller's scratch memory, handed out from both ends: secrets from the bottom, public data from the top. pq_run
 * wipes the secret end on its one way out, so a scheme may return from anywhere. */
#ifndef PQ_WORKSPACE_H
#define PQ_WORKSPACE_H

#include "compiler.h"
#include "pqmagic.h"

typedef struct {
  uint8_t *secret_end, *public_start;
} workspace_mark;

typedef struct {
  workspace_mark free;  /* what lies between these is not in use */
  uint8_t *secret_peak; /* the highest that secret_end has been */
} pq_workspace;

/* Aligned, uninitialised memory. How much an operation takes depends only on its parameter set and its group, never
 * on the bytes of an operand, and the tests run the largest group of each. */
void *pq_secret_memory(pq_workspace *workspace, size_t size);
void *pq_public_memory(pq_workspace *workspace, size_t size);

#define SECRET_ARRAY(context, type, count) ((type *)pq_secret_memory(&(context)->workspace, sizeof(type) * (count)))
#define PUBLIC_ARRAY(context, type, count) ((type *)pq_public_memory(&(context)->workspace, sizeof(type) * (count)))

#endif
