/* Steps through assembly functions, and at each instruction has Windows unwind to the caller, as a profiler would.
 * Prints, for each function, whether that always worked. */
#include <intrin.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <windows.h>

#include "backends/asm.h"

PQ_ASM_ABI void pq_avx2_keccak1(uint64_t *state);
PQ_ASM_ABI void pq_avx2_keccak4(uint64_t *a, uint64_t *b, uint64_t *c, uint64_t *d);

enum { TRAP_FLAG = 0x100 };

static DWORD64 function;
static CONTEXT caller;
static unsigned steps, wrong;

static void return_as_leaf(CONTEXT *context) {
  context->Rip = *(DWORD64 *)context->Rsp; /* NOLINT(performance-no-int-to-ptr) */
  context->Rsp += 8;
}

static bool unwinds_to_caller(CONTEXT at) {
  DWORD64 base = 0, frame = 0;
  void *data = NULL;
  RUNTIME_FUNCTION *entry = RtlLookupFunctionEntry(at.Rip, &base, NULL);
  if (entry == NULL) return_as_leaf(&at);
  if (entry != NULL) RtlVirtualUnwind(0, base, at.Rip, entry, &at, &data, &frame, NULL);
  return at.Rip == caller.Rip && at.Rsp == caller.Rsp && at.Rbx == caller.Rbx && at.Rbp == caller.Rbp &&
         at.R12 == caller.R12 && at.R13 == caller.R13 && at.R14 == caller.R14 && at.R15 == caller.R15;
}

static LONG WINAPI on_step(EXCEPTION_POINTERS *event) {
  CONTEXT *at = event->ContextRecord;
  if (event->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP) return EXCEPTION_CONTINUE_SEARCH;
  if (at->Rip == function) {
    caller = *at;
    return_as_leaf(&caller);
  }
  if (at->Rip == caller.Rip) return EXCEPTION_CONTINUE_EXECUTION;
  if (caller.Rip != 0) {
    steps++;
    wrong += !unwinds_to_caller(*at);
  }
  at->EFlags |= TRAP_FLAG;
  return EXCEPTION_CONTINUE_EXECUTION;
}

#define STEP_THROUGH(name, ...)                                  \
  function = (DWORD64)(name), caller.Rip = 0, steps = wrong = 0; \
  __writeeflags(__readeflags() | TRAP_FLAG);                     \
  name(__VA_ARGS__);                                             \
  printf("%s: %s\n", #name, steps > 100 && wrong == 0 ? "unwinds" : "lost")

int main(void) {
  static _Alignas(64) uint64_t states[4][32]; /* each is aligned */
  AddVectoredExceptionHandler(1, on_step);
  STEP_THROUGH(pq_avx2_keccak1, states[0]);
  STEP_THROUGH(pq_avx2_keccak4, states[0], states[1], states[2], states[3]);
  return 0;
}
