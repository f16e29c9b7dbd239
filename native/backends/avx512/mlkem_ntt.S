/* ML-KEM's NTT and its inverse, with the polynomial in zmm0 to zmm7. layers.inc has the other registers and the
 * schedule, and backend.h the contracts. Roots are in Montgomery form, and a companion is its root over q mod 2^16. */
#include "backends/asm.h"

#if PQ_HAVE_AVX512
#include "layers.inc"

#define ALL 0, 1, 2, 3, 4, 5, 6, 7
#define SCALE %zmm25
#define SCALE_COMPANION %zmm26
#define RECIPROCAL %zmm27 /* 2^15 / q, rounded */

/* Out: |to| <= |x| / 39 + (q + 1) / 2. */
.macro multiply x, root, companion, to
  vpmullw \companion, \x, T0
  vpmulhw \root, \x, T1
  vpmulhw Q, T0, T0
  vpsubw T0, T1, \to
.endm

/* Leaves at most |x| / 62 + (q + 1) / 2. */
.macro reduce registers:vararg
  .irp n, \registers
    vpmulhrsw RECIPROCAL, %zmm\n, T0
    vpmullw Q, T0, T0
    vpsubw T0, %zmm\n, %zmm\n
  .endr
.endm

/* (a, b) = (first + root b, first - root b) */
.macro forward first, a, b, root=ROOT, companion=COMPANION
  multiply %zmm\b, \root, \companion, T0
  vpsubw T0, %zmm\first, %zmm\b
  vpaddw T0, %zmm\first, %zmm\a
.endm

/* (a, b) = (first + b, root (b - first)) */
.macro inverse first, a, b, root=ROOT, companion=COMPANION
  vpsubw %zmm\first, %zmm\b, T2
  vpaddw %zmm\first, %zmm\b, %zmm\a
  multiply T2, \root, \companion, %zmm\b
.endm

/* A butterfly with the table's next vector of roots. */
.macro own butterfly, first, a, b
  \butterfly \first, \a, \b, ENTRY(0), ENTRY(1)
  advance 128
.endm

/* The final scaling is folded into the roots of the inverse's first layer, so only its sums need an extra product. */
.macro scaling butterfly, first, a, b
  own \butterfly, \first, \a, \b
  multiply %zmm\a, SCALE, SCALE_COMPANION, %zmm\a
.endm

/* Each layer adds less than 0.7q, so nothing is reduced. */
PQ_FUNCTION(pq_avx512_mlkem_ntt)
  open_table PQ_LOCAL(forward_table)
  load ALL
  constant Q
  block forward, 0, 4, 1, 5, 2, 6, 3, 7
  block forward, 0, 2, 1, 3
  block forward, 4, 6, 5, 7
  align_table
  forward_from_pairs own, ALL
  vzeroupper
  ret
PQ_END(pq_avx512_mlkem_ntt)

/* Bounds on |x|: 2,348 after the first layer. After three more, 18,784 for the sums, which are then reduced, and 2,147
 * for the products. After the last three, 17,176. */
PQ_FUNCTION(pq_avx512_mlkem_inverse_ntt)
  open_table PQ_LOCAL(inverse_table)
  load ALL
  constant Q
  constant SCALE
  constant SCALE_COMPANION
  constant RECIPROCAL
  align_table
  inverse_within_pairs scaling, ALL
  reduce 0, 2, 4, 6
  layer deal_lanes, own, inverse, ALL
  block inverse, 0, 2, 1, 3
  block inverse, 4, 6, 5, 7
  block inverse, 0, 4, 1, 5, 2, 6, 3, 7
  store ALL
  vzeroupper
  ret
PQ_END(pq_avx512_mlkem_inverse_ntt)

PQ_RODATA
#include "generated/mlkem_roots.inc"
#endif
