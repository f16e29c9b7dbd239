/* Keccak-f[1600] on 1, 2, 4 or 8 states, which stay in registers for all 24 rounds.
 *
 * Macros take a width `w` (x, y or z, as in xmm) and register numbers:
 *   0 to 24    word x + 5y of every state, one state to each 64-bit element
 *   25 to 31   theta's column parities, then chi's copies
 *   24 to 31   scratch for the transposes, so word 24 is loaded last and stored first
 *
 * A round is 90 operations and 15 copies, which renaming makes free. Each rotation of rho writes to the register that
 * pi names, so a round ends with every word at home and the loop is one round long. Intel rotates 512 bits on only one
 * of its two ports, so three of theta's five columns wait to be dealt between the rotations and fill the other. */
#include "backends/asm.h"

#if PQ_HAVE_AVX512

/* The parity of each column, and three of those rotated by one. R0 takes the place of C0. */
#define C0 25
#define C1 26
#define C2 27
#define C3 28
#define C4 29
#define R0 25
#define R3 30
#define R4 29
#define SPARE 31

.macro copy w, from, to
  vmovdqa64 %\w\()mm\from, %\w\()mm\to
.endm

.macro rotate w, from, bits, to
  vprolq $(\bits), %\w\()mm\from, %\w\()mm\to
.endm

/* a ^= b ^ c */
.macro xor3 w, a, b, c
  vpternlogq $(0x96), %\w\()mm\c, %\w\()mm\b, %\w\()mm\a
.endm

/* a ^= ~b & c */
.macro xor_and_not w, a, b, c
  vpternlogq $(0xd2), %\w\()mm\c, %\w\()mm\b, %\w\()mm\a
.endm

.macro parity w, to, a, b, c, d, e
  copy \w, \a, \to
  xor3 \w, \to, \b, \c
  xor3 \w, \to, \d, \e
.endm

/* theta on a whole column, from the parities to its left and right. */
.macro theta w, left, right, words:vararg
  rotate \w, \right, 1, SPARE
  .irp word, \words
    xor3 \w, \word, \left, SPARE
  .endr
.endm

/* rho and pi on one word. If its column's theta was put off until now, that comes first. */
.macro rho_pi w, from, bits, to
  .if \from % 5 == 2
    xor3 \w, \from, C1, R3
  .elseif \from % 5 == 3
    xor3 \w, \from, C2, R4
  .elseif \from % 5 == 4
    xor3 \w, \from, C3, R0
  .endif
  rotate \w, \from, \bits, \to
.endm

/* chi on a row. With `b_is_spare`, its second word starts in SPARE. */
.macro chi w, a, b, c, d, e, b_is_spare=0
  copy \w, \a, C0
  .if \b_is_spare
    copy \w, SPARE, \b
  .else
    copy \w, \b, SPARE
  .endif
  xor_and_not \w, \a, \b, \c
  xor_and_not \w, \b, \c, \d
  xor_and_not \w, \c, \d, \e
  xor_and_not \w, \d, \e, C0
  xor_and_not \w, \e, C0, SPARE
.endm

/* All the rounds, on registers of `elements` states. Uses rax and rcx. */
.macro rounds w, elements
  lea PQ_SYMBOL(pq_keccak_constants) + 8 * 24(%rip), %rax
  mov $(-24), %rcx
  .p2align 4
1:
  /* The rows come in the order that chi finishes them. */
  parity \w, C1, 1, 21, 16, 6, 11
  parity \w, C4, 4, 24, 19, 9, 14
  parity \w, C0, 0, 20, 15, 5, 10
  parity \w, C2, 2, 22, 17, 7, 12
  parity \w, C3, 3, 23, 18, 8, 13
  theta \w, C0, C2, 6, 21, 16, 11, 1
  theta \w, C4, C1, 20, 15, 5, 10, 0
  rotate \w, C4, 1, R4
  rotate \w, C0, 1, R0
  rotate \w, C3, 1, R3

  /* pi is one cycle of 24 words. Going round it backwards, each word lands where the one before has just left. */
  rho_pi \w, 6, 44, SPARE
  rho_pi \w, 9, 20, 6
  rho_pi \w, 22, 61, 9
  rho_pi \w, 14, 39, 22
  rho_pi \w, 20, 18, 14
  rho_pi \w, 2, 62, 20
  rho_pi \w, 12, 43, 2
  rho_pi \w, 13, 25, 12
  rho_pi \w, 19, 8, 13
  rho_pi \w, 23, 56, 19
  rho_pi \w, 15, 41, 23
  rho_pi \w, 4, 27, 15
  rho_pi \w, 24, 14, 4
  rho_pi \w, 21, 2, 24
  rho_pi \w, 8, 55, 21
  rho_pi \w, 16, 45, 8
  rho_pi \w, 5, 36, 16
  rho_pi \w, 3, 28, 5
  rho_pi \w, 18, 21, 3
  rho_pi \w, 17, 15, 18
  rho_pi \w, 11, 10, 17
  rho_pi \w, 7, 6, 11
  rho_pi \w, 10, 3, 7
  rho_pi \w, 1, 1, 10

  chi \w, 0, 1, 2, 3, 4, 1
  vpxorq (%rax,%rcx,8){1to\elements}, %\w\()mm0, %\w\()mm0 /* iota */
  chi \w, 20, 21, 22, 23, 24
  chi \w, 15, 16, 17, 18, 19
  chi \w, 5, 6, 7, 8, 9
  chi \w, 10, 11, 12, 13, 14
  add $(1), %rcx
  jnz 1b
