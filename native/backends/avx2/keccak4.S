/* Keccak-f[1600] on four states, one in each 64-bit lane.
 *
 * 25 words do not fit in 16 registers, so a round reads one buffer on the stack and writes another, a plane at a time.
 * It sums the next round's column parities as it goes, and so reads and writes each word once.
 *
 *   ymm0-4  D, theta's effect on each column      rdi, rsi, rdx, rcx  the states
 *   ymm5-9  B, one plane after rho and pi         r8, r9              the buffers read and written
 *   ymm10-14  C, the parities                     rax, r10            the next round constant, and their end
 *   ymm15   scratch */
#include "backends/asm.h"

#if PQ_HAVE_AVX2
#define D0 %ymm0
#define D1 %ymm1
#define D2 %ymm2
#define D3 %ymm3
#define D4 %ymm4
#define B0 %ymm5
#define B1 %ymm6
#define B2 %ymm7
#define B3 %ymm8
#define B4 %ymm9
#define C0 %ymm10
#define C1 %ymm11
#define C2 %ymm12
#define C3 %ymm13
#define C4 %ymm14
#define T %ymm15
#define IN(word) (32 * (word))(%r8)
#define OUT(word) (32 * (word))(%r9)

/* d = left ^ (right <<< 1). An addition has more ports to run on than a shift. */
.macro theta d, left, right
  vpsrlq $(63), \right, T
  vpaddq \right, \right, \d
  vpxor \left, \d, \d
  vpxor T, \d, \d
.endm

/* b = (word ^ d) <<< offset */
.macro rho b, word, d, offset
  vpxor IN(\word), \d, \b
.if \offset == 8
  vpshufb PQ_LOCAL(rotate8)(%rip), \b, \b
.elseif \offset == 56
  vpshufb PQ_LOCAL(rotate56)(%rip), \b, \b
.elseif \offset > 0
  vpsrlq $(64 - \offset), \b, T
.if \offset == 1
  vpaddq \b, \b, \b
.else
  vpsllq $(\offset), \b, \b
.endif
  vpor T, \b, \b
.endif
.endm

/* word = a ^ (~b & c), with iota for word 0. The first plane starts the parities. */
.macro chi word, parity, a, b, c
.if \word < 5
  vpandn \c, \b, \parity
  vpxor \a, \parity, \parity
.if \word == 0
  vpbroadcastq (%rax), T
  vpxor T, \parity, \parity
.endif
  vmovdqa \parity, OUT(\word)
.else
  vpandn \c, \b, T
  vpxor \a, T, T
  vmovdqa T, OUT(\word)
  vpxor T, \parity, \parity
.endif
.endm

.macro chi_plane y
  chi (5*\y+0), C0, B0, B1, B2
  chi (5*\y+1), C1, B1, B2, B3
  chi (5*\y+2), C2, B2, B3, B4
  chi (5*\y+3), C3, B3, B4, B0
  chi (5*\y+4), C4, B4, B0, B1
.endm

/* A round is these two. */
.macro first_plane
  theta D1, C0, C2
  theta D2, C1, C3
  theta D0, C4, C1
  theta D3, C2, C4
  theta D4, C3, C0
  rho B1, 6, D1, 44
  rho B2, 12, D2, 43
  rho B0, 0, D0, 0
  rho B3, 18, D3, 21
  rho B4, 24, D4, 14
  chi_plane 0
.endm

.macro other_planes
  rho B0, 3, D3, 28
  rho B1, 9, D4, 20
  rho B2, 10, D0, 3
  rho B3, 16, D1, 45
  rho B4, 22, D2, 61
  chi_plane 1
  rho B0, 1, D1, 1
  rho B1, 7, D2, 6
  rho B2, 13, D3, 25
  rho B3, 19, D4, 8
  rho B4, 20, D0, 18
  chi_plane 2
  rho B0, 4, D4, 27
  rho B1, 5, D0, 36
  rho B2, 11, D1, 10
  rho B3, 17, D2, 15
  rho B4, 23, D3, 56
  chi_plane 3
  rho B0, 2, D2, 62
  rho B1, 8, D3, 55
  rho B2, 14, D4, 39
  rho B3, 15, D0, 41
  rho B4, 21, D1, 2
  chi_plane 4
.endm

/* Transposes two words of each state into the buffer, and adds them to their parities. */
.macro load_words word, first, second
  vmovdqa (8 * \word)(%rdi), %xmm0
  vmovdqa (8 * \word)(%rsi), %xmm1
  vinserti128 $(1), (8 * \word)(%rdx), D0, D0
  vinserti128 $(1), (8 * \word)(%rcx), D1, D1
  vpunpcklqdq D1, D0, B0
  vpunpckhqdq D1, D0, B1
  vmovdqa B0, IN(\word)
  vmovdqa B1, IN(\word + 1)
  vpxor B0, \first, \first
  vpxor B1, \second, \second
