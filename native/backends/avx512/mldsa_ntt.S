/* ML-DSA's NTT and its inverse, with the polynomial in zmm0 to zmm15. layers.inc has the other registers and the
 * schedule, and backend.h the contracts.
 *
 * Products are Shoup's, which take 7 instructions to Montgomery's 10: a companion is its root times 2^32 / q, rounded.
 * The high half of a 32-bit product comes from two 64-bit ones, and k1 marks the even units that join them. */
#include "backends/asm.h"

#if PQ_HAVE_AVX512
#include "layers.inc"

#define ALL 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define HALF_STEP %zmm25 /* 2^22 */
#define ROUNDING %zmm26  /* 2^31 in each 64 bits */

.macro begin table
  open_table \table
  load ALL
  mov $(0x5555), %ecx
  kmovw %ecx, %k1
  constant Q
.endm

/* to = x root - q floor(x companion / 2^32), with the companions of the even and of the odd units given apart. With
 * e = |x| / 2^33, that lies between -e q and (1 + e) q. If `rounded`, |to| <= (1/2 + e) q. */
.macro multiply x, root, even, odd, to, rounded=0
  vmovshdup \x, T1
  vpmuldq \even, \x, T0
  vpmuldq \odd, T1, T1
  .if \rounded
    vpaddq ROUNDING, T0, T0
    vpaddq ROUNDING, T1, T1
  .endif
  vmovshdup T0, T1{%k1}
  vpmulld \root, \x, T0
  vpmulld Q, T1, T1
  vpsubd T1, T0, \to
.endm

/* Subtracts q round(x / 2^23). In: |x| < 2^30. Out: |x| < 0.63q. */
.macro reduce registers:vararg
  .irp n, \registers
    vpaddd HALF_STEP, %zmm\n, T0
    vpsrad $(23), T0, T0
    vpmulld Q, T0, T0
    vpsubd T0, %zmm\n, %zmm\n
  .endr
.endm

/* (a, b) = (first + root b, first - root b) */
.macro forward first, a, b, root=ROOT, even=COMPANION, odd=COMPANION
  multiply %zmm\b, \root, \even, \odd, T0
  vpsubd T0, %zmm\first, %zmm\b
  vpaddd T0, %zmm\first, %zmm\a
.endm

/* (a, b) = (first + b, root (b - first)) */
.macro inverse first, a, b, root=ROOT, even=COMPANION, odd=COMPANION, rounded=0
  vpsubd %zmm\first, %zmm\b, T2
  vpaddd %zmm\first, %zmm\b, %zmm\a
  multiply T2, \root, \even, \odd, %zmm\b, \rounded
.endm

.macro inverse_rounded first, a, b
  inverse \first, \a, \b, ROOT, COMPANION, COMPANION, 1
.endm

/* Butterflies with the table's next vector of roots. Neighbouring units share one, except in the finest layer. */
.macro own butterfly, first, a, b
  vmovdqa64 ENTRY(1), COMPANION
  \butterfly \first, \a, \b, ENTRY(0)
  advance 128
.endm

.macro finest butterfly, first, a, b
  \butterfly \first, \a, \b, ENTRY(0), ENTRY(1), ENTRY(2)
  advance 192
.endm

/* Each layer adds less than 1.01q, so nothing is reduced. */
PQ_FUNCTION(pq_avx512_mldsa_ntt)
  begin PQ_LOCAL(forward_table)
  block forward, 0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15
  block forward, 0, 4, 1, 5, 2, 6, 3, 7
  block forward, 8, 12, 9, 13, 10, 14, 11, 15
  block forward, 0, 2, 1, 3
  block forward, 4, 6, 5, 7
  block forward, 8, 10, 9, 11
  block forward, 12, 14, 13, 15
  align_table
  forward_from_pairs finest, ALL
  vzeroupper
  ret
PQ_END(pq_avx512_mldsa_ntt)

/* Each of the eight layers can double a sum. 256q is just below 2^31, so nothing overflows without a reduction.
 *
 * The final scaling is folded into the roots: from the fifth layer on, the first root that multiplies a register is
 * already scaled, and that is always the first root of its block. No root multiplies zmm0, so it is scaled by a product
 * of its own. The other sums of the last layer are below 9q and need only a reduction. */
PQ_FUNCTION(pq_avx512_mldsa_inverse_ntt)
  begin PQ_LOCAL(inverse_table)
  constant HALF_STEP
  vpbroadcastq ENTRY(0), ROUNDING
  advance 8
  align_table
  inverse_within_pairs finest, ALL
  layer deal_lanes, own, inverse, ALL
  block inverse, 0, 2
  block inverse, 1, 3
  block inverse, 4, 6
  block inverse, 5, 7
  block inverse, 8, 10
  block inverse, 9, 11
  block inverse, 12, 14
  block inverse, 13, 15
  block inverse, 0, 4
  block inverse, 1, 5, 2, 6, 3, 7
  block inverse, 8, 12
  block inverse, 9, 13, 10, 14, 11, 15
  block inverse_rounded, 0, 8
  block inverse_rounded, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15
  next_root
  multiply %zmm0, ROOT, COMPANION, COMPANION, %zmm0, 1
  reduce 1, 2, 3, 4, 5, 6, 7
  store ALL
  vzeroupper
  ret
PQ_END(pq_avx512_mldsa_inverse_ntt)

PQ_RODATA
#include "generated/mldsa_roots.inc"
#endif
