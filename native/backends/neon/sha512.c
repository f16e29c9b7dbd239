/* SHA-512 by Arm's instructions, which take two rounds and two words at a time. They are inline assembly for the
 * reason that sha256.c gives. */
#include "hash/sha2.h"
#include "hashes.h"

#if PQ_HAVE_NEON
#include <arm_neon.h>

/* Assemblers count these among the SHA3 extension. */
#define SHA512(instructions) ".arch armv8.2-a+sha3\n" instructions

enum { LANES = 2 };
typedef uint64x2_t pair;

PQ_INLINE pair load_pair(const uint8_t *bytes, size_t i) { return (pair)vrev64q_u8(vld1q_u8(bytes + 16 * i)); }
PQ_INLINE pair middle(pair a, pair b) { return vextq_u64(a, b, 1); }

/* FIPS 180-4, section 6.4.2, step 3, twice. The variables stay where they are, and their names move. */
PQ_INLINE void two_rounds(pair v[4], size_t i, pair sums) {
  const pair ab = v[(8 - i) % 4], cd = v[(9 - i) % 4], ef = v[(10 - i) % 4], gh = v[(11 - i) % 4];
  pair t = middle(sums, sums) + gh;
  __asm__(SHA512("sha512h %q0, %q1, %2.2d") : "+w"(t) : "w"(middle(ef, gh)), "w"(middle(cd, ef)));
  v[(9 - i) % 4] = cd + t;
  __asm__(SHA512("sha512h2 %q0, %q1, %2.2d") : "+w"(t) : "w"(cd), "w"(ab));
  v[(11 - i) % 4] = t;
}

/* Step 1: replaces two words by those 16 later. */
PQ_INLINE void schedule(pair w[8], size_t i) {
  const pair ninth = middle(w[(i + 4) % 8], w[(i + 5) % 8]);
  __asm__(SHA512("sha512su0 %0.2d, %1.2d") : "+w"(w[i]) : "w"(w[(i + 1) % 8]));
  __asm__(SHA512("sha512su1 %0.2d, %1.2d, %2.2d") : "+w"(w[i]) : "w"(w[(i + 7) % 8]), "w"(ninth));
}

PQ_INLINE void compress_lanes(sha2_state *out, const sha2_state *start, const uint8_t *messages, size_t blocks,
                              size_t lanes) {
  pair state[LANES][4], v[LANES][4], w[LANES][8];
  EACH (lane, lanes)
    EACH (i, 4) state[lane][i] = load_pair(start->bytes, i);
  for (size_t block = 0; block < blocks; block++) {
    EACH (lane, lanes) {
      EACH (i, 4) v[lane][i] = state[lane][i];
      EACH (i, 8) w[lane][i] = load_pair(messages + (lane * blocks + block) * SHA512_BLOCK, i);
    }
    EACH (part, 5)
      EACH (i, 8)
        EACH (lane, lanes) {
          if (part > 0) schedule(w[lane], i);
          two_rounds(v[lane], i, w[lane][i] + vld1q_u64(pq_sha512_constants + 16 * part + 2 * i));
        }
    EACH (lane, lanes)
      EACH (i, 4) state[lane][i] += v[lane][i];
  }
  EACH (lane, lanes)
    EACH (i, 4) vst1q_u8(out[lane].bytes + 16 * i, vrev64q_u8((uint8x16_t)state[lane][i]));
}

static void compress_one(sha2_state *out, const sha2_state *start, const uint8_t *messages, size_t blocks) {
  compress_lanes(out, start, messages, blocks, 1);
}

static void compress(sha2_state *out, const sha2_state *start, const uint8_t *messages, size_t blocks) {
  compress_lanes(out, start, messages, blocks, LANES);
}

const sha2_kernel pq_neon_sha512_one = {.lanes = 1, .compress = compress_one};
const sha2_kernel pq_neon_sha512_many = {.lanes = LANES, .compress = compress};
#endif
