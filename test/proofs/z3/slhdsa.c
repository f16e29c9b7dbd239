/* The indices that SLH-DSA takes from a digest, against FIPS 205, Algorithms 4 and 19. */
#include "core/workspace.c"
#include "schemes/slhdsa/slhdsa.c"

#include "../proof.h"

typedef unsigned _BitInt(256) integer;

/* toInt of the next whole bytes that hold `bits` bits. */
static integer take(const uint8_t **bytes, size_t bits) {
  integer value = 0;
  for (size_t i = 0; i < (bits + 7) / 8; i++) value = value * 256 + *(*bytes)++;
  return value;
}

void prove_select_leaves(void) {
  /* The sets over SHAKE have the same shapes as those before them. */
  const slh_parameters *p = &SETS[each(sizeof SETS / sizeof *SETS / 2)];
  uint8_t digest[MAX_DIGEST];
  for (size_t i = 0; i < p->m; i++) digest[i] = (uint8_t)any_bits(8);
  uint8_t memory[2 * sizeof(slh_selection)];
  pq_context context = {.workspace = {.free = {memory, memory + sizeof memory}, .secret_peak = memory}};
  const slh_selection selection = *select_leaves(&(slh_key){.context = &context, .p = p}, digest);

  for (size_t i = 0; i < p->k; i++) {
    const size_t skipped = i * p->a % 8, end = skipped + p->a;
    const uint8_t *from = digest + i * p->a / 8;
    const integer index = (take(&from, end) >> (8 - end % 8) % 8) % ((integer)1 << p->a);
    prove(selection.indices[i] == (i << p->a) + index);
  }
  const uint8_t *rest = digest + (p->k * p->a + 7) / 8;
  const size_t tree_bits = (size_t)p->height * (p->d - 1U);
  prove(selection.bottom.tree == take(&rest, tree_bits) % ((integer)1 << tree_bits));
  prove(selection.bottom.leaf == take(&rest, p->height) % ((integer)1 << p->height));
  prove(rest == digest + p->m);
}
