/* Keccak-f[1600] in the integer registers, with Zbb and without.
 *
 * A0 to A24 hold the lanes, x + 5y, and T0 to T2 are all that is left: gp and tp stay as they are, for the sake of
 * signal handlers. Theta needs a fourth temporary, and a fifth without Zbb, so A5 and A10 wait on the stack meanwhile.
 * Rho's rotations also make pi's moves, so a round ends with every lane where it began.
 *
 * Without Zbb's andn, six lanes are kept complemented, which turns most of chi's terms into a plain `and` or `or`.
 *
 * V 1.0 has no rotation and no and-not, so two states in 128-bit vectors would take half as many instructions again as
 * one does here, on cores that mostly issue two scalar instructions in the time of one vector instruction. */
#include "backends/asm.h"
#include "kernels.h"

#if PQ_HAVE_RVV
#define A0 a1
#define A1 a2
#define A2 a3
#define A3 a4
#define A4 a5
#define A5 a6
#define A6 a7
#define A7 t0
#define A8 t1
#define A9 t2
#define A10 t3
#define A11 t4
#define A12 t5
#define A13 t6
#define A14 s2
#define A15 s3
#define A16 s4
#define A17 s5
#define A18 s6
#define A19 s7
#define A20 s8
#define A21 s9
#define A22 s10
#define A23 s11
#define A24 ra
#define T0 a0
#define T1 s0
#define T2 s1

#define LANES A0,A1,A2,A3,A4,A5,A6,A7,A8,A9,A10,A11,A12,A13,A14,A15,A16,A17,A18,A19,A20,A21,A22,A23,A24
#define COMPLEMENTED A1,A2,A8,A12,A17,A20
#define SAVED ra,s0,s1,s2,s3,s4,s5,s6,s7,s8,s9,s10,s11

/* The frame. */
#define STATE 0
#define NEXT_CONSTANT 8
#define CONSTANTS_END 16
#define WAITING_A5 24
#define WAITING_A10 32
#define SAVED_AT 40
#define FRAME 144

#define ROUNDS_IN_LOOP 4

/* Loads or stores registers at consecutive words. */
.macro each operation, start, base, registers:vararg
  .set .Lat, \start
  .irp register, \registers
    \operation \register, .Lat(\base)
    .set .Lat, .Lat + 8
  .endr
.endm

/* `spare` may be `in`, if that is not `out` and is not wanted again. */
.macro rotate out, in, bits, spare
  .if .Lzbb
    rori \out, \in, 64 - \bits
  .else
    .ifc \spare, \in
      srli \out, \in, 64 - \bits
      slli \in, \in, \bits
    .else
      srli \spare, \in, 64 - \bits
      slli \out, \in, \bits
    .endif
    or \out, \out, \spare
  .endif
.endm

/* d = left ^ (right <<< 1). */
.macro effect d, left, right, spare
  rotate \d, \right, 1, \spare
  xor \d, \d, \left
.endm

.macro apply d, lanes:vararg
  .irp lane, \lanes
    xor \lane, \lane, \d
  .endr
.endm

/* Takes a column's parity and adds d to it, in turns, as the parity alone is a chain that cannot issue in pairs. */
.macro parity_then_apply c, d, y0, y1, y2, y3, y4
  xor \c, \y0, \y1
  apply \d, \y0
  xor \c, \c, \y2
  apply \d, \y1
  xor \c, \c, \y3
  apply \d, \y2
  xor \c, \c, \y4
  apply \d, \y3, \y4
.endm

/* In this order, no more than four parities and effects are alive at once. Leaves lane 5 in T1. */
.macro theta
  xor T0, A0, A5
  xor T1, A2, A7
  xor T0, T0, A10
  xor T1, T1, A12
  xor T0, T0, A15
  xor T1, T1, A17
  xor T0, T0, A20                                  /* C0 */
  xor T1, T1, A22                                  /* C2 */
  sd A5, WAITING_A5(sp)
  .if !.Lzbb
    sd A10, WAITING_A10(sp)
  .endif
  effect T2, T0, T1, A10                           /* D1 */
  parity_then_apply A5, T2, A1, A6, A11, A16, A21  /* C1 */
  xor T2, A3, A8
  xor T2, T2, A13
  xor T2, T2, A18
  xor T2, T2, A23                                  /* C3 */
  effect T0, T2, T0, A10                           /* D4 */
  effect T2, A5, T2, A10                           /* D2 */
  apply T2, A2, A7, A12, A17, A22
  parity_then_apply T2, T0, A4, A9, A14, A19, A24  /* C4 */
  effect T0, T2, A5, A10                           /* D0 */
  effect T2, T1, T2, A10                           /* D3 */
  ld T1, WAITING_A5(sp)
  .if !.Lzbb
    ld A10, WAITING_A10(sp)
  .endif
  apply T2, A3, A18, A8, A13, A23
  apply T0, A0, A10, A15, A20, T1