.endm

/* ---- Between states in memory and words in registers */

/* Reads the addresses of the states from the array at rdi. */
.macro addresses registers:vararg
  .set slot, 0
  .irp register, \registers
    mov 8 * slot(%rdi), %\register
    .set slot, slot + 1
  .endr
.endm

/* Loads or stores a register's worth of each state from `word` on. `pairs` are a state's address and its register. */
.macro move direction, w, word, state, register, pairs:vararg
  .ifc \direction, load
    vmovdqa64 8 * \word(%\state), %\w\()mm\register
  .else
    vmovdqa64 %\w\()mm\register, 8 * \word(%\state)
  .endif
  .ifnb \pairs
    move \direction, \w, \word, \pairs
  .endif
.endm

/* `even` takes the even words of a and b, alternately, and `odd` the odd ones. */
.macro deal_words w, a, b, even, odd
  vpunpcklqdq %\w\()mm\b, %\w\()mm\a, %\w\()mm\even
  vpunpckhqdq %\w\()mm\b, %\w\()mm\a, %\w\()mm\odd
.endm

/* `even` takes the even 128-bit lanes of a, then those of b, and `odd` the odd ones. */
.macro deal_lanes w, a, b, even, odd
  .ifc \w, z
    vshufi64x2 $(0x88), %zmm\b, %zmm\a, %zmm\even
    vshufi64x2 $(0xdd), %zmm\b, %zmm\a, %zmm\odd
  .else
    vshufi64x2 $(0), %ymm\b, %ymm\a, %ymm\even
    vshufi64x2 $(3), %ymm\b, %ymm\a, %ymm\odd
  .endif
.endm

/* In place, through 28 to 31. */
.macro transpose4 a, b, c, d
  deal_words y, \a, \b, 28, 29
  deal_words y, \c, \d, 30, 31
  deal_lanes y, 28, 30, \a, \c
  deal_lanes y, 29, 31, \b, \d
.endm

/* From the a registers, which are lost, to the b registers. */
.macro transpose8 a0, a1, a2, a3, a4, a5, a6, a7, b0, b1, b2, b3, b4, b5, b6, b7
  deal_words z, \a0, \a1, \b0, \b1
  deal_words z, \a2, \a3, \b2, \b3
  deal_words z, \a4, \a5, \b4, \b5
  deal_words z, \a6, \a7, \b6, \b7
  deal_lanes z, \b0, \b2, \a0, \a2
  deal_lanes z, \b1, \b3, \a1, \a3
  deal_lanes z, \b4, \b6, \a4, \a6
  deal_lanes z, \b5, \b7, \a5, \a7
  deal_lanes z, \a0, \a4, \b0, \b4
  deal_lanes z, \a1, \a5, \b1, \b5
  deal_lanes z, \a2, \a6, \b2, \b6
  deal_lanes z, \a3, \a7, \b3, \b7
.endm

/* Each of these moves all the words that it is given, a square block at a time. */
.macro load2 a, b, rest:vararg
  move load, x, \a, rax, 25, rcx, 26
  deal_words x, 25, 26, \a, \b
  .ifnb \rest
    load2 \rest
  .endif
.endm

.macro store2 a, b, rest:vararg
  deal_words x, \a, \b, 25, 26
  move store, x, \a, rax, 25, rcx, 26
  .ifnb \rest
    store2 \rest
  .endif
.endm

.macro load4 a, b, c, d, rest:vararg
  move load, y, \a, rax, \a, rcx, \b, rdx, \c, rsi, \d
  transpose4 \a, \b, \c, \d
  .ifnb \rest
    load4 \rest
  .endif
