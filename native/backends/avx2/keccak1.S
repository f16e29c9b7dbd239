/* Keccak-f[1600] on one state, with BMI's ANDN and RORX.
 *
 * Rounds go from the state to a buffer on the stack and back, a plane at a time. There are registers for three of the
 * next round's column parities, which are summed as the planes are made. The other two are summed from memory, except
 * for their last words.
 *
 *   r8-r12  D, theta's effect on each column      r13-r15  the parities of columns 0 to 2
 *   rax, rbx, rcx, rdx, rsi  B, one plane         rbp  scratch      rdi  the state */
#include "backends/asm.h"

#if PQ_HAVE_AVX2
#define D0 %r8
#define D1 %r9
#define D2 %r10
#define D3 %r11
#define D4 %r12
#define B0 %rax
#define B1 %rbx
#define B2 %rcx
#define B3 %rdx
#define B4 %rsi
#define C0 %r13
#define C1 %r14
#define C2 %r15
#define C3 B3
#define C4 B4
#define T %rbp
#define CONSTANT(round) (200 + 8 * round)(%rsp) /* for each of the two rounds in the loop */
#define NEXT_CONSTANTS 216(%rsp)                /* where the next two are */
#define FRAME 224

/* d = left ^ (right <<< 1) */
.macro theta d, left, right
  rorx $(63), \right, \d
  xor \left, \d
.endm

/* b = (word ^ d) <<< offset */
.macro rho b, from, word, d, offset
  mov (8 * \word)(\from), \b
  xor \d, \b
.if \offset > 0
  rorx $(64 - \offset), \b, \b
.endif
.endm

/* word = a ^ (~b & c), with iota for word 0. Plane 1 is made first, and starts the parities. */
.macro chi to, word, parity, a, b, c, round
.if \word / 5 == 1
  andn \c, \b, \parity
  xor \a, \parity
  mov \parity, (8 * \word)(\to)
.else
  andn \c, \b, T
  xor \a, T
.if \word == 0
  xor CONSTANT(\round), T
.endif
  mov T, (8 * \word)(\to)
  xor T, \parity
.endif
.endm

/* Leaves the plane's last two words in B3 and B4. */
.macro chi_plane to, y, round
  chi \to, (5*\y+0), C0, B0, B1, B2, \round
  chi \to, (5*\y+1), C1, B1, B2, B3, \round
  chi \to, (5*\y+2), C2, B2, B3, B4, \round
  andn B0, B4, T
  andn B1, B0, B0
  xor T, B3
  xor B0, B4
  mov B3, (40 * \y + 24)(\to)
  mov B4, (40 * \y + 32)(\to)
.endm

/* parity ^= the first four words of a column. They are ready long before the fifth, so summing them first shortens the
 * wait for it. */
.macro add_column parity, from, x, sum
  mov (8 * \x)(\from), \sum
  xor (8 * \x + 40)(\from), \sum
  xor (8 * \x + 80)(\from), \sum
  xor (8 * \x + 120)(\from), \sum
  xor \sum, \parity
.endm

/* Planes and words come in the order that a search on Zen 3 found fastest. The last plane must be 4. */
.macro round from, to, round
  add_column C3, \from, 3, B0
  add_column C4, \from, 4, B1
  theta D4, C3, C0
  theta D1, C0, C2
  theta D0, C4, C1
  theta D2, C1, C3
  theta D3, C2, C4
  rho B2, \from, 10, D0, 3
  rho B3, \from, 16, D1, 45
  rho B0, \from, 3, D3, 28
  rho B4, \from, 22, D2, 61
  rho B1, \from, 9, D4, 20
  chi_plane \to, 1, \round
  rho B0, \from, 1, D1, 1
  rho B1, \from, 7, D2, 6
  rho B2, \from, 13, D3, 25
  rho B3, \from, 19, D4, 8
  rho B4, \from, 20, D0, 18
  chi_plane \to, 2, \round
  rho B0, \from, 4, D4, 27
  rho B1, \from, 5, D0, 36
  rho B2, \from, 11, D1, 10
  rho B3, \from, 17, D2, 15
  rho B4, \from, 23, D3, 56
  chi_plane \to, 3, \round
  rho B0, \from, 0, D0, 0
  rho B1, \from, 6, D1, 44
  rho B2, \from, 12, D2, 43
  rho B3, \from, 18, D3, 21
  rho B4, \from, 24, D4, 14
  chi_plane \to, 0, \round
  rho B0, \from, 2, D2, 62
  rho B2, \from, 14, D4, 39
  rho B1, \from, 8, D3, 55
  rho B3, \from, 15, D0, 41
  rho B4, \from, 21, D1, 2
  chi_plane \to, 4, \round
.endm

PQ_HIDDEN(pq_keccak_constants)

PQ_FUNCTION(pq_avx2_keccak1)
  enter_frame FRAME, %rbx, %rbp, %r12, %r13, %r14, %r15
  lea PQ_SYMBOL(pq_keccak_constants)(%rip), T
  mov T, NEXT_CONSTANTS
  mov 160(%rdi), C0
  mov 168(%rdi), C1
  mov 176(%rdi), C2
  mov 184(%rdi), C3
  mov 192(%rdi), C4
  add_column C0, %rdi, 0, B0
  add_column C1, %rdi, 1, B0
  add_column C2, %rdi, 2, B0

  .p2align 5
PQ_LOCAL(two_rounds):
  mov NEXT_CONSTANTS, T
  vmovdqu (T), %xmm0
  vmovdqu %xmm0, CONSTANT(0)
  round %rdi, %rsp, 0
  round %rsp, %rdi, 1
  addq $(16), NEXT_CONSTANTS
  lea (PQ_SYMBOL(pq_keccak_constants) + 8 * 24)(%rip), T
  cmp T, NEXT_CONSTANTS
  jne PQ_LOCAL(two_rounds)

  return_from_frame FRAME, %rbx, %rbp, %r12, %r13, %r14, %r15
PQ_END(pq_avx2_keccak1)
#endif
