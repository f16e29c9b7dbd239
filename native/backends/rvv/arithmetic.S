/* Dot products and sums. backend.h has their contracts.
 *
 * Widening products take half a register each, so that their sums fill one. */
#include "backends/asm.h"
#include "kernels.h"

#if PQ_RVV_EXTENSIONS
#include "vector.inc"

/* Reduces the sums in v16-v19 and stores them at a0, with t4 = SEW, t5 = -1 / q and t6 = q. */
.macro store_sums bits
  montgomery_reduce v0, v16, t4, t5, t6
  montgomery_reduce v1, v17, t4, t5, t6
  montgomery_reduce v2, v18, t4, t5, t6
  montgomery_reduce v3, v19, t4, t5, t6
  vsseg4e\bits\().v v0, (a0)
.endm

/* Two pairs of a in v0-v3, of b in v4-v7, and b's products with gamma in v8 and v9. */
.macro mlkem_products first, a, b, twisted
  vlseg4e16.v v0, (\a)
  vlseg4e16.v v4, (\b)
  vlseg2e16.v v8, (\twisted)
  addi t0, \a, 512
  addi t1, \b, 1024
  addi t2, \twisted, 1024
  \first v16, v0, v4
  \first v17, v0, v5
  \first v18, v2, v6
  \first v19, v2, v7
  vwmacc.vv v16, v1, v8
  vwmacc.vv v17, v1, v4
  vwmacc.vv v18, v3, v9
  vwmacc.vv v19, v3, v6
.endm

/* A coefficient sums at most eight products, each below 8 q^2. That fits 31 bits, so one Montgomery reduction at the
 * end serves, and leaves less than 12,490. */
PQ_FUNCTION(pq_rvv_mlkem_dot)
  li t4, 16
  li t5, 3327
  li t6, MLKEM_Q
  lanes a7, 16, 64, mf2
  slli a6, a7, 1
  slli a7, a7, 2
  slli a3, a3, 9
  add a3, a3, a1 /* a1's value once every polynomial is summed */
  addi a4, a2, 512
  addi a5, a0, 512
1:
  mlkem_products vwmul.vv, a1, a2, a4
2:
  mlkem_products vwmacc.vv, t0, t1, t2
  bne t0, a3, 2b
  store_sums 16
  advance a7, a0, a1, a2, a3
  add a4, a4, a6
  bne a0, a5, 1b
  ret
PQ_END(pq_rvv_mlkem_dot)

.macro mldsa_products operation, a, b
  vlseg4e32.v v0, (\a)
  vlseg4e32.v v4, (\b)
  addi t0, \a, 1024
  addi t1, \b, 1024
  \operation v16, v0, v4
  \operation v17, v1, v5
  \operation v18, v2, v6
  \operation v19, v3, v7
.endm

/* The contract keeps a sum below 200 q^2, so its Montgomery reduction is below 0.4q + (q + 1) / 2, and so below q. */
PQ_FUNCTION(pq_rvv_mldsa_dot)
  li t4, 32
  li t5, -58728449
  li t6, MLDSA_Q
  lanes a7, 32, 64, mf2
  slli a7, a7, 2
  slli a3, a3, 10
  add a3, a3, a1 /* a1's value once every polynomial is summed */
  addi a5, a0, 1024
1:
  mldsa_products vwmul.vv, a1, a2
  beq t0, a3, 3f
2:
  mldsa_products vwmacc.vv, t0, t1
  bne t0, a3, 2b
3:
  store_sums 32
  advance a7, a0, a1, a2, a3
  bne a0, a5, 1b
  ret
PQ_END(pq_rvv_mldsa_dot)

/* a0 = operation(a0, a1), on 16-bit coefficients. */
.macro combine operation
  lanes a7, 16, 256
  addi a5, a0, 512
1:
  vle16.v v0, (a0)
  vle16.v v1, (a1)
  \operation v0, v0, v1
  vse16.v v0, (a0)
  advance a7, a0, a1
  bne a0, a5, 1b
  ret
.endm

PQ_FUNCTION(pq_rvv_mlkem_add)
  combine vadd.vv
PQ_END(pq_rvv_mlkem_add)

PQ_FUNCTION(pq_rvv_mlkem_subtract)
  combine vsub.vv
PQ_END(pq_rvv_mlkem_subtract)

.macro scale_and_add out, t, e
  multiply vx, \t, t3, t4, a6, v2
  vadd.vv \out, \t, \e
.endm

/* The product is below 0.71q. */
PQ_FUNCTION(pq_rvv_mlkem_scale_and_add)
  round_to_nearest
  li a6, MLKEM_Q
  li t3, -1044 /* 2^16 mod q */
  li t4, -((1044 * 32768 + MLKEM_Q / 2) / MLKEM_Q)
  combine scale_and_add
PQ_END(pq_rvv_mlkem_scale_and_add)

PQ_FUNCTION(pq_rvv_mldsa_pair)
  lanes a7, 32, 256
  slli a4, a3, 9
  addi a5, a0, 1024
1:
  vle32.v v0, (a1)
  vle32.v v1, (a2)
  vmul.vx v0, v0, a3
  vmacc.vx v0, a4, v1
  vse32.v v0, (a0)
  advance a7, a0, a1, a2
  bne a0, a5, 1b
  ret
PQ_END(pq_rvv_mldsa_pair)
#endif
