/* `race BACKEND ROW LIBRARY PREFIX` times one set's key generation, signing and verification: pqmagic's through the
 * flat ABI, and by turns those of the PQClean functions with that prefix. Prints each one's least milliseconds. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for clock_gettime */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "core/scheme.h"

enum { ROUNDS = 3, LEAST_MILLISECONDS = 150, MESSAGE_BYTES = 32 };

/* An arena for each side. The seed is also the message. */
enum { SEED = 64, PUBLIC_KEY = 256, SECRET_KEY = 384, SIGNATURE = 512, ARENA_BYTES = 1 << 16 };
static uint8_t ours[ARENA_BYTES], theirs[ARENA_BYTES];

static const pq_backend *backend;
static uint32_t algorithm;
static alignas(PQ_ALIGNMENT) uint8_t workspace[PQ_WORKSPACE_BYTES];

static int (*keypair)(uint8_t *, uint8_t *, const uint8_t *);
static int (*sign)(uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *);
static int (*verify)(const uint8_t *, size_t, const uint8_t *, size_t, const uint8_t *);

static _Noreturn void die(const char *why) {
  (void)fprintf(stderr, "race: %s\n", why);
  exit(1);
}

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static bool run_ours(pq_operation operation) {
  struct {
    pq_request request;
    pq_request_item item;
  } single = {{operation, algorithm, 1}, {.input = SEED, .message = SEED, .message_length = MESSAGE_BYTES}};
  single.item.secret = SECRET_KEY;
  single.item.key = operation == PQ_SIGN ? SECRET_KEY : PUBLIC_KEY;
  single.item.output = operation == PQ_SIGN ? SIGNATURE : PUBLIC_KEY;
  if (operation == PQ_VERIFY) single.item.input = SIGNATURE;
  memcpy(ours, &single, sizeof single);
  const pq_status status = pq_run(backend, workspace, ours, sizeof ours, NULL, 0);
  memcpy(&single, ours, sizeof single);
  return status == PQ_OK && single.item.status == PQ_OK;
}

static bool run_theirs(pq_operation operation) {
  static size_t length;
  const uint8_t *seed = theirs + SEED;
  if (operation == PQ_KEYGEN) return keypair(theirs + PUBLIC_KEY, theirs + SECRET_KEY, seed) == 0;
  if (operation == PQ_SIGN) return sign(theirs + SIGNATURE, &length, seed, MESSAGE_BYTES, theirs + SECRET_KEY) == 0;
  return verify(theirs + SIGNATURE, length, seed, MESSAGE_BYTES, theirs + PUBLIC_KEY) == 0;
}

static void race(pq_operation operation) {
  double least[2] = {1e9, 1e9};
  const double end = milliseconds() + LEAST_MILLISECONDS;
  for (int round = 0; round < ROUNDS || milliseconds() < end; round++) {
    for (int side = 0; side < 2; side++) {
      const double start = milliseconds();
      if (!(side == 0 ? run_ours : run_theirs)(operation)) die("an operation failed");
      const double elapsed = milliseconds() - start;
      if (elapsed < least[side]) least[side] = elapsed;
    }
  }
  printf("%f %f\n", least[0], least[1]);
}

static void *find(void *library, const char *prefix, const char *name) {
  char symbol[128];
  (void)snprintf(symbol, sizeof symbol, "%s_crypto_sign_%s", prefix, name);
  void *found = dlsym(library, symbol);
  if (found == NULL) die(dlerror());
  return found;
}

int main(int argc, char **argv) {
  if (argc != 5) die("usage: race BACKEND ROW LIBRARY PREFIX");
  if (pq_open(&backend, (uint32_t)strtoul(argv[1], NULL, 10), PQ_SLH_DSA, workspace) != PQ_OK) die("no such back end");
  algorithm = PQ_ALGORITHM(PQ_SLH_DSA, strtoul(argv[2], NULL, 10));
  /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): loading the named library is this program's job */
  void *library = dlopen(argv[3], RTLD_NOW);
  if (library == NULL) die(dlerror());
  *(void **)&keypair = find(library, argv[4], "seed_keypair");
  *(void **)&sign = find(library, argv[4], "signature");
  *(void **)&verify = find(library, argv[4], "verify");
  race(PQ_KEYGEN);
  race(PQ_SIGN);
  race(PQ_VERIFY);
  return 0;
}
