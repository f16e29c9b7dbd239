/* The rejection samplers. Each takes a0 the polynomial, a1 how much of it is filled, and a2 the block. */
#include "backends/asm.h"
#include "kernels.h"

#if PQ_RVV_EXTENSIONS
#include "vector.inc"

#define SHAKE128_RATE 168
#define SHAKE256_RATE 136

/* a1 becomes the place of the next coefficient, and a5 the polynomial's end. */
.macro find_room bytes
  slli a1, a1, \bytes / 2
  add a1, a1, a0
  addi a5, a0, 256 * \bytes
.endm

.macro return_filled bytes
  sub a0, a1, a0
  srli a0, a0, \bytes / 2
  ret
.endm

/* out = low >> right | high << left. */
.macro join out, low, right, high, left
  vsrl.vi \out, \low, \right
  vsll.vi v8, \high, \left
  vor.vv \out, \out, v8
.endm

/* Three elements at a2 hold four candidates, which go to v0-v3, cut to the mask in t6. */
.macro split bits
  vlseg3e\bits\().v v4, (a2)
  join v1, v4, 3*\bits/4, v5, \bits/4
  join v2, v5, \bits/2, v6, \bits/2
  vsrl.vi v3, v6, \bits / 4
  vand.vx v0, v4, t6
  vand.vx v1, v1, t6
  vand.vx v2, v2, t6
  .if \bits == 32
    vand.vx v3, v3, t6
  .endif
.endm

/* Spreads the first 192 bytes over the stack, then compresses the 112 candidates that belong to the block. */
PQ_FUNCTION(pq_rvv_mlkem_sample_uniform_vartime)
  addi sp, sp, -256
  find_room 2
  li a6, MLKEM_Q
  li t6, 0xfff
  lanes a7, 16, 16
  slli t1, a7, 2
  sub t2, t1, a7
  mv a3, sp
  addi a4, sp, 2 * 112
1:
  split 16
  vsseg4e16.v v0, (a3)
  add a2, a2, t2
  add a3, a3, t1
  bltu a3, a4, 1b
  mv a3, sp
  sub t3, a5, a7 /* the last place with room for a whole vector */
2:
  vle16.v v1, (a3)
  add a3, a3, a7
  vmsltu.vx v0, v1, a6
  vcompress.vm v2, v1, v0
  vcpop.m t0, v0
  slli t0, t0, 1
  bgtu a1, t3, 5f
  vse16.v v2, (a1)
  add a1, a1, t0
3:
  bne a3, a4, 2b
4:
  addi sp, sp, 256
  return_filled 2
5:
  sub t1, a5, a1
  srli t1, t1, 1
  vsetvli zero, t1, e16, m1, ta, ma
  vse16.v v2, (a1)
  vsetivli zero, 16, e16, m1, ta, ma
  add a1, a1, t0
  bltu a1, a5, 3b
  mv a1, a5
  j 4b
PQ_END(pq_rvv_mlkem_sample_uniform_vartime)

/* One candidate in a thousand is rejected. Vectors store their candidates as they stand, and scalar code takes over
 * for a vector that holds a bad one and for the last few coefficients. */
PQ_FUNCTION(pq_rvv_mldsa_sample_uniform_vartime)
  find_room 4
  li a6, MLDSA_Q - 1
  li t6, 0x7fffff
  li t5, 12
  addi a4, a2, SHAKE128_RATE
  li a3, SHAKE128_RATE / 12 /* groups of four in the block, */
  sub t0, a5, a1
  srli t0, t0, 4
  bleu a3, t0, 2f
  mv a3, t0                 /* or that there is room for */
2:
  vsetvli t0, a3, e32, m1, ta, ma
  split 32
  mul t1, t0, t5
  sub a3, a3, t0
  vmaxu.vv v4, v0, v1
  vmaxu.vv v5, v2, v3
  vmaxu.vv v4, v4, v5
  vmsgtu.vx v4, v4, a6
  vcpop.m t2, v4
  bnez t2, 4f
  vsseg4e32.v v0, (a1)
  slli t0, t0, 4
  add a1, a1, t0
  add a2, a2, t1
  bnez a3, 2b
  bne a2, a4, 7f
3:
  return_filled 4
4:
  add a7, a2, t1
5:
  lbu t0, 0(a2)
  lbu t1, 1(a2)
  lbu t2, 2(a2)
  addi a2, a2, 3
  slli t1, t1, 8
  slli t2, t2, 16
  or t0, t0, t1
  or t0, t0, t2
  and t0, t0, t6
  bgtu t0, a6, 6f
  sw t0, 0(a1)
  addi a1, a1, 4
  beq a1, a5, 3b
6:
  bne a2, a7, 5b
  bnez a3, 2b
  beq a2, a4, 3b
7:
  mv a7, a4
  bne a1, a5, 5b
  j 3b
PQ_END(pq_rvv_mldsa_sample_uniform_vartime)

/* Gathers accepted half-bytes on the stack, sixteen candidates at a time, then widens as many as there is room for.
 * Public: which half-bytes are rejected says nothing about those that are kept. */
.macro sample_short eta, limit
  addi sp, sp, -2 * SHAKE256_RATE
  addi a4, a2, SHAKE256_RATE
  li a6, 256
  sub a6, a6, a1
  add a6, a6, sp /* where the bytes would fill the polynomial */
  mv a3, sp
  .if \eta == 2
    li t1, 13
    li t2, 5
  .endif
  vsetivli zero, 16, e8, m1, ta, ma
  vid.v v8
  vsll.vi v9, v8, 2 /* only the low three bits of a shift count */
  vsrl.vi v8, v8, 1
1:
  vle8.v v2, (a2)
  addi a2, a2, 8
  vrgather.vv v1, v2, v8
  vsrl.vv v1, v1, v9
  vand.vi v1, v1, 15
  vmsleu.vi v0, v1, \limit - 1
  .if \eta == 2
    vmul.vx v2, v1, t1 /* for a half-byte b, (13 b) >> 6 is b / 5 */
    vsrl.vi v2, v2, 6
    vnmsac.vx v1, t2, v2
  .endif
  vrsub.vi v1, v1, \eta
  vcompress.vm v2, v1, v0
  vcpop.m t0, v0
  vse8.v v2, (a3)
  add a3, a3, t0
  bgeu a3, a6, 2f
  bne a2, a4, 1b
  mv a6, a3
2:
  slli t0, a1, 2
  add a2, a0, t0
  sub t0, a6, sp
  add a0, a1, t0
  mv a3, sp
  lanes a7, 32, 256
  srli t1, a7, 2
  sub a4, a6, t1 /* the last place with a whole vector after it */
  bgtu a3, a4, 4f
3:
  widen
  add a3, a3, t1
  add a2, a2, a7
  bleu a3, a4, 3b
4:
  sub t0, a6, a3
  vsetvli zero, t0, e32, m1, ta, ma
  widen
  addi sp, sp, 2 * SHAKE256_RATE
  ret
.endm

.macro widen
  vle8.v v0, (a3)
  vsext.vf4 v1, v0
  vse32.v v1, (a2)
.endm

PQ_FUNCTION(pq_rvv_mldsa_sample_eta2)
  sample_short 2, 15
PQ_END(pq_rvv_mldsa_sample_eta2)

PQ_FUNCTION(pq_rvv_mldsa_sample_eta4)
  sample_short 4, 9
PQ_END(pq_rvv_mldsa_sample_eta4)
#endif
