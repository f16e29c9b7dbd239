/* For the proofs of SLH-DSA's indices. In place of its hashes stand functions that check the memory that they are
 * given, and write anything at all to their output. */
#ifndef PQ_EVA_SLH_HASHES_H
#define PQ_EVA_SLH_HASHES_H

#include "eva.h"

/* Allocations share memory here, so copies may overlap. */
#define memcpy memmove

#include "core/declassify.c"
#include "schemes/slhdsa/slhdsa.c"

/* The sets over SHAKE have the same shapes as those before them. */
enum { SHAPES = COUNT(SETS) / 2 };

/* How many public keys of WOTS+ are made at once: a piece's, with or without the one that signs. */
#define SLH_KEY_PAIRS (1 << XMSS_PIECE_HEIGHT) - 1, 1 << XMSS_PIECE_HEIGHT

/* Each allocation ends where the pool does, so one byte more is out of bounds. */
static uint8_t pool[PQ_WORKSPACE_BYTES];
static pq_context context;

void *pq_secret_memory(pq_workspace *workspace, size_t size) {
  /* This is the one allocation that holds indices, so it must keep its contents. */
  static slh_selection selection;
  return scramble(size == sizeof selection ? (uint8_t *)&selection : pool + sizeof pool - size, size);
}

void *pq_public_memory(pq_workspace *workspace, size_t size) { return pq_secret_memory(workspace, size); }

uint32_t pq_differ(const uint8_t *a, const uint8_t *b, size_t size) {
  prove_readable(a, size);
  prove_readable(b, size);
  return any(0, UINT32_MAX);
}

slh_key *pq_slh_open_key(pq_context *context, const slh_parameters *p, const uint8_t *public_seed) {
  slh_key *key = exactly(sizeof *key);
  *key = (slh_key){.context = context, .p = p, .n = p->n, .len = 2 * (size_t)p->n + 3};
  memcpy(key->seed.bytes, public_seed, p->n);
  return key;
}

slh_chain *pq_slh_new_chains(const slh_key *key, size_t count) { return SECRET_ARRAY(key->context, slh_chain, count); }

void pq_slh_advance(const slh_key *key, slh_chain *chains, size_t count, size_t steps) {
  scramble(chains, count * sizeof *chains);
}

void pq_slh_prf(const slh_key *key, slh_chain *chains, size_t count, address_type secret_type) {
  prove_readable(key->secret_seed, key->n);
  scramble(chains, count * sizeof *chains);
}

void pq_slh_values(const slh_key *key, uint8_t *nodes, const slh_chain *chains, size_t count) {
  prove_readable(chains, count * sizeof *chains);
  scramble(nodes, count * key->n);
}

void pq_slh_compress(const slh_key *key, uint8_t *out, const slh_address *addresses, const uint8_t *in, size_t nodes,
                     size_t count) {
  prove_readable(addresses, count * sizeof *addresses);
  prove_readable(in, count * nodes * key->n);
  scramble(out, count * key->n);
}

#endif
