/* Finding Zbb and V on Linux. Any doubt counts as absence. */
#define _GNU_SOURCE /* NOLINT: the C library's switch for clone and syscall */
#include "kernels.h"

#if PQ_RVV_EXTENSIONS
#include <sched.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* From the kernel's asm/hwprobe.h, which older systems lack. */
enum { HWPROBE_SYSCALL = 258, HWPROBE_EXTENSIONS = 4, HWPROBE_ZBB = 1 << 4 };
/* From linux/seccomp.h. */
enum { SECCOMP_FILTERED = 2 };

static void give_up(int signal) { _exit(signal); }

static int try_zbb(void *unused) {
  (void)unused;
  const struct sigaction action = {.sa_handler = give_up};
  sigset_t illegal;
  sigemptyset(&illegal);
  sigaddset(&illegal, SIGILL);
  if (sigaction(SIGILL, &action, NULL) != 0 || sigprocmask(SIG_UNBLOCK, &illegal, NULL) != 0) return 1;
  pq_rvv_try_zbb();
  return 0;
}

/* Runs a Zbb instruction in a child that shares our memory, as posix_spawn's does, but not our signal handlers, which
 * belong to the host program and its other threads. Signals are blocked so that none of those runs in the child. */
static bool child_survives_zbb(void) {
  alignas(16) char stack[16 << 10];
  sigset_t all, before;
  sigfillset(&all);
  if (sigprocmask(SIG_SETMASK, &all, &before) != 0) return false;
  const pid_t child = clone(try_zbb, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, NULL);
  int status = 0;
  const bool ended = child > 0 && waitpid(child, &status, 0) == child;
  sigprocmask(SIG_SETMASK, &before, NULL);
  return ended && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

/* Linux reports Zbb from 6.5. Before 6.4, and under QEMU 7, there is no call to ask with. A sandbox whose list of
 * calls is older than that may refuse it, or kill the process that makes it, so under a filter it is never made. */
bool pq_cpu_has_zbb(void) {
  struct {
    int64_t key;
    uint64_t value;
  } pair = {HWPROBE_EXTENSIONS, 0};
  const bool filtered = prctl(PR_GET_SECCOMP, 0UL, 0UL, 0UL, 0UL) == SECCOMP_FILTERED;
  if (!filtered && syscall(HWPROBE_SYSCALL, &pair, 1UL, 0UL, NULL, 0UL) == 0) return (pair.value & HWPROBE_ZBB) != 0;
  return child_survives_zbb();
}

/* AT_HWCAP, unlike riscv_hwprobe, also says whether this process is allowed the vector unit. Some vendors' kernels set
 * the same bit for the incompatible draft 0.7.1. */
bool pq_cpu_has_v(void) { return (getauxval(AT_HWCAP) >> ('V' - 'A') & 1) != 0 && pq_rvv_is_ratified(); }
#endif
