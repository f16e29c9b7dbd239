/* PROGRAM BACKEND [FAULT] reads the requests that workload.ts wrote and examines them. A fault is planted in a kernel,
 * to show that the examination notices. */
#include "harness.h"

#include <stdlib.h>

enum { MAX_REQUESTS = 512, ARENA_BYTES = 1 << 18, SLOTS = 9, SLOT_BYTES = 96 << 10 };

marked_request requests[MAX_REQUESTS];
size_t request_count;
uint32_t backend_id;
pq_backend backend;
alignas(PQ_ALIGNMENT) uint8_t arena[ARENA_BYTES], workspace[PQ_WORKSPACE_BYTES];

static alignas(PQ_ALIGNMENT) uint8_t slot_memory[SLOTS][SLOT_BYTES];
static pq_slot slots[SLOTS];
static size_t arena_size;

void die(const char *why) {
  (void)fprintf(stderr, "harness: %s\n", why);
  exit(2);
}

void load_request(const marked_request *request) {
  arena_size = request->size;
  memcpy(arena, request->bytes, arena_size);
}

void run_request(void) {
  if (pq_run(&backend, workspace, arena, arena_size, slots, SLOTS) != PQ_OK) die("a request failed");
}

static void *read_exactly(size_t size) {
  void *bytes = malloc(size + 1);
  if (bytes == NULL || fread(bytes, 1, size, stdin) != size) die("short request");
  return bytes;
}

static void read_requests(void) {
  for (uint32_t head[2]; fread(head, sizeof head, 1, stdin) == 1;) {
    if (request_count == MAX_REQUESTS || head[0] > ARENA_BYTES) die("too much input");
    span *secrets = read_exactly(head[1] * sizeof(span));
    requests[request_count++] = (marked_request){head[0], head[1], secrets, read_exactly(head[0])};
  }
}

/* ---- Faults. Noise is made from secrets alone, and is public at no point. */

static const mlkem_kernels *sound;
static volatile uint8_t table[256];

static void branching_noise(mlkem_poly *out, const uint8_t *bytes, unsigned eta) {
  sound->sample_noise(out, bytes, eta);
  if (bytes[0] & 1) table[0] = 1;
}

static void indexing_noise(mlkem_poly *out, const uint8_t *bytes, unsigned eta) {
  sound->sample_noise(out, bytes, eta);
#if PQ_HAVE_RVV
  /* As a vector access, which an emulator handles apart from the others. */
  __asm__ volatile(
      ".option push\n.option arch, +v\nvsetivli zero, 1, e8, m1, ta, ma\n"
      "vle8.v v1, (%0)\nvluxei8.v v2, (%1), v1\n.option pop" ::"r"(bytes),
      "r"(table));
#else
  table[bytes[0]] = 1;
#endif
}

/* Skips the wipes at the end of a call. A scheme also uses this kernel, to zero a polynomial within the workspace. */
static void skip_wipe(void *bytes, size_t size) {
  const uintptr_t offset = (uintptr_t)bytes - (uintptr_t)workspace;
  if (offset > 0 && offset < sizeof workspace) pq_wipe(bytes, size);
}

static void plant(const char *fault) {
  static mlkem_kernels faulty;
  sound = backend.mlkem;
  faulty = *sound;
  backend.mlkem = &faulty;
  if (strcmp(fault, "branch") == 0) {
    faulty.sample_noise = branching_noise;
  } else if (strcmp(fault, "address") == 0) {
    faulty.sample_noise = indexing_noise;
  } else if (strcmp(fault, "no-wipe") == 0) {
    backend.wipe = skip_wipe;
    backend.clear_registers = NULL;
  } else {
    die("unknown fault");
  }
}

int main(int argc, char **argv) {
  if (argc < 2) die("usage: PROGRAM BACKEND_ID [FAULT]");
  backend_id = (uint32_t)strtoul(argv[1], NULL, 10);
  const pq_backend *found = pq_find_backend(backend_id);
  if (found == NULL) die("that back end does not run here");
  backend = *found;
  if (argc > 2) plant(argv[2]);
  for (size_t i = 0; i < SLOTS; i++) slots[i] = (pq_slot){slot_memory[i], SLOT_BYTES};
  read_requests();
  examine();
  return 0;
}
