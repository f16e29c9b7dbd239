/* WOTS+ and Merkle trees, on the arrays that slh_operations.c shows them to be given. */
#include "slh_hashes.h"

/* Assumed, not proved: that its counting sort stays in bounds rests on a sum of counts, which no range can express. */
/*@ requires \valid(chains + (0 .. key->len - 1)) && \valid_read(steps + (0 .. key->len - 1));
    requires \forall integer i; 0 <= i < key->len ==> steps[i] <= WOTS_LAST;
    assigns chains[0 .. key->len - 1] \from steps[0 .. key->len - 1]; */
static void advance_unevenly_vartime(const slh_key *key, slh_chain *chains, const uint8_t *steps);

#include "schemes/slhdsa/tree.c"
#include "schemes/slhdsa/wots.c"

void prove_reduce(void) {
  for (size_t n = 16; n <= SLH_MAX_N; n += 8) {
    const slh_key key = {.context = &context, .n = n};
    for (size_t levels = 0; levels <= FORS_PIECE_HEIGHT; levels++) {
      const slh_subtree subtree = {.height = any(0, UINT8_MAX), .first = any(0, UINT32_MAX), .levels = levels};
      pq_slh_reduce(&key, any_bytes(n << levels), exactly(n * levels), subtree, any(INT64_MIN, INT64_MAX));
    }
  }
}

static void check_climb(const slh_parameters *p, size_t count, size_t height) {
  const slh_key key = {.context = &context, .n = p->n};
  const size_t stride = (1 + height) * p->n;
  const uint8_t *paths = any_bytes((count - 1) * stride + height * p->n);
  pq_slh_climb(&key, any_bytes(count * p->n), paths, stride, (slh_address){0}, any_bytes(count * sizeof(size_t)), count,
               height);
}

void prove_climb(void) {
  for (size_t row = 0; row < SHAPES; row++) {
    check_climb(&SETS[row], 1, SETS[row].height);
    check_climb(&SETS[row], SETS[row].k, SETS[row].a);
  }
}

void prove_wots(void) {
  const size_t counts[] = {SLH_KEY_PAIRS};
  for (uint8_t n = 16; n <= SLH_MAX_N; n += 8) {
    static slh_parameters p;
    p.n = n;
    const slh_address address = {{0}};
    const slh_key key = *open_secret(&context, &p, any_bytes(4 * n));
    uint8_t *node = any_bytes(n), *signature = exactly(key.len * n);
    pq_slh_wots_sign_vartime(&key, signature, node, address, any(0, INT32_MAX));
    pq_slh_wots_recover_vartime(&key, node, signature, address, any(0, INT32_MAX));
    for (size_t count = counts[0]; count <= counts[1]; count++) {
      pq_slh_wots_public_keys(&key, exactly(count * n), address, any_bytes(count * sizeof(size_t)), count);
    }
  }
}
