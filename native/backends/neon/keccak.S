/* Keccak-f[1600] on one, two or four states. backend.c says which CPU takes which.
 *
 *   x5-x17, x19-x30   one state, with each word rotated by an amount that the next instruction's shifted operand makes
 *                     up, so that a round has no rotation of its own
 *   v0-v24            two states
 *   x0-x4, v25-v31    spare
 *
 * The code for four keeps the integer and the vector pipes busy together. Two scalar rounds go beside each vector round,
 * and the scalar state is changed half way.
 * scripts/generate/neon-keccak.ts lays out the rounds. */
#include "backends/asm.h"

#if PQ_HAVE_NEON
/* clang-format off */
.arch armv8.2-a+sha3

/* The frame. Saved registers come first: general ones up to 96, and vectors from 112 to 176. */
.equ SCALAR_STATES, 96 /* the current one, and the next or NULL */
.equ SCALAR_FRAME, 112 /* enough for one state */
.equ SPILL, 176
.equ VECTOR_CONSTANT, 184
.equ SCALAR_CONSTANT, 192
.equ CONSTANTS_END, 200
.equ VECTOR_STATES, 208
.equ FRAME, 224

#include "generated/keccak_rounds.inc"
#include "generated/keccak_scalar.inc"

.macro open_frame frame=FRAME
  .cfi_startproc
  stp x29, x30, [sp, #-\frame]!
  .cfi_def_cfa_offset \frame
  .cfi_offset x29, -\frame
  .cfi_offset x30, 8 - \frame
.endm

.macro close_frame frame=FRAME
  ldp x29, x30, [sp], #\frame
  .cfi_def_cfa_offset 0
  ret
  .cfi_endproc
.endm

.macro saved_pair operation, a, b, offset
  \operation \a, \b, [sp, #\offset]
  .ifc \operation, stp
    .cfi_rel_offset \a, \offset
    .cfi_rel_offset \b, \offset + 8
  .endif
.endm

.macro saved_scalars operation
  saved_pair \operation, x19, x20, 16
  saved_pair \operation, x21, x22, 32
  saved_pair \operation, x23, x24, 48
  saved_pair \operation, x25, x26, 64
  saved_pair \operation, x27, x28, 80
.endm

.macro saved_vectors operation
  saved_pair \operation, d8, d9, 112
  saved_pair \operation, d10, d11, 128
  saved_pair \operation, d12, d13, 144
  saved_pair \operation, d14, d15, 160
.endm

/* The start of the round constants, and their end. */
.macro find_constants start, end
#ifdef __APPLE__
  adrp \start, _pq_keccak_constants@PAGE
  add \start, \start, _pq_keccak_constants@PAGEOFF
#else
  adrp \start, pq_keccak_constants
  add \start, \start, :lo12:pq_keccak_constants
#endif
  .ifnb \end
    add \end, \start, #(24 * 8)
  .endif
.endm

/* Into v16 to v27, where scalar_rounds finds them. */
.macro all_constants spare
  find_constants \spare
  ld1 {v16.2d, v17.2d, v18.2d, v19.2d}, [\spare], #64
  ld1 {v20.2d, v21.2d, v22.2d, v23.2d}, [\spare], #64
  ld1 {v24.2d, v25.2d, v26.2d, v27.2d}, [\spare]
.endm

.macro vector_iota pointer
  ld1r {v25.2d}, [\pointer], #8
  eor v0.16b, v0.16b, v25.16b
.endm

.macro load_four a, b, c, d
  ldp q25, q26, [x0, #(8 * \a)]
  ldp q27, q28, [x1, #(8 * \a)]
  zip1 v\a\().2d, v25.2d, v27.2d
  zip2 v\b\().2d, v25.2d, v27.2d
  zip1 v\c\().2d, v26.2d, v28.2d
  zip2 v\d\().2d, v26.2d, v28.2d
.endm

.macro store_four a, b, c, d
  zip1 v25.2d, v\a\().2d, v\b\().2d
  zip1 v26.2d, v\c\().2d, v\d\().2d
  zip2 v27.2d, v\a\().2d, v\b\().2d
  zip2 v28.2d, v\c\().2d, v\d\().2d
  stp q25, q26, [x0, #(8 * \a)]
  stp q27, q28, [x1, #(8 * \a)]
.endm

.macro in_fours step
  \step 0, 1, 2, 3
  \step 4, 5, 6, 7
  \step 8, 9, 10, 11
  \step 12, 13, 14, 15
  \step 16, 17, 18, 19
  \step 20, 21, 22, 23
.endm

/* From and to the states at x0 and x1. */
.macro vector_load
  in_fours load_four
  ldr d24, [x0, #192]
  ldr d25, [x1, #192]
  zip1 v24.2d, v24.2d, v25.2d
.endm

.macro vector_store
  in_fours store_four
  zip2 v25.2d, v24.2d, v24.2d
  str d24, [x0, #192]
  str d25, [x1, #192]
.endm

.macro two_states kind
  open_frame
  saved_vectors stp
  find_constants x2, x3
  vector_load
1:
  \kind\()_round
  vector_iota x2
  cmp x2, x3
  b.ne 1b
  vector_store
  saved_vectors ldp
  close_frame
.endm

PQ_HIDDEN(pq_keccak_constants)

/* A keccak_kernels.permute with one lane. */
PQ_FUNCTION(pq_neon_keccak_x1)
  open_frame SCALAR_FRAME
  ldr x0, [x0]
  saved_scalars stp
  str x0, [sp, #SCALAR_STATES]
  all_constants x2
  scalar_load
  scalar_rounds
  ldr x0, [sp, #SCALAR_STATES]
  scalar_store
  saved_scalars ldp
  close_frame SCALAR_FRAME
PQ_END(pq_neon_keccak_x1)

PQ_FUNCTION(pq_neon_keccak_x2)
  two_states neon
PQ_END(pq_neon_keccak_x2)

PQ_FUNCTION(pq_neon_keccak_x2_sha3)
  two_states sha3
PQ_END(pq_neon_keccak_x2_sha3)

.macro four_states kind
  open_frame
  saved_scalars stp
  saved_vectors stp
  stp x0, x1, [sp, #VECTOR_STATES]
  vector_load
  mov x0, x2
  mov x1, x3
  find_constants x2, x3
  str x2, [sp, #VECTOR_CONSTANT]
1:
  stp x0, x1, [sp, #SCALAR_STATES]
  find_constants x2, x3
  add x2, x2, #8 /* to the second of each two constants, so that one step serves both rounds */
  add x3, x3, #8
  stp x2, x3, [sp, #SCALAR_CONSTANT]
  scalar_load
  scalar_turn
2:
  scalar_round_with_\kind\()_first_half
  ldr x0, [sp, #SCALAR_CONSTANT]
  ldur x2, [x0, #-8]
  eor x5, x5, x2 /* iota */
  scalar_round_with_\kind\()_second_half
  ldp x3, x0, [sp, #VECTOR_CONSTANT]
  ldr x1, [sp, #CONSTANTS_END]
  ldr x2, [x0], #16
  vector_iota x3
  eor x5, x5, x2 /* iota */
  stp x3, x0, [sp, #VECTOR_CONSTANT]
  cmp x0, x1
  b.ne 2b
  ldp x0, x2, [sp, #SCALAR_STATES]
  scalar_unturn
  scalar_store
  mov x0, x2
  mov x1, #0
  cbnz x0, 1b
  ldp x0, x1, [sp, #VECTOR_STATES]
  vector_store
  saved_vectors ldp
  saved_scalars ldp
  close_frame
.endm

PQ_FUNCTION(pq_neon_keccak_x4)
  four_states neon
PQ_END(pq_neon_keccak_x4)

PQ_FUNCTION(pq_neon_keccak_x4_sha3)
  four_states mixed
PQ_END(pq_neon_keccak_x4_sha3)

/* Every register that a call may change. Writing the low half of v8-v15, which the caller owns, zeroes the rest. */
PQ_FUNCTION(pq_neon_clear_registers)
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    movi v\n\().16b, #0
  .endr
  .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    mov v\n\().8b, v\n\().8b
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
    mov x\n, #0
  .endr
#if defined(__linux__) && !defined(__ANDROID__)
  mov x18, #0 /* which other platforms reserve */
#endif
  ret
PQ_END(pq_neon_clear_registers)

/* clang-format on */
#endif
