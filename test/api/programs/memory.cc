/* Fills blocks of every kind with a mark, gives them up, and looks for the mark in what is freed or handed out again.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <map>
#include <vector>

#include "pqmagic.h"

static const uint8_t MARK = 0xa5;
static std::map<void *, size_t> live;
static int allocations, unwiped;

static bool marked(const void *memory, size_t size) { return memchr(memory, MARK, size) != nullptr; }

static void *counted_malloc(size_t size) {
  allocations++;
  return live.emplace(calloc(1, size), size).first->first;
}

static void searching_free(void *memory) {
  if (memory == nullptr) return;
  unwiped += marked(memory, live.at(memory));
  live.erase(memory);
  free(memory);
}

#define malloc counted_malloc
#define free searching_free
#include "bindings/addon_memory.h"

/* The argument is how many of each block's bytes are said to need no wipe. */
int main(int /*argc*/, char **argv) {
  using pqmagic::Block, pqmagic::Spares;
  const size_t secret_from = strtoul(argv[1], nullptr, 10);
  {
    Spares spares;
    const Spares::User user(&spares);
    for (int round = 0; round < 3; round++) {
      std::vector<Block> blocks;
      blocks.emplace_back(100, secret_from, nullptr);
      blocks.emplace_back(Spares::kBytes + 1, secret_from, &spares);
      for (size_t size = Spares::kBytes; blocks.size() < 7; size /= 2) blocks.emplace_back(size, secret_from, &spares);
      for (const Block &block : blocks) {
        unwiped += marked(block.Data(), block.Size());
        memset(block.Data(), MARK, block.Size());
      }
    }
  }
  printf("%d allocations, %zu leaked, %s\n", allocations, live.size(), unwiped == 0 ? "wiped" : "not wiped");
}
