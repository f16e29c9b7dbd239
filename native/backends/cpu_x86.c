#include "cpu.h"

#if PQ_HAVE_AVX2
#include <cpuid.h>

enum { XCR0_YMM = 0x06, XCR0_ZMM = 0xe6 };

static bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/* AVX2 and its companions, plus the given state in XCR0 and the given bits of CPUID leaf 7. */
static bool has_features(unsigned state, unsigned leaf7_ebx, unsigned leaf7_ecx) {
  unsigned eax, ebx, ecx, edx;
  /* XGETBV itself faults without OSXSAVE. */
  if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !has_all(ecx, bit_OSXSAVE | bit_AVX | bit_POPCNT)) return false;
  __asm__ volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
  if (!has_all(eax, state) || !__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) return false;
  return has_all(ebx, bit_AVX2 | bit_BMI | bit_BMI2 | leaf7_ebx) && has_all(ecx, leaf7_ecx);
}

bool pq_cpu_has_avx2(void) { return has_features(XCR0_YMM, 0, 0); }

bool pq_cpu_has_sha(void) { return has_features(XCR0_YMM, bit_SHA, 0); }

bool pq_cpu_has_avx512(void) {
  return has_features(XCR0_ZMM, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL,
                      bit_AVX512VBMI | bit_AVX512VBMI2);
}

bool pq_cpu_has_ifma(void) {
  return has_features(XCR0_ZMM, bit_AVX512F | bit_AVX512DQ | bit_AVX512VL | bit_AVX512IFMA, 0);
}

unsigned pq_cpu_amd_family(void) {
  unsigned eax, ebx, ecx, edx;
  __cpuid(0, eax, ebx, ecx, edx);
  if (ebx != signature_AMD_ebx || edx != signature_AMD_edx || ecx != signature_AMD_ecx) return 0;
  __cpuid(1, eax, ebx, ecx, edx);
  return (eax >> 8 & 0xf) + (eax >> 20 & 0xff);
}
#endif
