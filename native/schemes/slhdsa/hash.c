/* F, H, T and PRF: FIPS 205, section 11. Each hashes PK.seed, an address and some nodes. */
#include "slhdsa.h"

enum { ADDRESS_WORDS = sizeof(slh_address) / 8, RATE_WORDS = SHAKE256_RATE / 8 };

typedef struct {
  alignas(64) uint64_t words[KECCAK_WORDS];
} keccak_state;

static void hash_seed_block(const slh_key *key, sha2_state *state, const sha2_hash *hash) {
  sha2_stream stream;
  pq_sha2_start(hash, &stream);
  memcpy(stream.pending, key->seed.bytes, key->n);
  hash->kernels.one->compress(state, &stream.state, stream.pending, 1);
}

slh_key *pq_slh_open_key(pq_context *context, const slh_parameters *p, const uint8_t *public_seed) {
  const slh_kernels *kernels = context->backend->slhdsa();
  slh_key *key = SECRET_ARRAY(context, slh_key, 1);
  *key = (slh_key){.context = context, .p = p, .n = p->n, .len = 2 * (size_t)p->n + 3};
  memcpy(key->seed.bytes, public_seed, p->n);
  /* Public: PK.seed is half of the public key. */
  pq_declassify(key->seed.bytes, p->n);
  key->chains = p->sha2 ? kernels->sha256_chains : kernels->shake_chains;
  key->lanes = key->chains != NULL ? key->chains->lanes : context->lanes.keccak->lanes;
  if (!p->sha2) return key;
  const sha2_hash sha256 = {SHA256_BLOCK, kernels->sha256}, sha512 = {SHA512_BLOCK, kernels->sha512};
  key->sha2 = p->n == 16 ? sha256 : sha512;
  hash_seed_block(key, &key->seed.sha256, &sha256);
  hash_seed_block(key, &key->tweak_start, &key->sha2);
  return key;
}

/* ---- SHAKE256, through the back end's permutation. Every input is a whole number of words. */

PQ_INLINE void start_shake(const slh_key *key, uint64_t *state, const slh_address *address) {
  PQ_UNROLL
  for (size_t i = 0; i < KECCAK_WORDS; i++) state[i] = 0;
  copy_node((uint8_t *)state, key->seed.bytes, key->n);
  memcpy(state + key->n / 8, address, sizeof *address);
}

PQ_INLINE void pad_shake(uint64_t *state, size_t position) {
  state[position] ^= (uint8_t)SHAKE256;
  state[RATE_WORDS - 1] ^= (uint64_t)0x80 << 56;
}

static void new_states(const slh_key *key, uint64_t **states) {
  keccak_state *memory = SECRET_ARRAY(key->context, keccak_state, KECCAK_MAX_LANES);
  for (size_t i = 0; i < KECCAK_MAX_LANES; i++) states[i] = memory[i].words;
}

static void advance_by_permutation(const slh_key *key, slh_chain *chains, size_t count, size_t steps) {
  const size_t n = key->n, value = n / 8 + ADDRESS_WORDS;
  uint64_t *states[KECCAK_MAX_LANES];
  new_states(key, states);
  for (size_t first = 0; first < count; first += key->lanes) {
    const size_t lanes = smaller(count - first, key->lanes);
    slh_chain *const group = chains + first;
    for (size_t step = 0; step < steps; step++) {
      for (size_t i = 0; i < lanes; i++) {
        start_shake(key, states[i], &group[i].address);
        copy_node((uint8_t *)(states[i] + value), group[i].value, n);
        pad_shake(states[i], value + n / 8);
        group[i].address.bytes[HASH + 3]++;
      }
      key->context->lanes.keccak->permute(states, lanes);
      for (size_t i = 0; i < lanes; i++) copy_node(group[i].value, (const uint8_t *)states[i], n);
    }
  }
}

