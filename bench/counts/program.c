/* The program whose instructions are counted: `program run|dry BACKEND_ID`.
 *
 * Its input is the size of an arena, then arenas of that size, each with one request of the flat ABI. For each it
 * prints the item's status and output. A dry run does everything except the requests, so it is what to subtract. */
#include "program.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static alignas(PQ_ALIGNMENT) uint8_t arena[1 << 15];

int main(int argc, char **argv) {
  uint32_t size;
  if (argc != 3 || fread(&size, sizeof size, 1, stdin) != 1 || size > sizeof arena) {
    fputs("usage: program run|dry BACKEND_ID < requests\n", stderr);
    return 2;
  }
  if (!choose((uint32_t)strtoul(argv[2], NULL, 10))) {
    fputs("this CPU or this build lacks the back end\n", stderr);
    return 1;
  }
  const bool dry = argv[1][0] == 'd';
  while (fread(arena, size, 1, stdin) == 1) {
    single_request head;
    memcpy(&head, arena, sizeof head);
    const uint32_t status = dry ? PQ_OK : perform(arena, size);
    fwrite(&status, sizeof status, 1, stdout);
    fwrite(arena + head.item.output, 1, head.item.output_length, stdout);
  }
  return 0;
}
