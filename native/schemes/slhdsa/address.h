/* Addresses: FIPS 205, sections 4.2, 4.3 and 11.2. */
#ifndef PQ_SLH_ADDRESS_H
#define PQ_SLH_ADDRESS_H

#include <stdbool.h>

#include "backends/hashes.h"

typedef enum { WOTS_HASH, WOTS_PK, TREE, FORS_TREE, FORS_ROOTS, WOTS_PRF, FORS_PRF } address_type;

/* Where the fields begin. The last two words have a name for chains and a name for trees. */
enum { TYPE_BYTE = 19, KEY_PAIR = 20, CHAIN = 24, TREE_HEIGHT = 24, HASH = 28, TREE_INDEX = 28 };

static inline void put_word(uint8_t *at, size_t word) {
  at[0] = (uint8_t)(word >> 24);
  at[1] = (uint8_t)(word >> 16);
  at[2] = (uint8_t)(word >> 8);
  at[3] = (uint8_t)word;
}

static inline void set_word(slh_address *address, size_t field, size_t word) { put_word(address->bytes + field, word); }

/* Unlike setTypeAndClear, it keeps the three words. */
static inline void set_type(slh_address *address, address_type type) { address->bytes[TYPE_BYTE] = (uint8_t)type; }

/* The address of one XMSS tree. Its type and its three words are zero. */
static inline slh_address tree_address(bool compressed, size_t layer, uint64_t tree) {
  slh_address address = {{0}};
  const size_t tree_start = compressed ? SLH_COMPRESSED_START + 1 : 8;
  address.bytes[compressed ? SLH_COMPRESSED_START : 3] = (uint8_t)layer;
  put_word(address.bytes + tree_start, (uint32_t)(tree >> 32));
  put_word(address.bytes + tree_start + 4, (uint32_t)tree);
  return address;
}

#endif
