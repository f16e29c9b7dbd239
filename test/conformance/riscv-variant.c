/* Prints which Keccak and which polynomial kernels the rvv back end chooses, and whether choosing left a trace. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for sigaction */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "portable/kernels.h"
#include "rvv/kernels.h"

static void host_handler(int signal) {
  (void)signal;
  (void)puts("the host's handler ran");
  exit(1);
}

int main(void) {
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
