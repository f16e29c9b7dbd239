/* SLH-DSA's kernels, a lane at a time, against plain C's compression functions and permutation. */
#include "backends/portable/kernels.h"
#include "harness.h"
#include "hash/sha2.h"

enum { ROUNDS = 12 };

/* All zeros, all ones, and then random bytes. */
static void fill(void *bytes, size_t size, unsigned round) {
  random_bytes(bytes, size);
  if (round < 4) memset(bytes, round / 2 ? 0xff : 0, size);
}

static void test_compress(const sha2_kernel *kernel, const sha2_kernel *model, size_t block, const char *what) {
  check(kernel->lanes >= 1 && kernel->lanes <= SLH_MAX_LANES, what);
  for (unsigned round = 0; round < ROUNDS; round++) {
    const size_t blocks = 1 + round % 3, size = blocks * block, odd = round % 4 == 0;
    uint8_t *messages = (uint8_t *)against_guard(0, kernel->lanes * size + odd, round) + odd;
    sha2_state *out = against_guard(1, kernel->lanes * sizeof *out, round), start, expected;
    fill(messages, kernel->lanes * size, round);
    fill(&start, sizeof start, round);
    *out = start;
    kernel->compress(out, round % 4 < 2 ? &start : out, messages, blocks);
    for (size_t lane = 0; lane < kernel->lanes; lane++) {
      model->compress(&expected, &start, messages + lane * size, blocks);
      check(memcmp(&out[lane], &expected, block / 2) == 0, what);
    }
  }
}

typedef void one_step(slh_chain *chain, const slh_seed *seed, size_t n);

static void step_sha256(slh_chain *chain, const slh_seed *seed, size_t n) {
  const size_t size = sizeof chain->address - SLH_COMPRESSED_START + n;
  uint8_t block[SHA256_BLOCK];
  sha2_state digest;
  memcpy(block, (const uint8_t *)chain + SLH_COMPRESSED_START, size);
  pq_sha2_pad(block + size, sizeof block - size, SHA256_BLOCK + size);
  pq_sha256_x1.compress(&digest, &seed->sha256, block, 1);
  memcpy(chain->value, digest.bytes, n);
}

static void step_shake(slh_chain *chain, const slh_seed *seed, size_t n) {
  alignas(64) uint64_t words[KECCAK_WORDS] = {0};
  uint8_t *state = (uint8_t *)words;
  memcpy(state, seed->bytes, n);
  memcpy(state + n, chain, sizeof chain->address + n);
  state[sizeof chain->address + 2 * n] = 0x1f;
  state[SHAKE256_RATE - 1] = 0x80;
  pq_portable_keccak.permute((uint64_t *[]){words}, 1);
  memcpy(chain->value, state, n);
}

static void test_chains(const chain_kernel *kernel, one_step *step, const char *what) {
  check(kernel->lanes >= 1 && kernel->lanes <= SLH_MAX_LANES, what);
  for (size_t n = 16; n <= SLH_MAX_N; n += 8) {
    for (unsigned round = 0; round < ROUNDS; round++) {
      const size_t steps = round % 3 == 0 ? 15 : round % 3, size = kernel->lanes * sizeof(slh_chain);
      slh_chain *chains = against_guard(0, size, round), expected[SLH_MAX_LANES];
      slh_seed *seed = against_guard(1, sizeof *seed, round);
      fill(chains, size, round);
      fill(seed, sizeof *seed, round);
      memcpy(expected, chains, size);
      kernel->advance(chains, seed, n, steps);
      for (size_t lane = 0; lane < kernel->lanes; lane++) {
        for (size_t i = 0; i < steps; i++, expected[lane].address.bytes[31]++) step(&expected[lane], seed, n);
        check(memcmp(&chains[lane], &expected[lane], sizeof(slh_address) + n) == 0, what);
      }
    }
  }
}

void test_slhdsa(const slh_kernels *kernels) {
  check(kernels->sha256.one->lanes == 1 && kernels->sha512.one->lanes == 1, "slhdsa: lanes");
  test_compress(kernels->sha256.one, &pq_sha256_x1, SHA256_BLOCK, "slhdsa: one SHA-256");
  test_compress(kernels->sha256.many, &pq_sha256_x1, SHA256_BLOCK, "slhdsa: many SHA-256");
  test_compress(kernels->sha512.one, &pq_sha512_x1, SHA512_BLOCK, "slhdsa: one SHA-512");
  test_compress(kernels->sha512.many, &pq_sha512_x1, SHA512_BLOCK, "slhdsa: many SHA-512");
  test_chains(kernels->sha256_chains, step_sha256, "slhdsa: SHA-256 chains");
  if (kernels->shake_chains != NULL) test_chains(kernels->shake_chains, step_shake, "slhdsa: SHAKE chains");
}