.endm

/* Each lane takes the next in the list, rotated by the number between them. */
.macro cycle out, bits, in, rest:vararg
  rotate \out, \in, \bits, \in
  .ifnb \rest
    cycle \in, \rest
  .endif
.endm

.macro rho_and_pi
  cycle A5, 28, A3, 21, A18, 15, A17, 10, A11, 6, A7, 3, A10, 1, A1, 44, A6, 20, A9, 61, A22, 39, A14, 18, A20
  cycle A20, 62, A2, 43, A12, 25, A13, 8, A19, 56, A23, 41, A15, 27, A4, 14, A24, 2, A21, 55, A8, 45, A16, 36, T1
.endm

/* The forms that ~x & y takes, as x, y and the result are complemented or not. */
.macro not_and out, x, y
  not \out, \x
  and \out, \out, \y
.endm
.macro not_or out, x, y
  not \out, \x
  or \out, \out, \y
.endm
.macro or_not out, x, y
  not_or \out, \y, \x
.endm
.macro nand out, x, y
  and \out, \x, \y
  not \out, \out
.endm
.macro nor out, x, y
  or \out, \x, \y
  not \out, \out
.endm

.macro term form, out, x, y
  .if .Lzbb
    andn \out, \y, \x
  .else
    \form \out, \x, \y
  .endif
.endm

.macro chi x0, x1, x2, x3, x4, form0, form1, form2, form3, form4
  term \form0, T0, \x1, \x2
  term \form3, T1, \x4, \x0
  term \form4, T2, \x0, \x1
  xor \x0, \x0, T0
  term \form1, T0, \x2, \x3
  xor \x1, \x1, T0
  term \form2, T0, \x3, \x4
  xor \x3, \x3, T1
  xor \x4, \x4, T2
  xor \x2, \x2, T0
.endm

/* Leaves NEXT_CONSTANT in T2. */
.macro round index
  theta
  rho_and_pi
  chi A0, A1, A2, A3, A4, or, not_or, and, or, and
  chi A5, A6, A7, A8, A9, or, and, or_not, or, and
  chi A10, A11, A12, A13, A14, or, and, not_and, nor, and
  chi A15, A16, A17, A18, A19, and, or, not_or, nand, or
  chi A20, A21, A22, A23, A24, not_and, nor, and, or, and
  ld T2, NEXT_CONSTANT(sp)
  ld T1, 8 * \index(T2)
  xor A0, A0, T1
.endm

.macro complement
  .if !.Lzbb
    .irp lane, COMPLEMENTED
      not \lane, \lane
    .endr
  .endif
.endm

.macro permute zbb
  .set .Lzbb, \zbb
  addi sp, sp, -FRAME
  each sd, SAVED_AT, sp, SAVED
  ld T0, 0(a0)
  sd T0, STATE(sp)
  each ld, 0, T0, LANES
  complement
  lla T2, pq_keccak_constants
  addi T0, T2, 8 * 24
  sd T0, CONSTANTS_END(sp)
1:
  sd T2, NEXT_CONSTANT(sp)
  .irp index, 0, 1, 2, 3
    round \index
  .endr
  ld T0, CONSTANTS_END(sp)
  addi T2, T2, 8 * ROUNDS_IN_LOOP
  bne T2, T0, 1b
  complement
  ld T0, STATE(sp)
  each sd, 0, T0, LANES
  each ld, SAVED_AT, sp, SAVED
  addi sp, sp, FRAME
  ret
.endm

PQ_FUNCTION(pq_rvv_permute_scalar)
  permute 0
PQ_END(pq_rvv_permute_scalar)

#if PQ_RVV_EXTENSIONS
.option arch, +zbb
PQ_FUNCTION(pq_rvv_permute_zbb)
  permute 1
PQ_END(pq_rvv_permute_zbb)
#endif
#endif
