/* Marks the start and the end of each request for trace_plugin.c. */
#include <sched.h>

#include "harness.h"

static void observe(void) {
  sched_yield();
  run_request();
  sched_yield();
}

void examine(void) { replay(observe); }
