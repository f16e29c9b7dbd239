/* Coefficients to and from strings of bits. backend.h has the contracts.
 *
 * One routine each way serves every width. It moves units of an even number of bits, w, each in a 32-bit element: two
 * coefficients of up to 13 bits, or one of 18 or 20. Four units are w / 2 whole bytes, and a step takes eight. Strings
 * lie at any address, so they are loaded and stored as bytes, and never past their end. The shuffles use the first 128
 * bits of a register, whatever its length.
 *
 * a5 the end of the coefficients   a6 q   a7 w / 2   v24-v27 byte indices   v28, v29 shifts */
#include "backends/asm.h"
#include "kernels.h"

#if PQ_RVV_EXTENSIONS
#include "vector.inc"

/* ---- Reading */

.macro start_reading
  vsetivli zero, 4, e32, m1, ta, ma
  slli t0, a7, 1
  vid.v v28
  vmul.vx v28, v28, t0 /* each unit's first bit */
  vsrl.vi v24, v28, 3
  vand.vi v28, v28, 7
  li t0, 0x01010101
  vmul.vx v24, v24, t0
  li t0, 0x03020100
  vadd.vx v24, v24, t0
.endm

/* The next eight units at a1 go to v0 and v2, with anything above them. */
.macro read_units
  vsetvli zero, a7, e8, m1, ta, ma
  vle8.v v1, (a1)
  add a1, a1, a7
  vle8.v v3, (a1)
  add a1, a1, a7
  vsetivli zero, 16, e8, m1, ta, ma
  vrgather.vv v0, v1, v24
  vrgather.vv v2, v3, v24
  vsetivli zero, 4, e32, m1, ta, ma
  vsrl.vv v0, v0, v28
  vsrl.vv v2, v2, v28
.endm

/* mask = 2^bits - 1. */
.macro low_bits mask, bits
  li \mask, 1
  sll \mask, \mask, \bits
  addi \mask, \mask, -1
.endm

/* Reads a polynomial of a7-bit values into 16-bit elements, and stores at a0 what `finish` makes of each vector. */
.macro read_halves finish
  start_reading
  low_bits t1, a7
  slli t2, t1, 16
  li t3, 16
  sub t3, t3, a7
  addi a5, a0, 512
1:
  read_units
  .irp x, v0, v2
    vsll.vx v1, \x, t3
    vand.vx \x, \x, t1
    vand.vx v1, v1, t2
    vor.vv \x, \x, v1
  .endr
  vsetivli zero, 8, e16, m1, ta, ma
  .irp x, v0, v2
    \finish \x
    vse16.v \x, (a0)
    addi a0, a0, 16
  .endr
  bne a0, a5, 1b
.endm

.macro note_greatest x
  vmaxu.vv v31, v31, \x
.endm

PQ_FUNCTION(pq_rvv_mlkem_decode)
  li a7, 12
  li a6, MLKEM_Q - 1
  vsetivli zero, 8, e16, m1, ta, ma
  vmv.v.i v31, 0
  read_halves note_greatest
  any_above v31, a6
  ret
PQ_END(pq_rvv_mlkem_decode)

/* (x 2^(15 - d)) q / 2^15, rounded. */
.macro decompress x
  vsll.vx \x, \x, t4
  vsmul.vx \x, \x, a6
.endm

PQ_FUNCTION(pq_rvv_mlkem_decompress)
  round_to_nearest
  mv a7, a2
  li a6, MLKEM_Q
  li t4, 15
  sub t4, t4, a2
  read_halves decompress
  ret
PQ_END(pq_rvv_mlkem_decompress)

/* Sums each run of eta bits in place, and takes the upper sum from the lower. */
.macro difference x, eta
  vand.vi v1, \x, 1 + (1 << \eta)
  .rept \eta - 1
    vsrl.vi \x, \x, 1
    vand.vi v3, \x, 1 + (1 << \eta)
    vadd.vv v1, v1, v3
  .endr
  vsrl.vi v3, v1, \eta
  vand.vi v1, v1, 3
  vsub.vv \x, v1, v3
