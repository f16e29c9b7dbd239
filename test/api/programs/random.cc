/* Runs os_random over a getrandom that misbehaves as the argument says. Prints whether it claimed success, and how many
 * bytes it left untouched. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "bindings/addon_random.h"

static const char *fault;

#ifdef __linux__
static int error_of_call(int call) {
  if (strcmp(fault, "absent") == 0) return ENOSYS;
  if (strcmp(fault, "interrupted") == 0) return call % 2 == 0 ? EINTR : 0;
  return strcmp(fault, "broken") == 0 || (strcmp(fault, "breaks") == 0 && call > 0) ? EIO : 0;
}

extern "C" ssize_t getrandom(void *out, size_t length, unsigned flags) {
  static int calls;
  errno = error_of_call(calls++);
  if (errno != 0) return -1;
  return strcmp(fault, "empty") == 0 ? 0 : syscall(SYS_getrandom, out, length < 256 ? length : 256, flags);
}
#endif

int main(int /*argc*/, char **argv) {
  fault = argv[1];
  uint64_t words[512] = {};
  const bool filled = os_random(reinterpret_cast<uint8_t *>(words), sizeof words);
  int untouched = 0;
  for (const uint64_t word : words) untouched += word == 0 ? 8 : 0;
  printf("%s %d\n", filled ? "filled" : "failed", untouched);
}
