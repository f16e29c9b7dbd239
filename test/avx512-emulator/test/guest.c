/* Small guest behaviours for ./self-test, chosen by argv[1]. */
#include <cpuid.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <x86intrin.h>

/* 5n + 1 instructions: 3n use zmm, n + 1 touch memory, n + 1 are branches. */
void spin(long n, void *buffer);
__asm__(
    ".text; spin: vpmulhw %zmm1,%zmm2,%zmm3; vpternlogq $0x96,%zmm1,%zmm2,%zmm4; vpaddw (%rsi),%zmm3,%zmm1; dec %rdi; "
    "jnz spin; ret");

static __attribute__((noipa)) long timed_spin(long n) {
  static char buffer[64];
  long start = __rdtsc();
  spin(n, buffer);
  return __rdtsc() - start;
}

#define CASE(name) if (!strcmp(argv[1], name))
int main(int argc, char **argv) {
  CASE("args") for (int i = 2; i < argc; i++) printf("[%s]", argv[i]);
  CASE("cat") for (int c; (c = getchar()) != EOF;) putchar(c);
  CASE("exit") return fputs("to stderr", stderr), atoi(argv[2]);
  CASE("abort") abort();
  CASE("null") * (volatile int *)0 = 0;
  CASE("misaligned") __asm__ volatile("vmovdqa64 %0,%%zmm0" ::"m"(*(char *)((long)argv | 8)));
  CASE("hang") for (puts("hanging"), fflush(stdout);;) {}
  CASE("fork") fork();
  CASE("avx512") __asm__ volatile("vpaddd %zmm0,%zmm0,%zmm0");
  CASE("vbmi2") __asm__ volatile("vpshldq $1,%zmm0,%zmm0,%zmm0");
  CASE("spin") timed_spin(atol(argv[2]));
  CASE("tsc") for (long n = 10; n <= 1000000; n *= 100) printf("%ld ", timed_spin(n + 1) - timed_spin(1));
  CASE("heap") for (long size = 1; size < 1 << 25; size *= 8) for (int pass = 0; pass < 2; pass++) {
    volatile char *p = calloc(size, 1);
    if (!p || p[size - 1]++) return 1;
    free((void *)p);
  }
  CASE("cpu") {
    unsigned a, b, c, d, xcr0 = 0;
    __cpuid(1, a, b, c, d);
    if (c & bit_OSXSAVE) __asm__ volatile("xgetbv" : "=a"(xcr0), "=d"(d) : "c"(0));
    __cpuid_count(7, 0, a, b, c, d);
    printf("avx2=%d avx512f=%d vbmi=%d vbmi2=%d xcr0=%x", !!(b & bit_AVX2), !!(b & bit_AVX512F), !!(c & bit_AVX512VBMI),
           !!(c & bit_AVX512VBMI2), xcr0);
  }
  return 0;
}
