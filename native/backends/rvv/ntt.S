/* The NTTs of both schemes, in Pease's constant geometry, which suits any vector length.
 *
 * A forward pass takes coefficients i, 64 + i, 128 + i and 192 + i through two layers and stores them at 4i to 4i + 3.
 * That turns each index left by two bits, so the next pass finds its layers in the same places, and four passes restore
 * the standard's order. The inverse runs the same way backwards. Passes alternate between the stack and the output.
 *
 * In pass p, the roots depend on i mod 4^p. Its table has the outer, left and right root for each i below 16 (64 in
 * pass 3), then their quotients likewise. ML-KEM has seven layers, so its pass 3 has the outer root alone.
 *
 * v0-v3 coefficients   v4-v7 temporaries   v8-v10 roots   v12-v14 quotients
 * a2 quarters   a3 interleaved   a4 roots   a5 end   a6 q   a7 vl in bytes   t1, t2 the steps of a3 and a4
 * t3, t4 the inverse's scale and its quotient   t5 2^15 / q */
#include "backends/asm.h"
#include "kernels.h"

#if PQ_RVV_EXTENSIONS
#include "vector.inc"

#define OUTER v8, v12
#define LEFT v9, v13
#define RIGHT v10, v14

/* Butterflies go in pairs, so that an in-order core has work while a product is on its way. */
.macro forward_butterflies a, b, root, quotient, c, d, root2, quotient2
  vsmul.vv v4, \b, \quotient
  vsmul.vv v5, \d, \quotient2
  vmul.vv v6, \b, \root
  vmul.vv v7, \d, \root2
  vnmsac.vx v6, a6, v4
  vnmsac.vx v7, a6, v5
  vsub.vv \b, \a, v6
  vsub.vv \d, \c, v7
  vadd.vv \a, \a, v6
  vadd.vv \c, \c, v7
.endm

.macro inverse_butterflies a, b, root, quotient, c, d, root2, quotient2
  vsub.vv v6, \b, \a
  vsub.vv v7, \d, \c
  vadd.vv \a, \a, \b
  vadd.vv \c, \c, \d
  vsmul.vv v4, v6, \quotient
  vsmul.vv v5, v7, \quotient2
  vmul.vv \b, v6, \root
  vmul.vv \d, v7, \root2
  vnmsac.vx \b, a6, v4
  vnmsac.vx \d, a6, v5
.endm

/* Applies a load or store at base + offset. */
.macro at operation, register, base, offset
  .if \offset
    addi t0, \base, \offset
    \operation \register, (t0)
  .else
    \operation \register, (\base)
  .endif
.endm

.macro quarters operation, bits, i
  .irp n, 0, 1, 2, 3
    at \operation\bits\().v, v\n, a2, (64*\n+\i)*\bits/8
  .endr
.endm

.macro load_roots bits, layers, entries, i
  .if \layers == 2
    at vlseg3e\bits\().v, v8, a4, 3*\i*\bits/8
    at vlseg3e\bits\().v, v12, a4, 3*(\entries+\i)*\bits/8
  .else
    at vle\bits\().v, v8, a4, \i*\bits/8
    at vle\bits\().v, v12, a4, (\entries+\i)*\bits/8
  .endif
.endm

.macro forward bits, layers, i
  quarters vle, \bits, \i
  forward_butterflies v0, v2, OUTER, v1, v3, OUTER
  .if \layers == 2
    forward_butterflies v0, v1, LEFT, v2, v3, RIGHT
  .endif
  at vsseg4e\bits\().v, v0, a3, 4*\i*\bits/8
.endm

.macro inverse bits, layers, i, finish
  at vlseg4e\bits\().v, v0, a3, 4*\i*\bits/8
  .if \layers == 2
    inverse_butterflies v0, v1, LEFT, v2, v3, RIGHT
  .endif
  inverse_butterflies v0, v2, OUTER, v1, v3, OUTER
  \finish
  quarters vse, \bits, \i
.endm

/* The final scaling is folded into this pass's outer root, so only the sums need an extra product. */
.macro scale
  multiply vx, v0, t3, t4, a6, v4
  multiply vx, v1, t3, t4, a6, v5
.endm

/* Reduces the one coefficient that is a sum of four. Out: |x| < q / 2 + |x| / 60. */
.macro reduce
  vsmul.vx v4, v0, t5
  vnmsac.vx v0, a6, v4
.endm

.macro pass direction, bits, number, layers, table, quartered, interleaved, finish
  mv a2, \quartered
  mv a3, \interleaved
  lla a4, .L\table\()_\direction\()_\number
  addi a5, a2, 16 * \bits / 8
  .if \number < 2
    load_roots \bits, \layers, 16, 0
  .endif
