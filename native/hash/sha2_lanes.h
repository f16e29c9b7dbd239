/* The SHA-2 kernels, written once for any width: each of a hash's words lies in one lane of a `word`.
 *
 * The includer first defines SHA2_BITS (32 for SHA-256, 64 for SHA-512), and the type `word`: an unsigned integer of
 * that many bits, or a vector of them. For a vector it also defines SHA2_VECTORS and two functions:
 *   word swap_bytes(word)            reverses the bytes of each lane
 *   void zip(word *a, word *b)       makes a0 b0 a1 b1 ... of them, with the first half in a
 * It gets `compress` and, for SHA-256, `advance`, which backends/hashes.h specifies. */
#ifndef PQ_SHA2_LANES_H
#define PQ_SHA2_LANES_H

#include <string.h>

#include "sha2.h"

/* FIPS 180-4, sections 4.1.2 and 4.1.3. */
#define ROTATE(x, count) ((x) >> (count) | (x) << (SHA2_BITS - (count)))
#if SHA2_BITS == 32
typedef uint32_t lane;
#define CONSTANTS pq_sha256_constants
PQ_INLINE word big_sigma0(word x) { return ROTATE(x, 2) ^ ROTATE(x, 13) ^ ROTATE(x, 22); }
PQ_INLINE word big_sigma1(word x) { return ROTATE(x, 6) ^ ROTATE(x, 11) ^ ROTATE(x, 25); }
PQ_INLINE word small_sigma0(word x) { return ROTATE(x, 7) ^ ROTATE(x, 18) ^ x >> 3; }
PQ_INLINE word small_sigma1(word x) { return ROTATE(x, 17) ^ ROTATE(x, 19) ^ x >> 10; }
#else
typedef uint64_t lane;
#define CONSTANTS pq_sha512_constants
PQ_INLINE word big_sigma0(word x) { return ROTATE(x, 28) ^ ROTATE(x, 34) ^ ROTATE(x, 39); }
PQ_INLINE word big_sigma1(word x) { return ROTATE(x, 14) ^ ROTATE(x, 18) ^ ROTATE(x, 41); }
PQ_INLINE word small_sigma0(word x) { return ROTATE(x, 1) ^ ROTATE(x, 8) ^ x >> 7; }
PQ_INLINE word small_sigma1(word x) { return ROTATE(x, 19) ^ ROTATE(x, 61) ^ x >> 6; }
#endif

enum {
  LANES = 8 * sizeof(word) / SHA2_BITS,
  BLOCK_BYTES = 16 * sizeof(lane),
  ROUNDS = sizeof CONSTANTS / sizeof *CONSTANTS,
};

/* WebAssembly is downloaded, so there the loops stay loops and no code is repeated. */
#if defined(__wasm__)
#define STEP static PQ_NOINLINE
#define UNROLL PQ_PRAGMA(clang loop unroll(disable))
#define UNROLL_ROUNDS PQ_PRAGMA(clang loop unroll_count(LANES > 1 ? 2 : 1))
#else
#define STEP PQ_INLINE
#define UNROLL PQ_UNROLL
#define UNROLL_ROUNDS PQ_UNROLL
#endif

/* ---- Between strings of big-endian words and lanes */

#ifdef SHA2_VECTORS
PQ_INLINE word splat(lane x) { return (word){0} + x; }

/* Dealing the rows like a pack of cards, as often as it takes to halve their number down to one, transposes them. */
PQ_INLINE void transpose(word *rows) {
  PQ_UNROLL
  for (size_t left = LANES; left > 1; left /= 2) {
    word dealt[LANES];
    PQ_UNROLL
    for (size_t i = 0; i < LANES / 2; i++) {
      dealt[2 * i] = rows[i];
      dealt[2 * i + 1] = rows[i + LANES / 2];
      zip(&dealt[2 * i], &dealt[2 * i + 1]);
    }
    PQ_UNROLL
    for (size_t i = 0; i < LANES; i++) rows[i] = dealt[i];
  }
}
#else
PQ_INLINE word splat(lane x) { return x; }
PQ_INLINE void transpose(const word *rows) { (void)rows; }
#endif

PQ_INLINE lane swap_lane(lane x) {
#ifdef __GNUC__
  return (lane)(SHA2_BITS == 32 ? __builtin_bswap32((uint32_t)x) : __builtin_bswap64(x));
#else
  lane swapped = 0;
  for (size_t i = 0; i < sizeof x; i++, x >>= 8) swapped = swapped << 8 | (uint8_t)x;
  return swapped;
#endif
}

#ifndef SHA2_VECTORS
PQ_INLINE word swap_bytes(word x) { return swap_lane(x); }
#endif

