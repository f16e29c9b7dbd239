/* The known-answer test that a back end passes before its first use. Its four parameter sets between them reach every
 * kernel at every width. */
#include "scheme.h"

/* Where each operand lies in the test's arena. The results are hashed as one string, from STATUSES on. */
enum {
  SEED = sizeof(pq_request) + sizeof(pq_request_item),
  DIGEST = SEED + 64,
  STATUSES = DIGEST + 32,
  SENT = STATUSES + 4,
  RECEIVED = SENT + PQ_SHARED_SECRET_BYTES,
  TEXT = RECEIVED + PQ_SHARED_SECRET_BYTES,
  SECRET_KEY = TEXT + 3309,
  PUBLIC_KEY = SECRET_KEY + 4032,
  ARENA_BYTES = PUBLIC_KEY + 1952,
};

typedef struct {
  const pq_backend *backend;
  void *workspace;
  uint8_t arena[ARENA_BYTES];
} bench;

/* Gives the status of the request or else of its item. */
static uint8_t run(bench *bench, pq_operation operation, pq_algorithm algorithm, pq_request_item item) {
  const pq_request request = {operation, algorithm, 1};
  memcpy(bench->arena, &request, sizeof request);
  memcpy(bench->arena + sizeof request, &item, sizeof item);
  const pq_status status = pq_run(bench->backend, bench->workspace, bench->arena, ARENA_BYTES, NULL, 0);
  memcpy(&item, bench->arena + sizeof request, sizeof item);
  return (uint8_t)(status != PQ_OK ? status : item.status);
}

/* Each set's digest goes into the next one's seed and message, so the last digest covers them all. */
static void exercise(bench *bench, pq_algorithm algorithm) {
  const bool kem = algorithm <= PQ_ML_KEM_1024;
  const pq_request_item keygen = {.input = SEED, .output = PUBLIC_KEY, .secret = SECRET_KEY};
  pq_request_item out = {.input = SEED, .message = SEED, .message_length = 64, .output = TEXT, .secret = SENT};
  pq_request_item back = {.input = TEXT, .message = SEED, .message_length = 64, .secret = RECEIVED};
  out.key = kem ? PUBLIC_KEY : SECRET_KEY;
  back.key = kem ? SECRET_KEY : PUBLIC_KEY;
  const pq_request_item hash = {
      .message = DIGEST, .message_length = PUBLIC_KEY - DIGEST, .output = DIGEST, .output_length = 32};

  bench->arena[STATUSES] = run(bench, PQ_KEYGEN, algorithm, keygen);
  bench->arena[STATUSES + 1] = run(bench, kem ? PQ_ENCAPSULATE : PQ_SIGN, algorithm, out);
  bench->arena[STATUSES + 2] = run(bench, kem ? PQ_DECAPSULATE : PQ_VERIFY, algorithm, back);
  run(bench, PQ_HASH, PQ_SHAKE128, hash);
  memcpy(bench->arena + SEED, bench->arena + DIGEST, 32);
}

int pq_self_test(const pq_backend *backend, void *workspace) {
  static const uint8_t expected[32] = {
#include "generated/selftest.inc"
  };
  bench bench = {.backend = backend, .workspace = workspace};
  exercise(&bench, PQ_ML_KEM_512);
  exercise(&bench, PQ_ML_KEM_1024);
  exercise(&bench, PQ_ML_DSA_44);
  exercise(&bench, PQ_ML_DSA_65);
  return memcmp(bench.arena + DIGEST, expected, sizeof expected) == 0;
}
