/* Keccak-f[1600] on one, two and four states. backend.c says which CPU takes which.
 *
 *   x5-x17, x19-x30   one state, with each word rotated by a fixed amount that the next instruction's shifted operand
 *                     makes up, so that a round has no rotation of its own
 *   v0-v24            two states
 *   x0-x4, v25-v31    spare
 *
 * The four-state code keeps the integer and the vector pipes busy together: two scalar rounds go beside each vector
 * round, and the scalar state is changed half way. scripts/tables/neon-keccak.ts lays out the rounds. */
#include "../asm.h"

#if PQ_HAVE_NEON
/* clang-format off */
.arch armv8.2-a+sha3

/* The frame, above the saved registers. */
.equ SPILL, 160
.equ VECTOR_CONSTANT, 168
.equ SCALAR_CONSTANT, 176
.equ CONSTANTS_END, 184
.equ SCALAR_STATES, 192 /* the current one, and the next or NULL */
.equ VECTOR_STATES, 208
.equ FRAME, 224

#include "keccak_rounds.inc"

.macro saved_pair operation, a, b, offset
  \operation \a, \b, [sp, #\offset]
  .ifc \operation, stp
    .cfi_offset \a, \offset - FRAME
    .cfi_offset \b, \offset + 8 - FRAME
  .endif
.endm

.macro saved_scalars operation
  saved_pair \operation, x29, x30, 0
  saved_pair \operation, x19, x20, 16
  saved_pair \operation, x21, x22, 32
  saved_pair \operation, x23, x24, 48
  saved_pair \operation, x25, x26, 64
  saved_pair \operation, x27, x28, 80
.endm

.macro saved_vectors operation
  saved_pair \operation, d8, d9, 96
  saved_pair \operation, d10, d11, 112
  saved_pair \operation, d12, d13, 128
  saved_pair \operation, d14, d15, 144
.endm

.macro open_frame
  .cfi_startproc
  sub sp, sp, #FRAME
  .cfi_def_cfa_offset FRAME
.endm

.macro close_frame
  add sp, sp, #FRAME
  .cfi_def_cfa_offset 0
  ret
  .cfi_endproc
.endm

/* x2 and x3 = the start and the end of the round constants. */
.macro find_constants
#ifdef __APPLE__
  adrp x2, _pq_keccak_constants@PAGE
  add x2, x2, _pq_keccak_constants@PAGEOFF
#else
  adrp x2, pq_keccak_constants
  add x2, x2, :lo12:pq_keccak_constants
#endif
  add x3, x2, #(24 * 8)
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
  find_constants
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

.macro four_states kind
  open_frame
  saved_scalars stp
  saved_vectors stp
  stp x0, x1, [sp, #VECTOR_STATES]
  vector_load
  mov x0, x2
  mov x1, x3
  find_constants
  str x2, [sp, #VECTOR_CONSTANT]
1:
  stp x0, x1, [sp, #SCALAR_STATES]
  find_constants
  add x2, x2, #8 /* to the second of each two constants, so that one step serves both rounds */
  add x3, x3, #8
  stp x2, x3, [sp, #SCALAR_CONSTANT]
  scalar_load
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

PQ_HIDDEN(pq_keccak_constants)

PQ_FUNCTION(pq_neon_keccak_x1)
  open_frame
  saved_scalars stp
  str x0, [sp, #SCALAR_STATES]
  find_constants
  stp x2, x3, [sp, #SCALAR_CONSTANT]
  scalar_load
1:
  scalar_round
  ldp x0, x1, [sp, #SCALAR_CONSTANT]
  ldr x2, [x0], #8
  str x0, [sp, #SCALAR_CONSTANT]
  eor x5, x5, x2 /* iota */
  cmp x0, x1
  b.ne 1b
  ldr x0, [sp, #SCALAR_STATES]
  scalar_store
  saved_scalars ldp
  close_frame
PQ_END(pq_neon_keccak_x1)

PQ_FUNCTION(pq_neon_keccak_x2)
  two_states neon
PQ_END(pq_neon_keccak_x2)

PQ_FUNCTION(pq_neon_keccak_x2_sha3)
  two_states sha3
PQ_END(pq_neon_keccak_x2_sha3)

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
