/* ML-DSA's rounding, hints and norm checks. backend.h has their contracts.
 *
 * a5 the end of a polynomial   a6 q   a7 the step in bytes   v31 the greatest value seen by `watch` */
#include "backends/asm.h"
#include "kernels.h"

#if PQ_RVV_EXTENSIONS
#include "vector.inc"

/* |x| >= bound exactly where x + bound - 1, unsigned, is above 2 (bound - 1). t6 is bound - 1. */
.macro start_watching bound
  addi t6, \bound, -1
  vmv.v.i v31, 0
.endm

.macro watch x
  vadd.vx v30, \x, t6
  vmaxu.vv v31, v31, v30
.endm

.macro return_whether_outside
  slli t6, t6, 1
  any_above v31, t6
  ret
.endm

/* x mod+- q, where |x| < q and the result is below 2^21. */
.macro small_residue x
  vssra.vi v30, \x, 23
  vnmsac.vx \x, a6, v30
.endm

PQ_FUNCTION(pq_rvv_mldsa_exceeds)
  lanes a7, 32, 256
  start_watching a1
  addi a5, a0, 1024
1:
  vle32.v v0, (a0)
  add a0, a0, a7
  watch v0
  bne a0, a5, 1b
  return_whether_outside
PQ_END(pq_rvv_mldsa_exceeds)

PQ_FUNCTION(pq_rvv_mldsa_power2round)
  lanes a7, 32, 256
  li a6, MLDSA_Q
  slli t0, a6, 1
  li t1, (1 << 54) / MLDSA_Q + 1 /* divides exactly below 2^31 */
  li t2, 1 << 12
  li t3, 1 << 13
  addi a5, a0, 1024
1:
  vle32.v v0, (a1)
  vle32.v v1, (a2)
  vadd.vx v0, v0, t0
  vadd.vv v0, v0, v1
  vmulhu.vx v1, v0, t1
  vsrl.vi v1, v1, 22
  vnmsac.vx v0, a6, v1 /* r, from 0 to q - 1 */
  vrsub.vx v1, v0, t2
  vsra.vi v1, v1, 13
  vmacc.vx v0, t3, v1
  vse32.v v1, (a0)
  vse32.v v0, (a1)
  advance a7, a0, a1, a2
  bne a0, a5, 1b
  ret
PQ_END(pq_rvv_mldsa_power2round)

/* Decompose's special case maps the highest r1 to 0. Reducing w + gamma2 to between 0 and q - 1 gives that with no
 * test. */
.macro decompose w, high
  vadd.vx \w, \w, t0
  lift \w, a6, \high
  vsub.vx \high, \w, a6
  vminu.vv \w, \w, \high
  vssubu.vx \high, \w, t3
  vsrl.vi \high, \high, 9
  vmulhu.vx \high, \high, t1
  vsub.vx \w, \w, t0
  vnmsac.vx \w, t2, \high
.endm

/* Four neighbours lie in four registers, so that their high parts join into a word. */
PQ_FUNCTION(pq_rvv_mldsa_decompose)
  lanes a4, 32, 64
  slli a7, a4, 2
  li a6, MLDSA_Q
  lw t0, 0(a2) /* gamma2 */
  lw t1, 4(a2) /* the multiplier */
  slli t1, t1, 32 - 25
  slli t2, t0, 1
  li t3, 1
  addi a5, a1, 1024
1:
  vlseg4e32.v v0, (a1)
  decompose v0, v4
  .irp n, 1, 2, 3
    decompose v\n, v5
    vsll.vi v5, v5, 8 * \n
    vor.vv v4, v4, v5
  .endr
  vsseg4e32.v v0, (a1)
  vse32.v v4, (a0)
  add a0, a0, a4
  add a1, a1, a7
  bne a1, a5, 1b
  ret
PQ_END(pq_rvv_mldsa_decompose)

/* A pair is x[0] + 2^9 x[1]. x[0] is its low nine bits, signed, and x[1] is the pair over 2^9, rounded. A left shift
 * and then a rounding right shift give either. */
PQ_FUNCTION(pq_rvv_mldsa_add_half)
  round_to_nearest
  lanes a7, 32, 256
  li a6, MLDSA_Q
  start_watching a3
  li t0, 23
  li t1, 23
  beqz a2, 1f
  li t0, 0
  li t1, 9
1:
  addi a5, a0, 1024
2:
  vle32.v v1, (a1)
  vle32.v v0, (a0)
  small_residue v1
  vsll.vx v1, v1, t0
  vssra.vx v1, v1, t1
  vadd.vv v0, v0, v1
  vse32.v v0, (a0)
  watch v0
  advance a7, a0, a1
  bne a0, a5, 2b
  return_whether_outside
PQ_END(pq_rvv_mldsa_add_half)

/* Sets byte n of v9 where gamma2 - v or gamma2 + v - [high is not 0] is negative. */
.macro hint n, low, ct0
  small_residue \ct0
  watch \ct0
  vadd.vv \low, \low, \ct0
  vsrl.vi \ct0, v8, 8 * \n
  vand.vi \ct0, \ct0, 1
  vsub.vv \ct0, \low, \ct0
  vadd.vx \ct0, \ct0, a4
  vrsub.vx \low, \low, a4
  vor.vv \low, \low, \ct0
  vsrl.vi \low, \low, 31
  vsll.vi \low, \low, 8 * \n
  vor.vv v9, v9, \low
.endm

/* As in decompose, four neighbours lie in four registers. Their flags join into bytes, and those into a mask. */
PQ_FUNCTION(pq_rvv_mldsa_make_hint)
  round_to_nearest
  lanes t0, 32, 64 /* also the number of coefficients in a step */
  srli t1, t0, 2
  srli t2, t0, 3
  slli a7, t0, 2
  li t3, 1
  li a6, MLDSA_Q
  start_watching a4
  addi a5, a1, 1024
  vsetvli zero, t0, e8, m1, ta, ma
1:
  vle8.v v8, (a3)
  vminu.vx v8, v8, t3
  vsetvli zero, t1, e32, m1, ta, ma
  vlseg4e32.v v0, (a1)
  vlseg4e32.v v4, (a2)
  vmv.v.i v9, 0
  hint 0, v0, v4
  hint 1, v1, v5
  hint 2, v2, v6
  hint 3, v3, v7
  vsetvli zero, t0, e8, m1, ta, ma
  vmsne.vi v0, v9, 0
  vsm.v v0, (a0)
  add a0, a0, t2
  add a3, a3, t0
  advance a7, a1, a2
  bne a1, a5, 1b
  vsetvli zero, t1, e32, m1, ta, ma
  return_whether_outside
PQ_END(pq_rvv_mldsa_make_hint)
#endif