.endm

.macro store4 a, b, c, d, rest:vararg
  transpose4 \a, \b, \c, \d
  move store, y, \a, rax, \a, rcx, \b, rdx, \c, rsi, \d
  .ifnb \rest
    store4 \rest
  .endif
.endm

#define SCRATCH 24, 25, 26, 27, 28, 29, 30, 31
#define STATES_IN_SCRATCH rax, 24, rcx, 25, rdx, 26, rsi, 27, r8, 28, r9, 29, r10, 30, r11, 31

.macro load8 a, b, c, d, e, f, g, h, rest:vararg
  move load, z, \a, STATES_IN_SCRATCH
  transpose8 SCRATCH, \a, \b, \c, \d, \e, \f, \g, \h
  .ifnb \rest
    load8 \rest
  .endif
.endm

.macro store8 a, b, c, d, e, f, g, h, rest:vararg
  transpose8 \a, \b, \c, \d, \e, \f, \g, \h, SCRATCH
  move store, z, \a, STATES_IN_SCRATCH
  .ifnb \rest
    store8 \rest
  .endif
.endm

/* Word 24 is left over from the square blocks, and moves two states at a time. */
.macro load_last first, second, register
  vmovq 8 * 24(%\first), %xmm\register
  vpinsrq $(1), 8 * 24(%\second), %xmm\register, %xmm\register
.endm

.macro store_last first, second, register
  vmovq %xmm\register, 8 * 24(%\first)
  vpextrq $(1), %xmm\register, 8 * 24(%\second)
.endm

#define WORDS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23

PQ_HIDDEN(pq_keccak_constants)

/* Each is void f(uint64_t *const *states). A state that is named twice is permuted once. */
PQ_FUNCTION(pq_avx512_keccak1)
  addresses rdx
  .irp word, WORDS, 24
    vmovq 8 * \word(%rdx), %xmm\word
  .endr
  rounds x, 2
  .irp word, WORDS, 24
    vmovq %xmm\word, 8 * \word(%rdx)
  .endr
  ret
PQ_END(pq_avx512_keccak1)

PQ_FUNCTION(pq_avx512_keccak2)
  addresses rax, rcx
  load2 WORDS
  load_last rax, rcx, 24
  rounds x, 2
  addresses rax, rcx
  store_last rax, rcx, 24
  store2 WORDS
  ret
PQ_END(pq_avx512_keccak2)

PQ_FUNCTION(pq_avx512_keccak4)
  addresses rax, rcx, rdx, rsi
  load4 WORDS
  load_last rax, rcx, 24
  load_last rdx, rsi, 25
  vinserti32x4 $1, %xmm25, %ymm24, %ymm24
  rounds y, 4
  addresses rax, rcx
  vextracti32x4 $1, %ymm24, %xmm25
  store_last rax, rcx, 24
  store_last rdx, rsi, 25
  store4 WORDS
  vzeroupper
  ret
PQ_END(pq_avx512_keccak4)

PQ_FUNCTION(pq_avx512_keccak8)
  addresses rax, rcx, rdx, rsi, r8, r9, r10, r11
  load8 WORDS
  load_last rax, rcx, 24
  load_last rdx, rsi, 25
  load_last r8, r9, 26
  load_last r10, r11, 27
  vinserti32x4 $1, %xmm25, %ymm24, %ymm24
  vinserti32x4 $1, %xmm27, %ymm26, %ymm26
  vinserti64x4 $1, %ymm26, %zmm24, %zmm24
  rounds z, 8
  addresses rax, rcx
  vextracti32x4 $1, %zmm24, %xmm25
  vextracti32x4 $2, %zmm24, %xmm26
  vextracti32x4 $3, %zmm24, %xmm27
  store_last rax, rcx, 24
  store_last rdx, rsi, 25
  store_last r8, r9, 26
  store_last r10, r11, 27
  store8 WORDS
  vzeroupper
  ret
PQ_END(pq_avx512_keccak8)

/* first_words of hash/shake_chains.h, on eight states that are interleaved already. */
PQ_FUNCTION(pq_avx512_keccak_first_words)
  .irp word, WORDS, 24
    vmovdqa64 64 * \word(%rsi), %zmm\word
  .endr
  rounds z, 8
  .irp word, 0, 1, 2, 3
    vmovdqa64 %zmm\word, 64 * \word(%rdi)
  .endr
  vzeroupper
  ret
PQ_END(pq_avx512_keccak_first_words)

#endif
