/* What the programs that look for leaks share: requests whose secret bytes are marked, and memory to run them in. */
#ifndef PQ_SAFETY_HARNESS_H
#define PQ_SAFETY_HARNESS_H

#include <stdio.h>
#include <string.h>

#include "backends/backend.h"

typedef struct {
  uint32_t offset, length;
} span;

typedef struct {
  uint32_t size, secret_count;
  span *secrets;
  uint8_t *bytes;
} marked_request;

extern marked_request requests[];
extern size_t request_count;
extern uint32_t backend_id;
extern pq_backend backend;
extern uint8_t arena[], workspace[PQ_WORKSPACE_BYTES];

_Noreturn void die(const char *why);

/* Copies a request into the arena, and runs the one that is there, which must succeed. */
void load_request(const marked_request *request);
void run_request(void);

/* Each program's own part. */
void examine(void);

/* From replay.c: loads every request in turn and calls `observe`, once for each choice of secrets. */
void replay(void (*observe)(void));

#endif
