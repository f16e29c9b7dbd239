/* Runs the requests with their real secrets, and then with others. Whatever the first pass declassifies is forced on
 * the later ones, so they agree with it in all that is public and in nothing else. Any difference that an observer can
 * see between passes is then a leak. */
#include "harness.h"

enum { REAL, RANDOM, ZEROS, ONES, PASSES };

static uint8_t declassified[1 << 22];
static size_t declassified_size;
static volatile uint8_t replaying;

/* One path for recording and for replaying, because this is traced along with the core. */
void pq_declassify(const void *bytes, size_t size) {
  if (size > sizeof declassified - declassified_size) die("too much is declassified");
  uint8_t *live = (uint8_t *)bytes, *kept = declassified + declassified_size;
  const uint8_t mask = replaying;
  for (size_t i = 0; i < size; i++) live[i] = kept[i] = (uint8_t)((kept[i] & mask) | (live[i] & ~mask));
  declassified_size += size;
}

static const mldsa_kernels *inner;

/* RISC-V's samplers are assembly and call nothing, so this declassifies for them: it hands on a block whose half-bytes
 * are rejected where the first pass's were, and are otherwise still secret. */
static const uint8_t *declassify_rejections(const uint8_t *block, unsigned limit) {
  alignas(PQ_ALIGNMENT) static uint8_t same[8 * KECCAK_WORDS];
  memset(same, 0, sizeof same);
  for (size_t i = 0; i < (size_t)2 * SHAKE256_RATE; i++) {
    const uint32_t half = block[i / 2] >> 4 * (i % 2) & 15, acceptable = ct_barrier((half - limit) >> 8);
    uint8_t rejected = (uint8_t)(~acceptable & 15);
    pq_declassify(&rejected, sizeof rejected);
    same[i / 2] |= (uint8_t)(((half & acceptable) | rejected) << 4 * (i % 2));
  }
  return same;
}

static size_t sample_eta2(void *polynomial, size_t filled, const uint8_t *block) {
  return inner->sample_eta2(polynomial, filled, declassify_rejections(block, 15));
}

static size_t sample_eta4(void *polynomial, size_t filled, const uint8_t *block) {
  return inner->sample_eta4(polynomial, filled, declassify_rejections(block, 9));
}

static void replace(uint8_t *secret, size_t size, int pass) {
  static uint64_t generator = 1;
  for (size_t i = 0; i < size; i++) {
    generator = generator * 6364136223846793005U + 1442695040888963407U;
    secret[i] = pass == RANDOM ? (uint8_t)(generator >> 56) : pass == ZEROS ? 0 : 0xff;
  }
}

/* The counters are in memory so that no register tells the passes apart. */
void replay(void (*observe)(void)) {
  static volatile int pass;
  static volatile size_t n;
  static mldsa_kernels declassifying;
  if (backend_id == PQ_RVV) {
    inner = backend.mldsa;
    declassifying = *inner;
    declassifying.sample_eta2 = sample_eta2;
    declassifying.sample_eta4 = sample_eta4;
    backend.mldsa = &declassifying;
  }
  for (pass = REAL; pass < PASSES; pass++) {
    replaying = pass == REAL ? 0 : 0xff;
    declassified_size = 0;
    memset(workspace, 0, sizeof workspace);
    for (n = 0; n < request_count; n++) {
      load_request(&requests[n]);
      for (size_t i = 0; i < requests[n].secret_count && pass != REAL; i++) {
        replace(arena + requests[n].secrets[i].offset, requests[n].secrets[i].length, pass);
      }
      observe();
    }
  }
}
