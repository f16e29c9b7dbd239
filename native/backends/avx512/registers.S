#include "backends/asm.h"

#if PQ_HAVE_AVX512
/* vzeroall stops at zmm15. Writing an xmm register zeroes the rest of its zmm. */
PQ_FUNCTION(pq_avx512_clear_registers)
  vzeroall
  .irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    vpxord %xmm\n, %xmm\n, %xmm\n
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    kxorq %k\n, %k\n, %k\n
  .endr
  ret
PQ_END(pq_avx512_clear_registers)
#endif
