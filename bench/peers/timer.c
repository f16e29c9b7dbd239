/* Times implementations against each other: `timer CALLS MILLISECONDS LIBRARY ID [LIBRARY ID]...`.
 *
 * Each library has the interface of bench/counts/program.h. The input is that of bench/counts/program.c, followed by
 * what it must print. The libraries take turns in rounds, and every result of every round is checked. For each, this
 * prints the microseconds of its fastest run on each input, averaged over the inputs. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for clock_gettime */
#include <dlfcn.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../counts/program.h"

enum { MAX_CALLS = 1024, MAX_CONTENDERS = 16, INPUT_BYTES = 1 << 25 };

typedef struct {
  const char *path;
  uint32_t id;
  bool (*choose)(uint32_t);
  void (*prepare)(uint8_t *, size_t); /* untimed, and only where a library has it */
  uint32_t (*perform)(uint8_t *, size_t);
  double fastest[MAX_CALLS];
} contender;

static _Noreturn void die(const char *who, const char *why) {
  (void)fprintf(stderr, "%s: %s\n", who, why);
  exit(1);
}

static double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

static void open_library(contender *one, const char *path, const char *id) {
  /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): loading the named library is this program's job */
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (library == NULL) die(path, dlerror());
  one->path = path;
  one->id = (uint32_t)strtoul(id, NULL, 10);
  *(void **)&one->choose = dlsym(library, "choose");
  *(void **)&one->prepare = dlsym(library, "prepare");
  *(void **)&one->perform = dlsym(library, "perform");
  for (size_t i = 0; i < MAX_CALLS; i++) one->fastest[i] = 1e9;
}

static void run_round(contender *one, const uint8_t *requests, size_t size, size_t calls) {
  static alignas(PQ_ALIGNMENT) uint8_t arena[1 << 15];
  if (size > sizeof arena || !one->choose(one->id)) die(one->path, "cannot run here");
  /* The first input goes twice, as the other libraries have just had the caches. */
  for (size_t turn = 0; turn <= calls; turn++) {
    const size_t i = turn == calls ? 0 : turn;
    memcpy(arena, requests + i * size, size);
    const pq_request_item item = ((const single_request *)arena)->item;
    const uint8_t *expected = requests + calls * size + i * (4 + item.output_length) + 4;
    if (one->prepare != NULL) one->prepare(arena, size);
    const double start = microseconds();
    const uint32_t status = one->perform(arena, size);
    const double elapsed = microseconds() - start;
    if (status != PQ_OK || memcmp(arena + item.output, expected, item.output_length) != 0)
      die(one->path, "wrong result");
    if (elapsed < one->fastest[i]) one->fastest[i] = elapsed;
  }
}

int main(int argc, char **argv) {
  static contender contenders[MAX_CONTENDERS];
  static uint8_t input[INPUT_BYTES];
  if (argc < 5 || argc > 3 + 2 * MAX_CONTENDERS) die("usage", "timer CALLS MILLISECONDS LIBRARY ID [LIBRARY ID]...");
  const size_t calls = strtoul(argv[1], NULL, 10), count = (size_t)(argc - 3) / 2;
  uint32_t size;
  if (calls > MAX_CALLS || fread(&size, sizeof size, 1, stdin) != 1 ||
      fread(input, 1, sizeof input, stdin) < calls * size) {
    die("timer", "bad input");
  }
  for (size_t n = 0; n < count; n++) open_library(&contenders[n], argv[3 + 2 * n], argv[4 + 2 * n]);

  const double end = microseconds() + 1000 * strtod(argv[2], NULL);
  for (int round = 0; round < 5 || microseconds() < end; round++) {
    for (size_t n = 0; n < count; n++) run_round(&contenders[n], input, size, calls);
  }
  for (size_t n = 0; n < count; n++) {
    double sum = 0;
    for (size_t i = 0; i < calls; i++) sum += contenders[n].fastest[i];
    printf("%f\n", sum / (double)calls);
  }
  return 0;
}
