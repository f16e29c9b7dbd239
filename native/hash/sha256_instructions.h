/* The SHA-256 kernels for a CPU that has instructions for it. Each waits for the one before, so LANES hashes go
 * through them side by side.
 *
 * The includer first defines LANES, the type `quad` (a vector of four uint32_t), and:
 *   quad swap_bytes(quad)                       reverses the bytes of each word
 *   quad from_byte_10(quad a, quad b)           bytes 10 to 25 of the two
 *   void to_state(quad s[2]), to_digest(...)    between a digest's bytes and the order that the rounds take
 *   void four_rounds(quad s[2], quad)           given the sums of four message words and their constants
 *   quad next_words(quad, quad, quad, quad)     the four message words that follow those 16
 * It gets `compress_one`, `compress` and `advance`, which backends/hashes.h specifies. */
#ifndef PQ_SHA256_INSTRUCTIONS_H
#define PQ_SHA256_INSTRUCTIONS_H

#include <string.h>

#include "sha2.h"

PQ_INLINE quad load_quad(const void *array, size_t i) {
  quad x;
  memcpy(&x, (const uint8_t *)array + i * sizeof x, sizeof x);
  return x;
}

PQ_INLINE void store_quad(void *array, size_t i, quad x) { memcpy((uint8_t *)array + i * sizeof x, &x, sizeof x); }

PQ_INLINE void load_state(quad state[2], const sha2_state *from) {
  EACH (i, 2) state[i] = load_quad(from, i);
  to_state(state);
}

/* Rounds 4 first to 4 last + 3 of each lane, which use up the blocks `w`. */
PQ_INLINE void rounds(quad (*state)[2], quad (*w)[4], size_t lanes, size_t first, size_t last) {
  PQ_UNROLL
  for (size_t i = first; i <= last; i++) {
    EACH (lane, lanes) {
      quad *const x = w[lane];
      four_rounds(state[lane], x[i % 4] + load_quad(pq_sha256_constants, i));
      if (i >= 3 && i < 15) x[(i + 1) % 4] = next_words(x[(i + 1) % 4], x[(i + 2) % 4], x[(i + 3) % 4], x[i % 4]);
    }
  }
}

PQ_INLINE void compress_lanes(sha2_state *out, const sha2_state *start, const uint8_t *messages, size_t blocks,
                              size_t lanes) {
  quad state[LANES][2], before[LANES][2], w[LANES][4];
  EACH (lane, lanes) load_state(state[lane], start);
  for (size_t block = 0; block < blocks; block++) {
    EACH (lane, lanes) {
      EACH (i, 2) before[lane][i] = state[lane][i];
      EACH (i, 4) w[lane][i] = swap_bytes(load_quad(messages, 4 * (lane * blocks + block) + i));
    }
    rounds(state, w, lanes, 0, 15);
    EACH (lane, lanes)
      EACH (i, 2) state[lane][i] += before[lane][i];
  }
  EACH (lane, lanes) {
    to_digest(state[lane]);
    EACH (i, 2) store_quad(&out[lane], i, state[lane][i]);
  }
}

static void compress_one(sha2_state *out, const sha2_state *start, const uint8_t *messages, size_t blocks) {
  compress_lanes(out, start, messages, blocks, 1);
}

static void compress(sha2_state *out, const sha2_state *start, const uint8_t *messages, size_t blocks) {
  compress_lanes(out, start, messages, blocks, LANES);
}

/* A chain is four quads. F's block is the same bytes, from the eleventh to the end of the value, and then padding.
 * Its first quad is the same at every step, so the first four rounds are run only once. */
static void advance(slh_chain *chains, const slh_seed *seed, size_t n, size_t steps) {
  /* By n / 8 - 2: which bytes of the last quad belong to the value, and the padding in that quad and the next. */
  static const quad TAILS[3][3] = {
      {{0, 0, 0, 0}, {0x80, 0, 0, 0}, {0, 0, 0, 0}},
      {{~0U, ~0U, 0, 0}, {0, 0, 0x80, 0}, {0, 0, 0, 0}},
      {{~0U, ~0U, ~0U, ~0U}, {0, 0, 0, 0}, {0x80, 0, 0, 0}},
  };
  const quad *const tail = TAILS[n / 8 - 2];
  const quad length = {0, 0, 0, (uint32_t)(8 * (SHA256_BLOCK + sizeof(slh_address) - SLH_COMPRESSED_START + n))};
  quad start[2], head[LANES][4], after_head[LANES][2], x[LANES][4];
  load_state(start, &seed->sha256);
  EACH (lane, LANES) {
    EACH (i, 4) x[lane][i] = load_quad(&chains[lane], i);
    EACH (i, 2) after_head[lane][i] = start[i];
    head[lane][0] = swap_bytes(from_byte_10(x[lane][0], x[lane][1]));
  }
  rounds(after_head, head, LANES, 0, 0);
  for (; steps > 0; steps--) {
    quad state[LANES][2], w[LANES][4];
    EACH (lane, LANES) {
      const quad last = (x[lane][3] & tail[0]) | tail[1];
      EACH (i, 2) state[lane][i] = after_head[lane][i];
      w[lane][0] = head[lane][0];
      w[lane][1] = swap_bytes(from_byte_10(x[lane][1], x[lane][2]));
      w[lane][2] = swap_bytes(from_byte_10(x[lane][2], last));
      w[lane][3] = swap_bytes(from_byte_10(last, tail[2])) | length;
    }
    rounds(state, w, LANES, 1, 15);
    EACH (lane, LANES) {
      x[lane][1] += (quad){0, 0, 0, 1 << 24};
      EACH (i, 2) x[lane][2 + i] = start[i] + state[lane][i];
      to_digest(&x[lane][2]);
    }
  }
  EACH (lane, LANES)
    EACH (i, 3) store_quad(&chains[lane], 1 + i, x[lane][1 + i]);
}

#endif
