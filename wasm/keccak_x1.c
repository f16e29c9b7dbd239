#include "kernels.h"

typedef uint64_t keccak_word;
#define KECCAK_XOR(a, b) ((a) ^ (b))
#define KECCAK_AND_NOT(a, b) (~(a) & (b))
#define KECCAK_ROTATE(a, n) __builtin_rotateleft64(a, n)
#define KECCAK_SPLAT(a) (a)
#include "../native/keccak_round.h"

void pq_wasm_keccak_x1(uint64_t *state) { keccak_permute(state); }
