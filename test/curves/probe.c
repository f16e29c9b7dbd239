#include "probe.h"

#include <stdio.h>

int main(void) {
  request in;
  while (fread(&in, sizeof in, 1, stdin) == 1) {
    uint64_t out[OPERAND_WORDS] = {0};
    answer(&in, out);
    if (fwrite(out, sizeof out, 1, stdout) != 1) return 1;
  }
  return 0;
}
