/* The rounds of Keccak-f[1600] (FIPS 202, section 3), shaped for an engine's compiler. Given all 25 words in variables,
 * as in native/hash/keccak_round.h, V8 reorders the round and spills most of it. So here the words stay in memory, and
 * volatile accesses fix an order that needs few registers.
 *
 * The includer first defines the type `word`, `rotate` and `load_constant` for it, and COMPLEMENTED, which has a bit
 * set for each word that is kept complemented. Word x + 5y is lane (x, y). */
#ifndef PQ_WASM_KECCAK_H
#define PQ_WASM_KECCAK_H

#include "backends/constants.h"
#include "kernels.h"
#include "simd.h"

/* Table 2. */
static const int RHO[KECCAK_WORDS] = {
    0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14,
};

PQ_INLINE bool is_complemented(int i) { return COMPLEMENTED >> i & 1; }
PQ_INLINE bool parity_is_complemented(int x) { return __builtin_parity(COMPLEMENTED >> x % 5 & 0x108421); }
PQ_INLINE word complement_if(bool condition, word a) { return condition ? ~a : a; }

/* Stores word i, and adds it to its column's parity for the next round: at once, or clang would put that off. */
PQ_INLINE void put(volatile word *out, word parity[5], int i, word value) {
  out[i] = value;
  parity[i % 5] = i < 5 ? value : parity[i % 5] ^ value;
  __asm__ volatile("" : "+r"(parity[i % 5]));
}

/* Word x of a plane, complemented if `wanted`. Where exactly one operand of the AND comes complemented, De Morgan's law
 * removes its NOT. Every flag is known when compiling. */
PQ_INLINE word chi(const word b[5], const bool complemented[5], int x, bool wanted) {
  const int y = (x + 1) % 5, z = (x + 2) % 5;
  const bool flipped = complemented[x] != wanted;
  const bool use_or = complemented[y] == complemented[z] ? flipped : complemented[z];
  const word left = complement_if(complemented[y] == use_or, b[y]);
  const word right = complement_if(complemented[z] != use_or, b[z]);
  return complement_if(flipped != use_or, b[x]) ^ (use_or ? left | right : left & right);
}

PQ_INLINE void one_round(volatile word *out, const volatile word *in, word parity[5], const uint64_t *constant) {
  word d[5], b[5];
  bool complemented[5];
  PQ_UNROLL
  for (int x = 0; x < 5; x++) d[x] = parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);
  PQ_UNROLL
  for (int y = 0; y < 5; y++) {
    PQ_UNROLL
    for (int x = 0; x < 5; x++) {
      const int column = (x + 3 * y) % 5, source = column + 5 * x; /* pi */
      b[x] = rotate(in[source] ^ d[column], RHO[source]);
      complemented[x] =
          is_complemented(source) ^ parity_is_complemented(column + 4) ^ parity_is_complemented(column + 1);
    }
    PQ_UNROLL
    for (int x = 0; x < 5; x++) {
      const word value = chi(b, complemented, x, is_complemented(x + 5 * y));
      put(out, parity, x + 5 * y, x + y == 0 ? value ^ load_constant(constant) : value);
    }
  }
}

/* In place, on a state that was stored through `put`. */
PQ_INLINE void all_rounds(volatile word *state, word parity[5]) {
  volatile word spare[KECCAK_WORDS], *other = spare;
  ROLLED
  for (int i = 0; i < KECCAK_ROUNDS; i++) {
    one_round(other, state, parity, &pq_keccak_constants[i]);
    volatile word *const done = state;
    state = other;
    other = done;
  }
}

#endif
