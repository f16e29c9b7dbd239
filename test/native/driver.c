/* Runs the core outside Node, so that emulators can. It needs no files and no environment.
 *
 *   driver backends           the back ends that run here, best first
 *   driver kernels BACKEND    the kernel tests
 *   driver hashes BACKEND     those of Keccak and SHA-2 alone
 *   driver field BACKEND      the digest of ML-DSA's field functions
 *   driver faults BACKEND     breaks each kind of kernel in turn, to show that the tests and the self-test notice
 *   driver serve BACKEND      runs the frames on standard input (test/conformance/driver.ts has the format)
 *
 * Memory is laid out as in the addon, with inaccessible pages around the workspace, the arena and each slot. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core/scheme.h"
#include "harness.h"

/* A multiple of every page size. */
enum { PAGE = 65536, ARENA_BYTES = 16 * PAGE, SLOT_BYTES = 2 * PAGE };

static const char *const NAMES[PQ_BACKEND_COUNT] = {"avx512", "avx2", "neon", "rvv", "portable", "wasm"};

static _Noreturn void die(const char *why) {
  (void)fprintf(stderr, "driver: %s\n", why);
  exit(2);
}

/* `size` bytes that end at a guard and, if they are whole pages, start at one. */
static uint8_t *guarded(size_t size) {
  const size_t pages = (size + PAGE - 1) / PAGE * PAGE;
  uint8_t *memory = mmap(NULL, pages + (size_t)2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) die("mmap failed");
  uint8_t *end = memory + PAGE + pages;
  const size_t open = size == GUARDED_BYTES ? size : pages;
  if (mprotect(end - open, open, PROT_READ | PROT_WRITE) != 0 &&
      mprotect(end - pages, pages, PROT_READ | PROT_WRITE) != 0) {
    die("mprotect failed");
  }
  return end - size;
}

uint8_t *guarded_buffer(size_t index) {
  static uint8_t *buffers[GUARDED_BUFFERS];
  if (buffers[index] == NULL) buffers[index] = guarded(GUARDED_BYTES);
  return buffers[index];
}

void report_failure(const char *what) { printf("FAILED %s\n", what); }

static void put(const void *bytes, size_t size) {
  if (fwrite(bytes, 1, size, stdout) != size) die("cannot write");
}

static void serve(const pq_backend *backend, void *workspace) {
  struct {
    uint32_t size, input_end, output_start, repeat;
  } frame;
  uint8_t *const arena_end = guarded(ARENA_BYTES) + ARENA_BYTES;
  pq_slot slots[PQ_MAX_ITEMS];
  for (size_t i = 0; i < PQ_MAX_ITEMS; i++) slots[i] = (pq_slot){guarded(SLOT_BYTES), SLOT_BYTES};
  while (fread(&frame, sizeof frame, 1, stdin) == 1) {
    if (frame.size > ARENA_BYTES || frame.input_end > frame.size || frame.output_start > frame.size) die("bad frame");
    uint8_t *arena = arena_end - frame.size;
    memset(arena, 0, frame.size);
    if (fread(arena, 1, frame.input_end, stdin) != frame.input_end) die("short frame");
    pq_request request;
    memcpy(&request, arena, sizeof request);
    uint32_t status = PQ_OK;
    for (uint32_t i = 0; i < frame.repeat; i++)
      status = pq_run(backend, workspace, arena, frame.size, slots, PQ_MAX_ITEMS);
    put(&status, sizeof status);
    put(arena, sizeof request + request.count * sizeof(pq_request_item));
    put(arena + frame.output_start, frame.size - frame.output_start);
  }
}

/* Opens every family. */
static pq_status open_all(const pq_backend **backend, uint32_t id, void *workspace) {
  pq_status status = PQ_OK;
  for (uint32_t family = 0; family < PQ_FAMILY_COUNT && status == PQ_OK; family++) {
    if (pq_families[family] != NULL) status = pq_open(backend, id, family, workspace);
  }
  return status;
}

static const pq_backend *sound;

static void faulty_permute(uint64_t *const *states, size_t count) {
  sound->keccak->permute(states, count);
  if (count == sound->keccak->lanes) states[count - 1][3] ^= 1;
}

static void faulty_compress(uint8_t *bytes, const mlkem_poly *in, unsigned bits) {
  sound->mlkem->compress(bytes, in, bits);
  if (bits == 11) bytes[351] ^= 1;
}

static void faulty_decompose(mldsa_high *high, mldsa_poly *w, const mldsa_rounding *rounding) {
  sound->mldsa->decompose(high, w, rounding);
  high->c[255] ^= 1;
}

static void plant_faults(void *workspace) {
  keccak_kernels keccak = *sound->keccak;
  mlkem_kernels mlkem = *sound->mlkem;
  mldsa_kernels mldsa = *sound->mldsa;
  keccak.permute = faulty_permute;
  mlkem.compress = faulty_compress;
  mldsa.decompose = faulty_decompose;
  pq_backend faulty[] = {*sound, *sound, *sound}, all = *sound;
  all.keccak = faulty[0].keccak = &keccak;
  all.mlkem = faulty[1].mlkem = &mlkem;
  all.mldsa = faulty[2].mldsa = &mldsa;
  const bool passed[] = {
      pq_mlkem.self_test(&faulty[0], workspace),
      pq_mldsa.self_test(&faulty[0], workspace),
      pq_mlkem.self_test(&faulty[1], workspace),
      pq_mldsa.self_test(&faulty[2], workspace),
  };
  for (size_t i = 0; i < sizeof passed / sizeof *passed; i++) printf("self-test %s\n", passed[i] ? "passed" : "failed");
  test_kernels(&all);
}

int main(int argc, char **argv) {
  void *workspace = guarded(PQ_WORKSPACE_BYTES);
  const pq_backend *backend = NULL;
  if (argc == 2 && strcmp(argv[1], "backends") == 0) {
    for (uint32_t id = 0; id < PQ_BACKEND_COUNT; id++) {
      const pq_status status = open_all(&backend, id, workspace);
      if (status == PQ_OK) puts(NAMES[id]);
      if (status == PQ_SELF_TEST_FAILED) die("a back end failed its self-test");
    }
    return 0;
  }
  if (argc != 3) die("usage: driver backends | driver kernels|hashes|field|faults|serve BACKEND");
  uint32_t id = 0;
  while (id < PQ_BACKEND_COUNT && strcmp(argv[2], NAMES[id]) != 0) id++;
  /* Untested, so that the kernel tests can say what is wrong with a back end that fails its self-test. */
  backend = pq_find_backend(id);
  if (backend == NULL) die("that back end does not run here");

  const bool hashes = strcmp(argv[1], "hashes") == 0;
  if (hashes || strcmp(argv[1], "kernels") == 0) {
    const size_t failures = hashes ? test_hashes(backend) : test_kernels(backend);
    printf("%zu failures\n", failures);
    return failures != 0;
  }
  if (strcmp(argv[1], "field") == 0) {
    uint8_t digest[32];
    field_digest(backend, digest);
    for (size_t i = 0; i < sizeof digest; i++) printf("%02x", digest[i]);
  } else if (strcmp(argv[1], "faults") == 0) {
    sound = backend;
    plant_faults(workspace);
  } else if (strcmp(argv[1], "serve") == 0) {
    if (open_all(&backend, id, workspace) != PQ_OK) die("the self-test failed");
    serve(backend, workspace);
  } else {
    die("unknown command");
  }
  return 0;
}