.endm

.macro difference_of_two x
  difference \x, 2
.endm

.macro difference_of_three x
  difference \x, 3
.endm

PQ_FUNCTION(pq_rvv_mlkem_sample_noise)
  slli a7, a2, 1
  andi a2, a2, 1
  bnez a2, 2f
  read_halves difference_of_two
  ret
2:
  read_halves difference_of_three
  ret
PQ_END(pq_rvv_mlkem_sample_noise)

.macro from_top registers:vararg
  .irp x, \registers
    vand.vx \x, \x, t1
    vrsub.vx \x, \x, a3
  .endr
.endm

PQ_FUNCTION(pq_rvv_mldsa_unpack)
  low_bits t1, a2
  addi a5, a0, 1024
  li t0, 13
  bgtu a2, t0, 2f
  mv a7, a2
  start_reading
1:
  read_units
  vsrl.vx v1, v0, a2
  vsrl.vx v3, v2, a2
  from_top v0, v1, v2, v3
  .irp x, v0, v2
    vsseg2e32.v \x, (a0)
    addi a0, a0, 32
  .endr
  bne a0, a5, 1b
  ret
2:
  srli a7, a2, 1
  start_reading
3:
  read_units
  from_top v0, v2
  .irp x, v0, v2
    vse32.v \x, (a0)
    addi a0, a0, 16
  .endr
  bne a0, a5, 3b
  ret
PQ_END(pq_rvv_mldsa_unpack)

/* ---- Writing */

/* A byte takes bits from at most one even and one odd unit, and the table says which of their bytes. Where it takes
 * none, the index is 16 or more. That gives zero: v20 and v21 either end there, or keep these zeros beyond it. */
.macro start_writing
  vsetvli t0, zero, e8, m1, ta, ma
  vmv.v.i v20, 0
  vmv.v.i v21, 0
  lla t0, .Lbyte_sources - 3 * 32
  slli t1, a7, 5
  add t0, t0, t1
  vsetivli zero, 16, e8, m1, ta, ma
  vlseg2e8.v v24, (t0)
  vadd.vi v26, v24, 8
  vadd.vi v27, v25, 8
  vsetivli zero, 4, e32, m1, tu, ma
  slli t0, a7, 1
  slli t1, a7, 2
  vid.v v28
  vmul.vx v28, v28, t1
  vadd.vx v29, v28, t0
  vand.vi v28, v28, 7
  vand.vi v29, v29, 7
.endm

/* Writes four even units and the four odd ones between them at a0. */
.macro write_units even, odd
  vsll.vv v20, \even, v28
  vsll.vv v21, \odd, v29
  vsetvli zero, a7, e8, m1, ta, ma
  vrgather.vv v4, v20, v24
  vrgather.vv v5, v21, v25
  vrgather.vv v6, v20, v26
  vrgather.vv v7, v21, v27
  vor.vv v4, v4, v5
  vor.vv v6, v6, v7
  vse8.v v4, (a0)
  add a0, a0, a7
  vse8.v v6, (a0)
  add a0, a0, a7
  vsetivli zero, 4, e32, m1, tu, ma
.endm

/* Stores on the stack what `finish` makes of each x mod q at a1. The quotient by Barrett is exact for 16 bits. */
.macro reduce_to_stack finish
  addi sp, sp, -512
  round_to_nearest
  lanes a4, 16, 256
  li a6, MLKEM_Q
  li t6, 20159 /* 2^26 / q */
  mv a3, sp
  addi a5, sp, 512
1:
  vle16.v v0, (a1)
  vmulh.vx v1, v0, t6
  vssra.vi v1, v1, 10
  vnmsac.vx v0, a6, v1
  lift v0, a6, v1
  \finish
  vse16.v v0, (a3)
  advance a4, a1, a3
  bne a3, a5, 1b
  mv a3, sp
.endm

/* Writes the a7-bit values that reduce_to_stack left, and returns. */
.macro write_halves
  start_writing
  li t1, 1
  sll t1, t1, a7
  li t0, 1 << 16
  sub t1, t1, t0 /* moves a value from bit 16 to bit a7 */
