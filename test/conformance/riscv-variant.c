/* Prints which Keccak and which polynomial kernels the rvv back end chooses, and fails if choosing left a trace.
 *
 * It stands in for the kernel's riscv_hwprobe, which QEMU 7 lacks. The argument is the extensions to report, or an
 * error number, negated. A second argument stands for a sandbox that kills whoever makes the call. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for sigaction */
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "backends/portable/kernels.h"
#include "backends/rvv/kernels.h"

static long answer;
static bool filtered;

int prctl(int option, ...) { return option == 21 && filtered ? 2 : 0; } /* PR_GET_SECCOMP: SECCOMP_MODE_FILTER */

long syscall(long number, ...) {
  va_list arguments;
  va_start(arguments, number);
  int64_t *key_and_value = va_arg(arguments, int64_t *);
  va_end(arguments);
  if (filtered || number != 258 || key_and_value[0] != 4) abort();
  if (answer < 0) {
    errno = (int)-answer;
    return -1;
  }
  key_and_value[1] = answer;
  return 0;
}

static void host_handler(int signal) {
  (void)signal;
  (void)puts("the host's handler ran");
  exit(1);
}

int main(int argc, char **argv) {
  answer = argc > 1 ? strtol(argv[1], NULL, 10) : -ENOSYS;
  filtered = argc > 2;
  struct sigaction action = {.sa_handler = host_handler};
  sigset_t blocked;
  sigaction(SIGILL, &action, NULL);
  const pq_backend *backend = pq_rvv_backend();
  sigaction(SIGILL, NULL, &action);
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  if (action.sa_handler != host_handler || sigismember(&blocked, SIGINT) || wait(NULL) != -1) return 1;

  const bool portable = backend->mlkem == &pq_portable_mlkem && backend->mldsa == &pq_portable_mldsa;
  printf("%s, %s", backend->keccak->permute == pq_rvv_permute_scalar ? "scalar" : "zbb", portable ? "portable" : "v");
  return portable != (backend->clear_registers == NULL);
}
