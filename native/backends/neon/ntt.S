/* Both schemes' transforms: f(out, in, roots). Each makes three passes over memory, on eight vectors at a time.
 *
 *   outer    three layers across vectors that lie an eighth of the polynomial apart
 *   middle   the other layers across vectors, which now lie side by side
 *   inner    the two layers within vectors, which a transposing load turns into layers across them
 *
 * A root is a factor w with its quotient w 2^(WIDTH - 1) / q, for Barrett's product: |a w mod q| <= q (1/2 + |a| /
 * 2^WIDTH), which is below q. scripts/generate/neon.ts lists the roots in the order that they are read.
 *
 *   v0-v3     roots 0 to 7, each for every lane
 *   v4-v7     spare
 *   v8        q
 *   v16-v23   coefficients
 *   v24-v31   more of them in the outer pass; in the inner pass roots 24 to 30, with a factor for each lane */
#include "backends/asm.h"

#if PQ_HAVE_NEON
/* clang-format off */

.macro lanewise operation, to, a, b
  .if WIDTH == 32
    \operation v\to\().4s, v\a\().4s, v\b\().4s
  .else
    \operation v\to\().8h, v\a\().8h, v\b\().8h
  .endif
.endm

.macro by_lane operation, to, a, b, lane
  .if WIDTH == 32
    \operation v\to\().4s, v\a\().4s, v\b\().s[\lane]
  .else
    \operation v\to\().8h, v\a\().8h, v\b\().h[\lane]
  .endif
.endm

/* `part` is 0 for the factor and 1 for the quotient. */
.macro by_root operation, to, a, root, part
  .irp n, 0, 1, 2, 3
    .if \root / 2 == \n
      by_lane \operation, \to, \a, \n, ((\root&1)*2+\part)
    .endif
  .endr
  .irp n, 24, 25, 26, 27, 28, 29, 30, 31
    .if \root + \part == \n
      lanewise \operation, \to, \a, \n
    .endif
  .endr
.endm

/* Each of these does one step of its work on a and b, so that four can take turns and none waits for itself. */
.macro forward step, a, b, root, spare
  .if \step == 0
    by_root mul, \spare, \b, \root, 0
  .elseif \step == 1
    by_root sqrdmulh, \b, \b, \root, 1
  .elseif \step == 2
    lanewise mls, \spare, \b, 8
  .elseif \step == 3
    lanewise sub, \b, \a, \spare
    lanewise add, \a, \a, \spare
  .endif
.endm

.macro inverse step, a, b, root, spare
  .if \step == 0
    lanewise sub, \spare, \a, \b
    lanewise add, \a, \a, \b
  .elseif \step == 1
    by_root mul, \b, \spare, \root, 0
  .elseif \step == 2
    by_root sqrdmulh, \spare, \spare, \root, 1
  .else
    lanewise mls, \b, \spare, 8
  .endif
.endm

/* Multiplies a by the root, whose factor is 1 for `reduce`. */
.macro reduce step, a, b, root, spare
  .if \step == 0
    by_root sqrdmulh, \spare, \a, \root, 1
  .elseif \step == 2
    lanewise mls, \a, \spare, 8
  .endif
.endm

.macro scale step, a, b, root, spare
  reduce \step, \a, \b, \root, \spare
  .if \step == 1
    by_root mul, \a, \a, \root, 0
  .endif
.endm

.macro four work, a0, b0, a1, b1, a2, b2, a3, b3, root0, root1, root2, root3
  .irp step, 0, 1, 2, 3
    \work \step, \a0, \b0, \root0, 4
    \work \step, \a1, \b1, \root1, 5
    \work \step, \a2, \b2, \root2, 6
    \work \step, \a3, \b3, \root3, 7
  .endr
.endm

/* Layers on eight vectors with the shared roots, by the distance between the two sides of a butterfly. */
.macro layers work, first, second, third, a, b, c, d, e, f, g, h
  .irp distance, \first, \second, \third
    .if \distance == 1
      four \work, \a, \b, \c, \d, \e, \f, \g, \h, 0, 1, 2, 3
    .elseif \distance == 2
      four \work, \a, \c, \b, \d, \e, \g, \f, \h, 4, 4, 5, 5
    .elseif \distance == 4
      four \work, \a, \e, \b, \f, \c, \g, \d, \h, 6, 6, 6, 6
    .endif
  .endr
.endm

.macro load_shared_roots
  .if WIDTH == 32
    ld1 {v0.4s, v1.4s, v2.4s, v3.4s}, [x2], #64
  .else
    ld1 {v0.4h, v1.4h, v2.4h, v3.4h}, [x2], #32
  .endif
.endm

/* A pass reads from x3 and writes to x4, sixteen vectors to a step. */
.macro begin_pass from
  mov x3, \from
  mov x4, x0
  mov w5, #(WIDTH / 8)
1:
.endm

.macro end_pass
  subs w5, w5, #1
  b.ne 1b
.endm

