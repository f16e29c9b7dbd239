/* XMSS trees and the hypertree that they make up: FIPS 205, chapters 6 and 7. A piece is a run of a tree's leaves.
 *
 * The leaf that signs is left out of its piece, since no node of its own authentication path depends on it. Signing
 * finds each root from the signature, as the standard does, and that finishes the very chains that were left out. */
#include "slhdsa.h"

#define NO_LEAF SIZE_MAX

static slh_address address_of(const slh_key *key, slh_position position) {
  return tree_address(key->p->sha2, position.layer, position.tree);
}

static slh_position top_tree(const slh_key *key) { return (slh_position){.layer = key->p->d - 1U, .leaf = NO_LEAF}; }

/* The leaf that signs the root of this tree. */
static slh_position above(const slh_key *key, slh_position position) {
  const size_t height = key->p->height;
  return (slh_position){
      .layer = position.layer + 1, .tree = position.tree >> height, .leaf = position.tree & ((1U << height) - 1)};
}

static size_t leaves_per_piece(const slh_key *key) { return (size_t)1 << smaller(key->p->height, XMSS_PIECE_HEIGHT); }
static size_t leaves_bytes(const slh_key *key) { return key->n << key->p->height; }

/* ---- XMSS */

static void make_piece(const slh_key *key, uint8_t *nodes, slh_position position, size_t piece) {
  const size_t count = leaves_per_piece(key), last = count - 1, hole = position.leaf - piece * count;
  size_t key_pairs[1 << XMSS_PIECE_HEIGHT];
  for (size_t i = 0; i < count; i++) key_pairs[i] = piece * count + (i == hole ? last : i);
  pq_slh_wots_public_keys(key, nodes, address_of(key, position), key_pairs, hole < count ? last : count);
  /* The last leaf was made in the place of the one left out. That place holds a copy of some leaf either way. */
  if (hole < count) copy_node(nodes + last * key->n, nodes + (hole < last ? hole : 0) * key->n, key->n);
}

static void gather_leaves(const slh_key *key, uint8_t *leaves, slh_position position, const uint8_t *pieces) {
  const size_t size = leaves_per_piece(key) * key->n;
  for (size_t i = 0; i < pieces_per_layer(key->p); i++) {
    if (pieces == NULL) {
      make_piece(key, leaves + i * size, position, i);
    } else {
      memcpy(leaves + i * size, pieces + i * piece_bytes(key->n) + PIECE_LABEL_BYTES, size);
    }
  }
}

static void reduce_leaves(const slh_key *key, uint8_t *leaves, uint8_t *path, slh_position position) {
  slh_subtree whole = {.address = address_of(key, position), .levels = key->p->height};
  set_type(&whole.address, TREE);
  pq_slh_reduce(key, leaves, path, whole, position.leaf);
}

/* Algorithm 10. */
static void xmss_sign(const slh_key *key, uint8_t *signature, const uint8_t *node, slh_position position,
                      const uint8_t *pieces) {
  const workspace_mark mark = key->context->workspace.free;
  uint8_t *leaves = SECRET_ARRAY(key->context, uint8_t, leaves_bytes(key));
  if (position.layer + 1 == key->p->d && key->top_leaves != NULL) {
    memcpy(leaves, key->top_leaves, leaves_bytes(key));
  } else {
    gather_leaves(key, leaves, position, pieces);
  }
  reduce_leaves(key, leaves, signature + key->len * key->n, position);
  pq_slh_wots_sign_vartime(key, signature, node, address_of(key, position), position.leaf);
  key->context->workspace.free = mark;
}

/* Algorithm 11. */
static void xmss_recover(const slh_key *key, uint8_t *node, const uint8_t *signature, slh_position position) {
  slh_address address = address_of(key, position);
  pq_slh_wots_recover_vartime(key, node, signature, address, position.leaf);
  set_type(&address, TREE);
  pq_slh_climb(key, node, signature + key->len * key->n, 0, address, &position.leaf, 1, key->p->height);
}

/* ---- The hypertree */

void pq_slh_top_piece(const slh_key *key, uint8_t *nodes, size_t piece) {
  make_piece(key, nodes, top_tree(key), piece);
}

void pq_slh_top_leaves(const slh_key *key, uint8_t *leaves, const uint8_t *pieces) {
  gather_leaves(key, leaves, top_tree(key), pieces);
}

void pq_slh_top_root(const slh_key *key, uint8_t *root, const uint8_t *leaves) {
  const workspace_mark mark = key->context->workspace.free;
  uint8_t *nodes = SECRET_ARRAY(key->context, uint8_t, leaves_bytes(key));
  uint8_t *unused_path = SECRET_ARRAY(key->context, uint8_t, key->p->height * key->n);
  memcpy(nodes, leaves, leaves_bytes(key));
  reduce_leaves(key, nodes, unused_path, top_tree(key));
  copy_node(root, nodes, key->n);
  key->context->workspace.free = mark;
}

void pq_slh_hypertree_piece(const slh_key *key, uint8_t *nodes, slh_position bottom, size_t piece) {
  slh_position position = bottom;
  while (position.layer < piece >> levels_above(key->p->height, XMSS_PIECE_HEIGHT)) position = above(key, position);
  make_piece(key, nodes, position, piece & (pieces_per_layer(key->p) - 1));
}

void pq_slh_hypertree_sign(const slh_key *key, uint8_t *signature, uint8_t *node, slh_position bottom,
                           const uint8_t *pieces) {
  const size_t layer_bytes = (key->len + key->p->height) * key->n;
  for (slh_position at = bottom; at.layer < key->p->d; at = above(key, at), signature += layer_bytes) {
    const size_t skipped = at.layer * pieces_per_layer(key->p) * piece_bytes(key->n);
    xmss_sign(key, signature, node, at, pieces == NULL ? NULL : pieces + skipped);
    /* Public: this much of the signature is complete. */
    pq_declassify(signature, layer_bytes);
    xmss_recover(key, node, signature, at);
  }
}

void pq_slh_hypertree_recover(const slh_key *key, uint8_t *node, const uint8_t *signature, slh_position bottom) {
  const size_t layer_bytes = (key->len + key->p->height) * key->n;
  for (slh_position at = bottom; at.layer < key->p->d; at = above(key, at), signature += layer_bytes) {
    xmss_recover(key, node, signature, at);
  }
}