1:
  vlseg2e32.v v0, (a3)
  addi a3, a3, 32
  vsrl.vi v2, v0, 16
  vsrl.vi v3, v1, 16
  vmacc.vx v0, t1, v2
  vmacc.vx v1, t1, v3
  write_units v0, v1
  bne a3, a5, 1b
  addi sp, sp, 512
  ret
.endm

PQ_FUNCTION(pq_rvv_mlkem_encode)
  reduce_to_stack
  li a7, 12
  write_halves
PQ_END(pq_rvv_mlkem_encode)

/* The rounded quotient (2^d x + (q - 1) / 2) / q with no division: an estimate that is at most 1 too low, corrected by
 * its remainder. */
.macro compress
  vmulhu.vx v1, v0, t1
  vsll.vx v0, v0, a2
  vrsub.vx v0, v0, t2
  vmacc.vx v0, a6, v1
  vsrl.vi v0, v0, 15
  vadd.vv v0, v0, v1
  vand.vx v0, v0, t3
.endm

PQ_FUNCTION(pq_rvv_mlkem_compress)
  li t1, (1 << 27) / MLKEM_Q
  sll t1, t1, a2
  srli t1, t1, 11
  li t2, MLKEM_Q / 2
  low_bits t3, a2
  reduce_to_stack compress
  mv a7, a2
  li t0, 1
  beq a2, t0, 2f
  write_halves
2:
  srli t0, a4, 4
3:
  vle16.v v1, (a3)
  vmsne.vi v0, v1, 0
  vsm.v v0, (a0)
  add a0, a0, t0
  add a3, a3, a4
  bne a3, a5, 3b
  addi sp, sp, 512
  ret
PQ_END(pq_rvv_mlkem_compress)

PQ_FUNCTION(pq_rvv_mldsa_pack)
  addi a5, a1, 1024
  li t0, 13
  bgtu a2, t0, 2f
  mv a7, a2
  start_writing
  sll t1, a3, a2
  add t1, t1, a3 /* `top` for both halves of a unit */
1:
  vlseg4e32.v v0, (a1)
  addi a1, a1, 64
  vsll.vx v1, v1, a2
  vsll.vx v3, v3, a2
  vrsub.vx v0, v0, t1
  vrsub.vx v2, v2, t1
  vsub.vv v0, v0, v1
  vsub.vv v2, v2, v3
  write_units v0, v2
  bne a1, a5, 1b
  ret
2:
  srli a7, a2, 1
  start_writing
3:
  vlseg2e32.v v0, (a1)
  addi a1, a1, 32
  vrsub.vx v0, v0, a3
  vrsub.vx v1, v1, a3
  write_units v0, v1
  bne a1, a5, 3b
  ret
PQ_END(pq_rvv_mldsa_pack)

/* The values are bytes already, so segments of them need no shuffle. */
PQ_FUNCTION(pq_rvv_mldsa_pack_high)
  lanes a7, 8, 64
  addi a5, a1, 256
  slli t1, a7, 1
  andi a2, a2, 2
  bnez a2, 2f
1:
  vlseg2e8.v v0, (a1)
  vsll.vi v1, v1, 4
  vor.vv v0, v0, v1
  vse8.v v0, (a0)
  add a0, a0, a7
  add a1, a1, t1
  bne a1, a5, 1b
  ret
2:
  add t1, t1, a7
  slli t2, a7, 2
3:
  vlseg4e8.v v0, (a1)
  vsll.vi v4, v1, 6
  vsll.vi v5, v2, 4
  vsll.vi v6, v3, 2
  vsrl.vi v1, v1, 2
  vsrl.vi v2, v2, 4
  vor.vv v0, v0, v4
  vor.vv v1, v1, v5
  vor.vv v2, v2, v6
  vsseg3e8.v v0, (a0)
  add a0, a0, t1
  add a1, a1, t2
  bne a1, a5, 3b
  ret
PQ_END(pq_rvv_mldsa_pack_high)

PQ_RODATA
#include "generated/byte_sources.inc"
#endif