/* Two neighbouring vectors from each eighth, which is 4 WIDTH bytes. */
.macro eighths operation, pointer
  \operation q20, q28, [\pointer, #(16 * WIDTH)]
  \operation q21, q29, [\pointer, #(20 * WIDTH)]
  \operation q22, q30, [\pointer, #(24 * WIDTH)]
  \operation q23, q31, [\pointer, #(28 * WIDTH)]
  \operation q17, q25, [\pointer, #(4 * WIDTH)]
  \operation q18, q26, [\pointer, #(8 * WIDTH)]
  \operation q19, q27, [\pointer, #(12 * WIDTH)]
  \operation q16, q24, [\pointer], #32
.endm

.macro neighbours operation, pointer
  \operation {v16.4s, v17.4s, v18.4s, v19.4s}, [\pointer], #64
  \operation {v20.4s, v21.4s, v22.4s, v23.4s}, [\pointer], #64
.endm

.macro inner_layer work, distance
  ld1 {v24.4s, v25.4s, v26.4s, v27.4s}, [x2], #64
  .if \distance == 1
    ld1 {v28.4s, v29.4s, v30.4s, v31.4s}, [x2], #64
    four \work, 16, 17, 18, 19, 20, 21, 22, 23, 24, 26, 28, 30
  .else
    four \work, 16, 18, 17, 19, 20, 22, 21, 23, 24, 24, 26, 26
  .endif
.endm

/* The distance of the middle pass's third layer, which only ML-DSA has. */
#define THIRD WIDTH/32*4

.macro open q
  .cfi_startproc
  str d8, [sp, #-16]!
  .cfi_def_cfa_offset 16
  .cfi_offset d8, -16
  mov w3, #(\q & 0xffff)
  .if WIDTH == 32
    movk w3, #(\q >> 16), lsl #16
    dup v8.4s, w3
  .else
    dup v8.8h, w3
  .endif
.endm

.macro close
  ldr d8, [sp], #16
  .cfi_def_cfa_offset 0
  ret
  .cfi_endproc
.endm

/* Each layer adds less than q, so nothing is reduced. */
.macro forward_transform q
  open \q
  load_shared_roots
  begin_pass x1
    eighths ldp, x3
    layers forward, 4, 2, 1, 16, 17, 18, 19, 20, 21, 22, 23
    layers forward, 4, 2, 1, 24, 25, 26, 27, 28, 29, 30, 31
    eighths stp, x4
  end_pass
  begin_pass x0
    .rept 2
      load_shared_roots
      neighbours ld1, x3
      layers forward, THIRD, 2, 1, 16, 17, 18, 19, 20, 21, 22, 23
      neighbours st1, x4
    .endr
  end_pass
  begin_pass x0
    .rept 2
      neighbours ld4, x3
      inner_layer forward, 2
      inner_layer forward, 1
      neighbours st4, x4
    .endr
  end_pass
  close
.endm

/* ML-DSA's sums double in each layer, and 256q is just below 2^31. Its last layer scales: the differences through their
 * root, and the sums by root 7.
 *
 * ML-KEM's first layer scales in that way, which leaves at most 0.91q. After the middle pass, each four vectors are
 * below 7.3q, 1.4q, 0.87q and 0.57q. With the first two reduced, the last three layers stay below 7q. */
.macro inverse_transform q
  open \q
  .if WIDTH == 16
    load_shared_roots
  .endif
  begin_pass x1
    .rept 2
      neighbours ld4, x3
      inner_layer inverse, 1
      .if WIDTH == 16
        four scale, 16, 0, 18, 0, 20, 0, 22, 0, 7, 7, 7, 7
      .endif
      inner_layer inverse, 2
      neighbours st4, x4
    .endr
  end_pass
  begin_pass x0
    .rept 2
      neighbours ld1, x3
      load_shared_roots
      layers inverse, 1, 2, THIRD, 16, 17, 18, 19, 20, 21, 22, 23
      .if WIDTH == 16
        four reduce, 16, 0, 17, 0, 20, 0, 21, 0, 7, 7, 7, 7
      .endif
      neighbours st1, x4
    .endr
  end_pass
  load_shared_roots
  begin_pass x0
    eighths ldp, x3
    layers inverse, 1, 2, 4, 16, 17, 18, 19, 20, 21, 22, 23
    layers inverse, 1, 2, 4, 24, 25, 26, 27, 28, 29, 30, 31
    .if WIDTH == 32
      four scale, 16, 0, 17, 0, 18, 0, 19, 0, 7, 7, 7, 7
      four scale, 24, 0, 25, 0, 26, 0, 27, 0, 7, 7, 7, 7
    .endif
    eighths stp, x4
  end_pass
  close
.endm

.set WIDTH, 16

PQ_FUNCTION(pq_neon_mlkem_ntt)
  forward_transform 3329
PQ_END(pq_neon_mlkem_ntt)

PQ_FUNCTION(pq_neon_mlkem_inverse_ntt)
  inverse_transform 3329
PQ_END(pq_neon_mlkem_inverse_ntt)

.set WIDTH, 32

PQ_FUNCTION(pq_neon_mldsa_ntt)
  forward_transform 8380417
PQ_END(pq_neon_mldsa_ntt)

PQ_FUNCTION(pq_neon_mldsa_inverse_ntt)
  inverse_transform 8380417
PQ_END(pq_neon_mldsa_inverse_ntt)

/* clang-format on */
#endif