/* Reads 16 words of each lane's string. The strings are `stride` bytes apart. */
STEP void load_words(word *words, const uint8_t *strings, size_t stride) {
  UNROLL
  for (size_t first = 0; first < 16; first += LANES) {
    word rows[LANES];
    PQ_UNROLL
    for (size_t i = 0; i < LANES; i++) memcpy(&rows[i], strings + i * stride + first * sizeof(lane), sizeof(word));
    transpose(rows);
    PQ_UNROLL
    for (size_t i = 0; i < LANES; i++) words[first + i] = swap_bytes(rows[i]);
  }
}

/* Writes `count` words of each lane, rounded up to whole squares, to strings that are 64 bytes apart. */
STEP void store_words(uint8_t *strings, const word *words, size_t count) {
  UNROLL
  for (size_t first = 0; first < count; first += LANES) {
    word rows[LANES];
    PQ_UNROLL
    for (size_t i = 0; i < LANES; i++) rows[i] = swap_bytes(words[(first + i) & (count - 1)]);
    transpose(rows);
    PQ_UNROLL
    for (size_t i = 0; i < LANES; i++) memcpy(strings + i * 64 + first * sizeof(lane), &rows[i], sizeof(word));
  }
}

STEP void splat_state(word *state, const sha2_state *start) {
  UNROLL
  for (size_t i = 0; i < 8; i++) {
    lane x;
    memcpy(&x, start->bytes + i * sizeof x, sizeof x);
    state[i] = splat(swap_lane(x));
  }
}

/* Given the chance, compilers widen every constant ahead of the loop, into a frame deeper than the stack's wipe. Those
 * of the first five rounds stay in sight, as those rounds can leave the loop of a chain whole. */
PQ_INLINE lane constant(size_t t) {
  const lane *table = CONSTANTS;
#if defined(SHA2_VECTORS) && SHA2_BITS == 32 && !defined(__wasm__)
  if (t >= 5) __asm__ volatile("" : "+r"(table));
#endif
  return table[t];
}

/* Section 6.2.2 or 6.4.2, steps 1 to 4, which use up the block `w`. */
STEP void compress_block(word *out, const word *in, word *w) {
  word a = in[0], b = in[1], c = in[2], d = in[3], e = in[4], f = in[5], g = in[6], h = in[7];
#if SHA2_BITS == 32
  UNROLL /* so that the first rounds, which are the same at each step of a chain, move out of that loop */
#endif
      for (size_t first = 0; first < ROUNDS; first += 16) {
    UNROLL_ROUNDS
    for (size_t t = 0; t < 16; t++) {
      if (first > 0) w[t] += small_sigma0(w[(t + 1) % 16]) + w[(t + 9) % 16] + small_sigma1(w[(t + 14) % 16]);
      const word t1 = h + (w[t] + constant(first + t)) + (g ^ (e & (f ^ g))) + big_sigma1(e);
      const word t2 = (b ^ ((a ^ b) & (b ^ c))) + big_sigma0(a);
      h = g, g = f, f = e, e = d + t1;
      d = c, c = b, b = a, a = t1 + t2;
    }
  }
  const word v[8] = {a, b, c, d, e, f, g, h};
  UNROLL
  for (size_t i = 0; i < 8; i++) out[i] = in[i] + v[i];
}

static inline void compress(sha2_state *out, const sha2_state *start, const uint8_t *messages, size_t blocks) {
  word state[8], w[16];
  splat_state(state, start);
  for (size_t block = 0; block < blocks; block++) {
    load_words(w, messages + block * BLOCK_BYTES, blocks * BLOCK_BYTES);
    compress_block(state, state, w);
  }
  store_words((uint8_t *)out, state, 8);
}

#if SHA2_BITS == 32
/* A chain is 16 words, of which the last 8 hold the value. F's block is the same bytes, from the middle of the third
 * word to the end of the value, and then padding. */
static inline void advance(slh_chain *chains, const slh_seed *seed, size_t n, size_t steps) {
  enum { POSITION = 7, VALUE = 8 };
  const size_t end = VALUE + n / 4;
  const lane length = (lane)(8 * (SHA256_BLOCK + sizeof(slh_address) - SLH_COMPRESSED_START + n));
  word start[8], x[16], w[16];
  splat_state(start, &seed->sha256);
  load_words(x, (const uint8_t *)chains, sizeof *chains);
  for (; steps > 0; steps--) {
    word previous = x[2];
    UNROLL
    for (size_t i = 0; i < 15; i++) {
      const size_t at = i + 3;
      const word next = at < VALUE + 4 || (at < 16 && at < end) ? x[at] : splat(at == end ? 0x80000000 : 0);
      w[i] = previous << 16 | next >> 16;
      previous = next;
    }
    w[15] = splat(length);
    compress_block(x + VALUE, start, w);
    x[POSITION] ^= (x[POSITION] ^ (x[POSITION] + 1)) & 0xff;
  }
  store_words((uint8_t *)chains, x, 16);
}
#endif

#endif
