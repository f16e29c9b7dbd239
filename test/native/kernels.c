/* The kernel tests' shared parts, and the test of Keccak. */
#include "backends/portable/kernels.h"
#include "harness.h"

static size_t failures;
static uint64_t generator = 1;

void check(bool holds, const char *what) {
  static const char *last;
  if (holds) return;
  failures++;
  if (what != last) report_failure(what);
  last = what;
}

uint32_t random_word(void) {
  generator = generator * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(generator >> 32);
}

void random_bytes(uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(random_word() >> 24);
}

int32_t pattern_value(unsigned pattern, size_t i, int32_t low, int32_t high) {
  /* Constant, and square waves of each period: the inputs whose sums or differences grow fastest in an NTT. */
  if (pattern < 18) return ((i >> (pattern / 2) ^ pattern) & 1) ? low : high;
  if (pattern < 40) return random_word() >> 31 ? low : high;
  return low + (int32_t)((uint64_t)random_word() * (uint32_t)(high - low + 1) >> 32);
}

int32_t field_at(const uint8_t *bytes, size_t i, unsigned bits) {
  int32_t value = 0;
  for (size_t bit = 0, at = i * bits; bit < bits; bit++, at++) value |= (bytes[at / 8] >> at % 8 & 1) << bit;
  return value;
}

void put_field(uint8_t *bytes, size_t i, unsigned bits, uint32_t value) {
  for (size_t bit = 0, at = i * bits; bit < bits; bit++, at++) {
    bytes[at / 8] = (uint8_t)((bytes[at / 8] & ~(1U << at % 8)) | (value >> bit & 1) << at % 8);
  }
}

void *against_guard(size_t buffer, size_t size, unsigned side) {
  uint8_t *bytes = guarded_buffer(buffer) + (side & 1 ? GUARDED_BYTES - size : 0);
  memset(bytes, 0xa5, size);
  return bytes;
}

void compare_samplers(pq_sampler *tested, pq_sampler *model, size_t coefficient_bytes, void (*make_block)(uint8_t *),
                      const char *what) {
  static mldsa_poly expected;
  const size_t size = PQ_N * coefficient_bytes;
  for (unsigned round = 0; round < 8 * PQ_N; round++) {
    const size_t filled = round / 8;
    uint8_t *block = against_guard(0, 256, 1), *got = against_guard(1, size, round);
    memset(&expected, 0xa5, size);
    random_bytes(block, 200);
    if (round % 8 > 1) make_block(block);
    if (round % 8 == 7) memset(block, filled & 1 ? 0xff : 0, SHAKE128_RATE);
    const size_t count = model(&expected, filled, block);
    check(tested(got, filled, block) == count && memcmp(got, &expected, count * coefficient_bytes) == 0, what);
  }
}

void test_keccak(const keccak_kernels *kernels) {
  enum { STRIDE = 256, STATE_BYTES = 8 * KECCAK_WORDS };
  alignas(64) static uint8_t expected[KECCAK_MAX_LANES * STRIDE];
  check(kernels->lanes >= 1 && kernels->lanes <= KECCAK_MAX_LANES, "keccak: lanes");
  for (size_t count = 1; count <= kernels->lanes; count++) {
    for (unsigned round = 0; round < 8; round++) {
      /* The bytes between the states must come through unchanged, as a sponge keeps its fields there. */
      uint8_t *got = against_guard(0, sizeof expected, round);
      random_bytes(got, sizeof expected);
      if (round < 2) memset(got, round ? 0xff : 0, STATE_BYTES);
      memcpy(expected, got, sizeof expected);
      uint64_t *states[KECCAK_MAX_LANES] = {0};
      for (size_t i = 0; i < count; i++) {
        const size_t at = (3 * i + round / 2) % KECCAK_MAX_LANES * STRIDE;
        uint64_t *model = (uint64_t *)(expected + at);
        pq_portable_keccak.permute(&model, 1);
        states[i] = (uint64_t *)(got + at);
      }
      kernels->permute(states, count);
      check(memcmp(got, expected, sizeof expected) == 0, "keccak: permute");
    }
  }
}

static void test_wipe(const pq_backend *backend) {
  for (size_t size = 0; size <= 1024; size += 64) {
    uint8_t *bytes = against_guard(0, size + 128, 0);
    backend->wipe(bytes + 64, size);
    for (size_t i = 0; i < size + 128; i++) check(bytes[i] == (i >= 64 && i < 64 + size ? 0 : 0xa5), "wipe");
  }
}

size_t test_hashes(const pq_backend *backend) {
  failures = 0;
  test_keccak(backend->keccak);
  test_slhdsa(backend->slhdsa());
  return failures;
}

size_t test_kernels(const pq_backend *backend) {
  test_hashes(backend);
  test_wipe(backend);
  test_mlkem(backend->mlkem);
  test_mldsa(backend->mldsa);
  return failures;
}
