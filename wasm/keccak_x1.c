/* Keccak-f[1600] on one state, in general registers. */
#include "simd.h"

typedef uint64_t word;
PQ_INLINE word rotate(word a, int count) { return __builtin_rotateleft64(a, (uint64_t)count); }
PQ_INLINE word load_constant(const uint64_t *constant) { return *constant; }
/* V8 has no scalar AND-NOT on x64. With these words complemented, a round needs 6 NOTs instead of 25. */
enum { COMPLEMENTED = 1 << 1 | 1 << 7 | 1 << 8 | 1 << 14 | 1 << 17 | 1 << 22 };
#include "keccak.h"

void pq_wasm_keccak_x1(uint64_t *state) {
  word parity[5];
  PQ_UNROLL
  for (int i = 0; i < KECCAK_WORDS; i++) put(state, parity, i, complement_if(is_complemented(i), state[i]));
  all_rounds(state, parity);
  PQ_UNROLL
  for (int i = 0; i < KECCAK_WORDS; i++) state[i] = complement_if(is_complemented(i), state[i]);
}