.endm

/* Transposes four words back. */
.macro store_words word
  vmovdqa IN(\word), D0
  vmovdqa IN(\word + 2), D2
  vpunpckhqdq IN(\word + 1), D0, D1
  vpunpcklqdq IN(\word + 1), D0, D0
  vpunpckhqdq IN(\word + 3), D2, D3
  vpunpcklqdq IN(\word + 3), D2, D2
  vinserti128 $(1), %xmm2, D0, B0
  vinserti128 $(1), %xmm3, D1, B1
  vperm2i128 $(0x31), D2, D0, B2
  vperm2i128 $(0x31), D3, D1, B3
  vmovdqa B0, (8 * \word)(%rdi)
  vmovdqa B1, (8 * \word)(%rsi)
  vmovdqa B2, (8 * \word)(%rdx)
  vmovdqa B3, (8 * \word)(%rcx)
.endm

PQ_HIDDEN(pq_keccak_constants)

PQ_FUNCTION(pq_avx2_keccak4)
  enter_aligned_frame (2 * 800)
  mov %rsp, %r8
  lea 800(%rsp), %r9

  vmovq 192(%rdi), %xmm14
  vmovq 192(%rdx), %xmm0
  vpinsrq $(1), 192(%rsi), %xmm14, %xmm14
  vpinsrq $(1), 192(%rcx), %xmm0, %xmm0
  vinserti128 $(1), %xmm0, C4, C4
  vmovdqa C4, IN(24)
  vpxor C0, C0, C0
  vpxor C1, C1, C1
  vpxor C2, C2, C2
  vpxor C3, C3, C3
  load_words 0, C0, C1
  load_words 2, C2, C3
  load_words 4, C4, C0
  load_words 6, C1, C2
  load_words 8, C3, C4
  load_words 10, C0, C1
  load_words 12, C2, C3
  load_words 14, C4, C0
  load_words 16, C1, C2
  load_words 18, C3, C4
  load_words 20, C0, C1
  load_words 22, C2, C3
  lea PQ_SYMBOL(pq_keccak_constants)(%rip), %rax
  lea (8 * 24)(%rax), %r10

  .p2align 5
PQ_LOCAL(round):
  first_plane
  other_planes
  xchg %r8, %r9
  add $(8), %rax
  cmp %rax, %r10
  jne PQ_LOCAL(round)

  .irp word, 0, 4, 8, 12, 16, 20
  store_words \word
  .endr
  vmovdqa IN(24), %xmm0
  vmovdqa (32 * 24 + 16)(%r8), %xmm1
  vmovq %xmm0, 192(%rdi)
  vmovhps %xmm0, 192(%rsi)
  vmovq %xmm1, 192(%rdx)
  vmovhps %xmm1, 192(%rcx)
  vzeroupper
  return_from_aligned_frame
PQ_END(pq_avx2_keccak4)

/* first_words of hash/shake_chains.h: the first round reads the state at rsi, and the last makes one plane. */
PQ_FUNCTION(pq_avx2_keccak_first_words)
  enter_aligned_frame (2 * 800)
  mov %rsi, %r8
  mov %rsp, %r9
  lea 800(%rsp), %rsi
  .set column, 0
  .irp parity, C0, C1, C2, C3, C4
  vmovdqa IN(column), \parity
  vpxor IN(column + 5), \parity, \parity
  vpxor IN(column + 10), \parity, \parity
  .set column, column + 1
  .endr
  vpxor IN(15), C0, C0
  vpxor IN(16), C1, C1
  lea PQ_SYMBOL(pq_keccak_constants)(%rip), %rax
  lea (8 * 23)(%rax), %r10

  .p2align 5
PQ_LOCAL(next_round):
  first_plane
  cmp %rax, %r10
  je PQ_LOCAL(done)
  other_planes
  mov %r9, %r8
  xchg %rsi, %r9
  add $(8), %rax
  jmp PQ_LOCAL(next_round)

PQ_LOCAL(done):
  vmovdqa C0, (%rdi)
  vmovdqa C1, 32(%rdi)
  vmovdqa C2, 64(%rdi)
  vmovdqa C3, 96(%rdi)
  vzeroupper
  return_from_aligned_frame
PQ_END(pq_avx2_keccak_first_words)

PQ_RODATA
  .p2align 5
PQ_LOCAL(rotate8):
  .quad 0x0605040302010007, 0x0e0d0c0b0a09080f, 0x0605040302010007, 0x0e0d0c0b0a09080f
PQ_LOCAL(rotate56):
  .quad 0x0007060504030201, 0x080f0e0d0c0b0a09, 0x0007060504030201, 0x080f0e0d0c0b0a09
#endif
