/* WOTS+ one-time signatures: FIPS 205, chapter 5, with w = 16. */
#include "slhdsa.h"

/* The addresses of one key pair's chains, at their first position. */
static void address_chains(const slh_key *key, slh_chain *chains, slh_address address, size_t key_pair) {
  set_type(&address, WOTS_HASH);
  set_word(&address, KEY_PAIR, key_pair);
  for (size_t i = 0; i < key->len; i++) {
    chains[i].address = address;
    set_word(&chains[i].address, CHAIN, i);
  }
}

/* Algorithm 6, steps 10 to 13: from the ends of the chains of `count` key pairs to their public keys. */
static void compress_ends(const slh_key *key, uint8_t *nodes, const slh_chain *chains, slh_address address,
                          const size_t *key_pairs, size_t count) {
  slh_address *addresses = PUBLIC_ARRAY(key->context, slh_address, count);
  uint8_t *ends = SECRET_ARRAY(key->context, uint8_t, count * key->len * key->n);
  set_type(&address, WOTS_PK);
  for (size_t i = 0; i < count; i++) {
    addresses[i] = address;
    set_word(&addresses[i], KEY_PAIR, key_pairs[i]);
  }
  pq_slh_values(key, ends, chains, count * key->len);
  pq_slh_compress(key, nodes, addresses, ends, key->len, count);
}

void pq_slh_wots_public_keys(const slh_key *key, uint8_t *nodes, slh_address address, const size_t *key_pairs,
                             size_t count) {
  const workspace_mark mark = key->context->workspace.free;
  slh_chain *chains = pq_slh_new_chains(key, count * key->len);
  for (size_t i = 0; i < count; i++) address_chains(key, chains + i * key->len, address, key_pairs[i]);
  pq_slh_prf(key, chains, count * key->len, WOTS_PRF);
  pq_slh_advance(key, chains, count * key->len, WOTS_LAST);
  compress_ends(key, nodes, chains, address, key_pairs, count);
  key->context->workspace.free = mark;
}

/* Algorithm 7, steps 1 to 7: the message in base 16, then its checksum. */
static void to_digits(const slh_key *key, uint8_t *digits, const uint8_t *message) {
  size_t checksum = 2 * key->n * WOTS_LAST;
  for (size_t i = 0; i < key->n; i++) {
    digits[2 * i] = message[i] >> 4;
    digits[2 * i + 1] = message[i] & 15;
    checksum -= (size_t)digits[2 * i] + digits[2 * i + 1];
  }
  for (size_t i = key->len; i-- > 2 * key->n; checksum >>= 4) digits[i] = checksum & 15;
}

/* Lists the chains that have any steps to take, longest first, and gives their number. */
static size_t sort_by_steps(const slh_key *key, uint8_t *order, const uint8_t *steps) {
  uint8_t place[WOTS_LAST + 1] = {0};
  for (size_t i = 0; i < key->len; i++) place[steps[i]]++;
  for (size_t length = WOTS_LAST; length > 0; length--) place[length - 1] += place[length];
  for (size_t i = 0; i < key->len; i++) order[--place[steps[i]]] = (uint8_t)i;
  return place[0];
}

/* Advances each chain by its own number of steps. A lane takes the next chain as soon as it is free, and as the
 * shortest come last, the lanes finish together. */
static void advance_unevenly_vartime(const slh_key *key, slh_chain *chains, const uint8_t *steps) {
  uint8_t order[MAX_LEN], held[SLH_MAX_LANES], left[SLH_MAX_LANES];
  const size_t count = sort_by_steps(key, order, steps);
  slh_chain *lanes = pq_slh_new_chains(key, 1);
  for (size_t next = 0, busy = 0; next < count || busy > 0;) {
    for (; next < count && busy < key->lanes; next++, busy++) {
      held[busy] = order[next];
      left[busy] = steps[order[next]];
      lanes[busy] = chains[order[next]];
    }
    size_t run = WOTS_LAST;
    for (size_t i = 0; i < busy; i++) run = smaller(run, left[i]);
    pq_slh_advance(key, lanes, busy, run);
    for (size_t i = busy; i-- > 0;) {
      left[i] = (uint8_t)(left[i] - run);
      if (left[i] > 0) continue;
      chains[held[i]] = lanes[i];
      busy--;
      held[i] = held[busy];
      left[i] = left[busy];
      memmove(&lanes[i], &lanes[busy], sizeof *lanes);
    }
  }
}

void pq_slh_wots_sign_vartime(const slh_key *key, uint8_t *signature, const uint8_t *node, slh_address address,
                              size_t key_pair) {
  const workspace_mark mark = key->context->workspace.free;
  uint8_t digits[MAX_LEN];
  slh_chain *chains = pq_slh_new_chains(key, key->len);
  to_digits(key, digits, node);
  address_chains(key, chains, address, key_pair);
  pq_slh_prf(key, chains, key->len, WOTS_PRF);
  advance_unevenly_vartime(key, chains, digits);
  pq_slh_values(key, signature, chains, key->len);
  key->context->workspace.free = mark;
}

void pq_slh_wots_recover_vartime(const slh_key *key, uint8_t *node, const uint8_t *signature, slh_address address,
                                 size_t key_pair) {
  const workspace_mark mark = key->context->workspace.free;
  uint8_t digits[MAX_LEN], steps[MAX_LEN];
  slh_chain *chains = pq_slh_new_chains(key, key->len);
  to_digits(key, digits, node);
  address_chains(key, chains, address, key_pair);
  for (size_t i = 0; i < key->len; i++) {
    set_word(&chains[i].address, HASH, digits[i]);
    copy_node(chains[i].value, signature + i * key->n, key->n);
    steps[i] = WOTS_LAST - digits[i];
  }
  advance_unevenly_vartime(key, chains, steps);
  compress_ends(key, node, chains, address, &key_pair, 1);
  key->context->workspace.free = mark;
}
