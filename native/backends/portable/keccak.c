#include "kernels.h"

typedef uint64_t keccak_word;
#define KECCAK_XOR(a, b) ((a) ^ (b))
#define KECCAK_AND_NOT(a, b) (~(a) & (b))
#define KECCAK_ROTATE(a, n) ((a) << (n) | (a) >> (64 - (n)))
#define KECCAK_SPLAT(a) (a)
#include "hash/keccak_round.h"

static void permute(uint64_t *const *states, size_t count) {
  (void)count;
  keccak_permute(states[0]);
}

const keccak_kernels pq_portable_keccak = {.lanes = 1, .permute = permute};
