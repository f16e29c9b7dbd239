/* What the counted program needs from the implementation that it is linked with. */
#ifndef PQ_COUNTS_PROGRAM_H
#define PQ_COUNTS_PROGRAM_H

#include <stdbool.h>

#include "pqmagic.h"

typedef struct {
  pq_request request;
  pq_request_item item;
} single_request;

/* Whether the implementation can run here. Only pqmagic heeds the back end's id. */
bool choose(uint32_t backend);

/* Runs the single_request at the start of an aligned arena, and gives its status. */
uint32_t perform(uint8_t *arena, size_t size);

#endif