static void compress_shake(const slh_key *key, uint8_t *out, const slh_address *addresses, const uint8_t *in,
                           size_t size, size_t count) {
  const keccak_kernels *keccak = key->context->lanes.keccak;
  uint64_t *states[KECCAK_MAX_LANES];
  new_states(key, states);
  for (size_t first = 0; first < count; first += keccak->lanes) {
    const size_t lanes = smaller(count - first, keccak->lanes);
    size_t position = key->n / 8 + ADDRESS_WORDS;
    for (size_t i = 0; i < lanes; i++) start_shake(key, states[i], &addresses[first + i]);
    for (size_t at = 0; at < size; at += 8) {
      for (size_t i = 0; i < lanes; i++) {
        uint64_t word;
        memcpy(&word, in + (first + i) * size + at, sizeof word);
        states[i][position] ^= word;
      }
      if (++position < RATE_WORDS) continue;
      keccak->permute(states, lanes);
      position = 0;
    }
    for (size_t i = 0; i < lanes; i++) pad_shake(states[i], position);
    keccak->permute(states, lanes);
    for (size_t i = 0; i < lanes; i++) copy_node(out + (first + i) * key->n, (const uint8_t *)states[i], key->n);
  }
}

/* ---- SHA-2 */

static void compress_sha2(const slh_key *key, uint8_t *out, const slh_address *addresses, const uint8_t *in,
                          size_t size, size_t count) {
  enum { HEAD = sizeof(slh_address) - SLH_COMPRESSED_START };
  const sha2_hash *hash = &key->sha2;
  /* Many lanes cost about as much as a quarter of their number, one after another. */
  const bool few = count == 1 || 4 * count <= hash->kernels.many->lanes;
  const sha2_kernel *kernel = few ? hash->kernels.one : hash->kernels.many;
  const size_t end = HEAD + size, padded = sha2_padded_size(hash, end);
  sha2_state *digests = SECRET_ARRAY(key->context, sha2_state, kernel->lanes);
  uint8_t *messages = SECRET_ARRAY(key->context, uint8_t, kernel->lanes *padded);
  for (size_t i = 0; i < smaller(count, kernel->lanes); i++) {
    pq_sha2_pad(messages + i * padded + end, padded - end, hash->block + end);
  }
  for (size_t first = 0; first < count; first += kernel->lanes) {
    const size_t lanes = smaller(count - first, kernel->lanes);
    for (size_t i = 0; i < lanes; i++) {
      memcpy(messages + i * padded, addresses[first + i].bytes + SLH_COMPRESSED_START, HEAD);
      memcpy(messages + i * padded + HEAD, in + (first + i) * size, size);
    }
    kernel->compress(digests, &key->tweak_start, messages, sha2_blocks(hash, padded));
    for (size_t i = 0; i < lanes; i++) copy_node(out + (first + i) * key->n, digests[i].bytes, key->n);
  }
}

/* ---- Either */

slh_chain *pq_slh_new_chains(const slh_key *key, size_t count) {
  return SECRET_ARRAY(key->context, slh_chain, count + key->lanes - 1);
}

void pq_slh_advance(const slh_key *key, slh_chain *chains, size_t count, size_t steps) {
  if (key->chains != NULL) {
    for (size_t first = 0; first < count; first += key->lanes)
      key->chains->advance(chains + first, &key->seed, key->n, steps);
    return;
  }
  const workspace_mark mark = key->context->workspace.free;
  advance_by_permutation(key, chains, count, steps);
  key->context->workspace.free = mark;
}

/* PRF is F of SK.seed, so it is one step of a chain, after which the address is put back. */
void pq_slh_prf(const slh_key *key, slh_chain *chains, size_t count, address_type secret_type) {
  const address_type type = secret_type == WOTS_PRF ? WOTS_HASH : FORS_TREE;
  const size_t n = key->n;
  for (size_t i = 0; i < count; i++) {
    set_type(&chains[i].address, secret_type);
    copy_node(chains[i].value, key->secret_seed, n);
  }
  pq_slh_advance(key, chains, count, 1);
  for (size_t i = 0; i < count; i++) {
    set_type(&chains[i].address, type);
    chains[i].address.bytes[HASH + 3]--;
  }
}

void pq_slh_values(const slh_key *key, uint8_t *nodes, const slh_chain *chains, size_t count) {
  const size_t n = key->n;
  for (size_t i = 0; i < count; i++) copy_node(nodes + i * n, chains[i].value, n);
}

void pq_slh_compress(const slh_key *key, uint8_t *out, const slh_address *addresses, const uint8_t *in, size_t nodes,
                     size_t count) {
  const workspace_mark mark = key->context->workspace.free;
  (key->p->sha2 ? compress_sha2 : compress_shake)(key, out, addresses, in, nodes * key->n, count);
  key->context->workspace.free = mark;
}
