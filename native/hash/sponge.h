/* SHA-3 and SHAKE (FIPS 202), as jobs that share the lanes of a back end's Keccak.
 *
 * Starting a job only queues it. Waiting for one runs permutations until it is done, and every lane that it leaves
 * free advances another job. So a scheme starts each hash as soon as its input is known and waits as late as it can,
 * and the long serial hashes cost next to nothing. A job's sponge, input and output stay in place until it is done. */
#ifndef PQ_SPONGE_H
#define PQ_SPONGE_H

#include <stdbool.h>
#include <string.h>

#include "backends/backend.h"
#include "core/compiler.h"

/* Each packs two numbers: the rate in bytes in its second byte, and the first byte of padding in its lowest. */
typedef enum {
  SHA3_256 = 136 << 8 | 0x06,
  SHA3_512 = 72 << 8 | 0x06,
  SHAKE128 = SHAKE128_RATE << 8 | 0x1f,
  SHAKE256 = SHAKE256_RATE << 8 | 0x1f,
} sponge_kind;

typedef struct pq_sponge {
  alignas(64) uint64_t state[KECCAK_WORDS];
  struct pq_sponge *next;
  const uint8_t *input;
  size_t input_left;
  void *output;
  pq_sampler *sampler;    /* NULL to copy bytes out */
  uint32_t given, wanted; /* bytes or coefficients */
  uint8_t rate, padding, position;
  bool input_ends, squeezing, queued;
} pq_sponge;

typedef struct {
  pq_sponge *first, *last;
  size_t count;
} sponge_queue;

typedef struct {
  const keccak_kernels *keccak;
  sponge_queue chains; /* serial hashes, which go first because nothing can shorten them */
  sponge_queue bulk;   /* the many independent expansions of a seed, which fill the other lanes */
  uint64_t *states[KECCAK_MAX_LANES];
} pq_lanes;

PQ_INLINE void sponge_init(pq_sponge *sponge, sponge_kind kind) {
  /* Field by field, because compilers turn a memset of this size into a string instruction that is slow to start. */
  PQ_UNROLL
  for (size_t i = 0; i < KECCAK_WORDS; i++) sponge->state[i] = 0;
  sponge->input_left = sponge->given = sponge->position = 0;
  sponge->sampler = NULL;
  sponge->next = NULL; /* a queue copies it to a frame that is not wiped, so it must hold no old secret */
  sponge->input_ends = sponge->squeezing = sponge->queued = false;
  sponge->rate = (uint8_t)(kind >> 8);
  sponge->padding = (uint8_t)kind;
}

/* Adds input before the job starts. It is copied at once, and must leave room in the first block. */
PQ_INLINE void sponge_put(pq_sponge *sponge, const uint8_t *bytes, size_t size) {
  memcpy((uint8_t *)sponge->state + sponge->position, bytes, size);
  sponge->position = (uint8_t)(sponge->position + size);
}

PQ_INLINE void sponge_put_byte(pq_sponge *sponge, size_t byte) {
  ((uint8_t *)sponge->state)[sponge->position++] = (uint8_t)byte;
}

/* Starts on part of a serial hash's input. Each further part must follow this one in memory. */
void pq_absorb(pq_lanes *lanes, pq_sponge *sponge, const uint8_t *input, size_t size);

/* Starts on the last part of a serial hash's input, which may be empty, and then on its output. */
void pq_hash(pq_lanes *lanes, pq_sponge *sponge, const uint8_t *input, size_t size, uint8_t *output, size_t wanted);

PQ_INLINE void sponge_pad(pq_sponge *sponge) {
  uint8_t *state = (uint8_t *)sponge->state;
  const size_t position = sponge->position, rate = sponge->rate;
  state[position] ^= sponge->padding;
  state[rate - 1] ^= 0x80;
  sponge->squeezing = true;
}

PQ_INLINE void sponge_enqueue(sponge_queue *queue, pq_sponge *sponge) {
  *(queue->count++ == 0 ? &queue->first : &queue->last->next) = sponge;
  queue->last = sponge;
  sponge->queued = true;
}

/* Inline, so that the places of the padding are constants at each call. */
PQ_INLINE void sponge_start(sponge_queue *queue, pq_sponge *sponge, pq_sampler *sampler, void *output, size_t wanted) {
  sponge_pad(sponge);
  sponge->sampler = sampler;
  sponge->output = output;
  sponge->wanted = (uint32_t)wanted;
  sponge_enqueue(queue, sponge);
}

/* Starts a bulk job on the input put so far, which gives bytes or a sampled polynomial. */
PQ_INLINE void pq_expand(pq_lanes *lanes, pq_sponge *sponge, uint8_t *output, size_t wanted) {
  sponge_start(&lanes->bulk, sponge, NULL, output, wanted);
}

PQ_INLINE void pq_sample(pq_lanes *lanes, pq_sponge *sponge, pq_sampler *sampler, void *polynomial) {
  sponge_start(&lanes->bulk, sponge, sampler, polynomial, PQ_N);
}

/* As pq_sample, but ahead of the bulk jobs. */
PQ_INLINE void pq_sample_first(pq_lanes *lanes, pq_sponge *sponge, pq_sampler *sampler, void *polynomial) {
  sponge_start(&lanes->chains, sponge, sampler, polynomial, PQ_N);
}

/* Runs until each of `count` adjacent sponges has done all that it was given. */
void pq_wait(pq_lanes *lanes, const pq_sponge *sponges, size_t count);
void pq_wait_all(pq_lanes *lanes);

/* Abandons the bulk jobs that are left. */
void pq_cancel_bulk(pq_lanes *lanes);

#endif