1:
  .if \number == 2
    load_roots \bits, \layers, 16, 0
  .endif
  .irp i, 0, 16, 32, 48
    .if \number == 3
      load_roots \bits, \layers, 64, \i
    .endif
    .ifc \direction, forward
      forward \bits, \layers, \i
    .else
      inverse \bits, \layers, \i, \finish
    .endif
  .endr
  add a2, a2, a7
  add a3, a3, t1
  .if \layers == 1
    add a4, a4, a7
  .elseif \number >= 2
    add a4, a4, t2
  .endif
  bne a2, a5, 1b
.endm

.macro enter bits, q
  addi sp, sp, -32 * \bits
  round_to_nearest
  li a6, \q
  lanes a7, \bits, 16
  slli t1, a7, 2
  sub t2, t1, a7
.endm

.macro leave bits
  addi sp, sp, 32 * \bits
  ret
.endm

/* A layer takes a bound of b to 1.051 b + q / 2, so seven take q to 5.5q. */
PQ_FUNCTION(pq_rvv_mlkem_ntt)
  enter 16, MLKEM_Q
  pass forward, 16, 0, 2, mlkem, a1, sp
  pass forward, 16, 1, 2, mlkem, sp, a0
  pass forward, 16, 2, 2, mlkem, a0, sp
  pass forward, 16, 3, 1, mlkem, sp, a0
  leave 16
PQ_END(pq_rvv_mlkem_ntt)

/* Bounds on |x|: the first pass takes 4q to 0.91q. Each of the next two peaks below 4.8q and leaves 1.25q. The last
 * leaves 5q. */
PQ_FUNCTION(pq_rvv_mlkem_inverse_ntt)
  enter 16, MLKEM_Q
  li t3, 512 /* 2^16 / 128 */
  li t4, (512 * 32768 + MLKEM_Q / 2) / MLKEM_Q
  li t5, (32768 + MLKEM_Q / 2) / MLKEM_Q
  pass inverse, 16, 3, 1, mlkem, sp, a1, scale
  pass inverse, 16, 2, 2, mlkem, a0, sp, reduce
  pass inverse, 16, 1, 2, mlkem, sp, a0, reduce
  pass inverse, 16, 0, 2, mlkem, a0, sp
  leave 16
PQ_END(pq_rvv_mlkem_inverse_ntt)

/* A layer adds less than 0.51q. */
PQ_FUNCTION(pq_rvv_mldsa_ntt)
  enter 32, MLDSA_Q
  pass forward, 32, 0, 2, mldsa, a1, sp
  pass forward, 32, 1, 2, mldsa, sp, a0
  pass forward, 32, 2, 2, mldsa, a0, sp
  pass forward, 32, 3, 2, mldsa, sp, a0
  leave 32
PQ_END(pq_rvv_mldsa_ntt)

/* Each of the eight layers can double a sum. 256q is just below 2^31, so nothing overflows without a reduction, and
 * every product is below q. */
PQ_FUNCTION(pq_rvv_mldsa_inverse_ntt)
  enter 32, MLDSA_Q
  li t3, 16382 /* 2^32 / 256 mod q */
  li t4, ((16382 << 31) + MLDSA_Q / 2) / MLDSA_Q
  pass inverse, 32, 3, 2, mldsa, sp, a1
  pass inverse, 32, 2, 2, mldsa, a0, sp
  pass inverse, 32, 1, 2, mldsa, sp, a0
  pass inverse, 32, 0, 2, mldsa, a0, sp, scale
  leave 32
PQ_END(pq_rvv_mldsa_inverse_ntt)

/* A factor is the polynomial, then b1 times gamma for each pair (b0, b1). The gammas are the roots of the NTT's last
 * pass, each followed by its negation. Out: the products are below 0.91q. */
PQ_FUNCTION(pq_rvv_mlkem_make_factor)
  round_to_nearest
  li a6, MLKEM_Q
  lanes a7, 16, 64
  slli t1, a7, 2
  slli t2, a7, 1
  addi a2, a0, 512
  lla a4, .Lmlkem_forward_3
  addi a5, a1, 512
1:
  vlseg4e16.v v0, (a1)
  load_roots 16, 1, 64, 0
  vsseg4e16.v v0, (a0)
  vrsub.vi v2, v3, 0
  multiply vv, v1, v8, v12, a6, v4
  multiply vv, v2, v8, v12, a6, v5
  vsseg2e16.v v1, (a2)
  advance t1, a0, a1
  add a2, a2, t2
  add a4, a4, a7
  bne a1, a5, 1b
  ret
PQ_END(pq_rvv_mlkem_make_factor)

PQ_RODATA
#include "generated/roots.inc"
#endif
