/* Merkle trees, as XMSS and FORS both use them. */
#include "slhdsa.h"

/* FIPS 205, Algorithms 9 and 15, a level at a time. */
void pq_slh_reduce(const slh_key *key, uint8_t *nodes, uint8_t *path, slh_subtree subtree, size_t index) {
  const workspace_mark mark = key->context->workspace.free;
  const size_t n = key->n;
  size_t count = (size_t)1 << subtree.levels;
  slh_address *addresses = PUBLIC_ARRAY(key->context, slh_address, count / 2);
  for (size_t level = 0; level < subtree.levels; level++) {
    copy_node(path + level * n, nodes + (((index >> level) ^ 1) & (count - 1)) * n, n);
    count /= 2;
    set_word(&subtree.address, TREE_HEIGHT, subtree.height + level + 1);
    for (size_t i = 0; i < count; i++) {
      addresses[i] = subtree.address;
      set_word(&addresses[i], TREE_INDEX, (subtree.first >> (level + 1)) + i);
    }
    pq_slh_compress(key, nodes, addresses, nodes, 2, count);
  }
  key->context->workspace.free = mark;
}

/* The loops at the end of Algorithms 11 and 17. */
void pq_slh_climb(const slh_key *key, uint8_t *nodes, const uint8_t *paths, size_t stride, slh_address address,
                  const size_t *indices, size_t count, size_t height) {
  const workspace_mark mark = key->context->workspace.free;
  const size_t n = key->n;
  slh_address *addresses = PUBLIC_ARRAY(key->context, slh_address, count);
  uint8_t *pairs = SECRET_ARRAY(key->context, uint8_t, 2 * count * n);
  for (size_t level = 0; level < height; level++) {
    set_word(&address, TREE_HEIGHT, level + 1);
    for (size_t i = 0; i < count; i++) {
      const size_t side = indices[i] >> level & 1;
      copy_node(pairs + (2 * i + side) * n, nodes + i * n, n);
      copy_node(pairs + (2 * i + (side ^ 1)) * n, paths + i * stride + level * n, n);
      addresses[i] = address;
      set_word(&addresses[i], TREE_INDEX, indices[i] >> (level + 1));
    }
    pq_slh_compress(key, nodes, addresses, pairs, 2, count);
  }
  key->context->workspace.free = mark;
}
