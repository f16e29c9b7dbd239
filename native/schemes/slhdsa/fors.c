/* FORS few-time signatures: FIPS 205, chapter 8. A piece is a subtree's root, then the path through that subtree that
 * the signature needs if the revealed leaf lies in it. */
#include "slhdsa.h"

/* Leaves that are made at once: few enough to stay in the first-level cache. */
enum { LEAF_RUN = 128 };

static slh_address address_of(const slh_key *key, const slh_selection *selection, address_type type) {
  slh_address address = tree_address(key->p->sha2, 0, selection->bottom.tree);
  set_type(&address, type);
  set_word(&address, KEY_PAIR, selection->bottom.leaf);
  return address;
}

/* A chain at the revealed leaf of each tree. */
static slh_chain *revealed_leaves(const slh_key *key, const slh_selection *selection) {
  const slh_address address = address_of(key, selection, FORS_TREE);
  slh_chain *chains = pq_slh_new_chains(key, key->p->k);
  for (size_t i = 0; i < key->p->k; i++) {
    chains[i].address = address;
    set_word(&chains[i].address, TREE_INDEX, selection->indices[i]);
  }
  return chains;
}

/* Algorithm 15 at height 0, for all the leaves of a subtree. */
static void make_leaves(const slh_key *key, uint8_t *leaves, const slh_subtree *subtree) {
  const size_t count = (size_t)1 << subtree->levels, run = smaller(count, LEAF_RUN);
  slh_chain *chains = pq_slh_new_chains(key, run);
  for (size_t done = 0; done < count; done += run) {
    for (size_t i = 0; i < run; i++) {
      chains[i].address = subtree->address;
      set_word(&chains[i].address, TREE_INDEX, subtree->first + done + i);
    }
    pq_slh_prf(key, chains, run, FORS_PRF);
    pq_slh_advance(key, chains, run, 1);
    pq_slh_values(key, leaves + done * key->n, chains, run);
  }
}

void pq_slh_fors_piece(const slh_key *key, uint8_t *nodes, const slh_selection *selection, size_t piece) {
  const workspace_mark mark = key->context->workspace.free;
  const size_t levels = smaller(key->p->a, FORS_PIECE_HEIGHT);
  const slh_subtree subtree = {
      .address = address_of(key, selection, FORS_TREE), .first = piece << levels, .levels = levels};
  uint8_t *leaves = SECRET_ARRAY(key->context, uint8_t, key->n << levels);
  make_leaves(key, leaves, &subtree);
  pq_slh_reduce(key, leaves, nodes + key->n, subtree, selection->indices[subtree.first >> key->p->a]);
  copy_node(nodes, leaves, key->n);
  key->context->workspace.free = mark;
}

/* Algorithm 16, steps 5 to 8: one tree's authentication path, from its pieces. */
static void make_path(const slh_key *key, uint8_t *path, const slh_selection *selection, size_t tree,
                      const uint8_t *pieces) {
  const workspace_mark mark = key->context->workspace.free;
  const size_t n = key->n, upper = levels_above(key->p->a, FORS_PIECE_HEIGHT), lower = key->p->a - upper;
  const slh_subtree top = {
      .address = address_of(key, selection, FORS_TREE), .height = lower, .first = tree << upper, .levels = upper};
  const size_t revealing = selection->indices[tree] >> lower;
  uint8_t *roots = SECRET_ARRAY(key->context, uint8_t, n << upper);
  uint8_t *made = SECRET_ARRAY(key->context, uint8_t, PIECE_NODES *n);
  for (size_t i = 0; i < (size_t)1 << upper; i++) {
    const size_t piece = top.first + i;
    if (pieces == NULL) pq_slh_fors_piece(key, made, selection, piece);
    const uint8_t *nodes = pieces == NULL ? made : pieces + piece * piece_bytes(n) + PIECE_LABEL_BYTES;
    copy_node(roots + i * n, nodes, n);
    if (piece == revealing) memmove(path, nodes + n, lower * n);
  }
  pq_slh_reduce(key, roots, path + lower * n, top, revealing);
  key->context->workspace.free = mark;
}

void pq_slh_fors_sign(const slh_key *key, uint8_t *signature, const slh_selection *selection, const uint8_t *pieces) {
  const workspace_mark mark = key->context->workspace.free;
  const size_t n = key->n, tree_bytes = (1U + key->p->a) * n;
  slh_chain *secrets = revealed_leaves(key, selection);
  pq_slh_prf(key, secrets, key->p->k, FORS_PRF);
  for (size_t i = 0; i < key->p->k; i++) {
    copy_node(signature + i * tree_bytes, secrets[i].value, n);
    make_path(key, signature + i * tree_bytes + n, selection, i, pieces);
  }
  /* Public: this much of the signature is complete. */
  pq_declassify(signature, key->p->k * tree_bytes);
  key->context->workspace.free = mark;
}

void pq_slh_fors_recover(const slh_key *key, uint8_t *node, const uint8_t *signature, const slh_selection *selection) {
  const workspace_mark mark = key->context->workspace.free;
  const size_t n = key->n, k = key->p->k, tree_bytes = (1U + key->p->a) * n;
  const slh_address trees = address_of(key, selection, FORS_TREE), roots = address_of(key, selection, FORS_ROOTS);
  slh_chain *chains = revealed_leaves(key, selection);
  uint8_t *nodes = SECRET_ARRAY(key->context, uint8_t, k *n);
  for (size_t i = 0; i < k; i++) copy_node(chains[i].value, signature + i * tree_bytes, n);
  pq_slh_advance(key, chains, k, 1);
  pq_slh_values(key, nodes, chains, k);
  pq_slh_climb(key, nodes, signature + n, tree_bytes, trees, selection->indices, k, key->p->a);
  pq_slh_compress(key, node, &roots, nodes, k, 1);
  key->context->workspace.free = mark;
}
