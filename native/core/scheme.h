/* What the flat ABI asks of a scheme. By the time that a scheme runs, every operand is known to be in bounds. */
#ifndef PQ_SCHEME_H
#define PQ_SCHEME_H

#include "backends/backend.h"
#include "hash/sponge.h"
#include "workspace.h"

enum {
  PQ_GROUP = KECCAK_MAX_LANES, /* the most items that a scheme takes at once: enough to fill every lane */
  PQ_SHARED_SECRET_BYTES = 32,
  PQ_MU_BYTES = 64,
};

typedef struct {
  const mlkem_kernels *mlkem;
  const mldsa_kernels *mldsa;
  void (*wipe)(void *bytes, size_t size);
  pq_lanes lanes;
  pq_workspace workspace;
} pq_context;

/* A pq_request_item with its offsets resolved. */
typedef struct {
  const uint8_t *key; /* raw, or NULL where `prepared` is the key */
  void *prepared;     /* aligned; the output of the two preparing operations */
  const uint8_t *input, *message;
  size_t message_length;
  bool message_is_mu;
  uint8_t *output, *secret;
  pq_status status;
} pq_item;

typedef struct pq_scheme pq_scheme;

/* Runs 1 to PQ_GROUP items, and leaves no job queued. On a bad key it returns at once, through pq_refuse. */
typedef pq_status pq_routine(pq_context *context, const pq_scheme *scheme, pq_item *items, size_t count);

struct pq_scheme {
  /* In bytes. `text` is a ciphertext or a signature. */
  size_t seed, public_key, secret_key, randomness, text, prepared_public, prepared_secret;
  /* By pq_operation, up to PQ_VERIFY; NULL for what the scheme does not do. */
  pq_routine *const *routines;
  const void *parameters;
};

PQ_INLINE pq_status pq_refuse(pq_item *item, pq_status status) {
  item->status = status;
  return status;
}

extern const pq_scheme pq_mlkem512, pq_mlkem768, pq_mlkem1024, pq_mldsa44, pq_mldsa65, pq_mldsa87, pq_xwing;

#endif
