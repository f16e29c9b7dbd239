/* What the transforms of both schemes share: the order of their layers within a pair of registers.
 *
 * A unit is 32 bits: one coefficient of ML-DSA, or two of ML-KEM. The polynomial fills the registers from zmm0 up, and
 * a pair is an even register and the next. Where a layer's butterflies lie within a register, two shuffles first deal
 * the pair's 32 units so that each faces its partner. They are not dealt back until the last such layer, and
 * scripts/generate/avx512.ts follows the same shuffles to put each root in its place.
 *
 * Every layer is finished before the next begins, which keeps a butterfly as far as can be from those that it waits
 * for. Renaming lets them all use the same few temporaries.
 *
 * rdi is the output, rsi the input, and rax the table, which is read once from start to end. */

#define DEALT %zmm16 /* a layer's first operands, after dealing; the second ones are in the pair's odd register */
#define ORDER0 %zmm17
#define ORDER1 %zmm18
#define T0 %zmm19
#define T1 %zmm20
#define T2 %zmm21
#define ROOT %zmm22
#define COMPANION %zmm23 /* of ROOT, for the quotient */
#define Q %zmm24

/* The table's entry `n` vectors on, with no space that would end a macro's argument. */
#define ENTRY(n) cursor+64*n(%rax)

.macro open_table name
  lea \name(%rip), %rax
  .set cursor, 0
.endm

.macro advance bytes
  .set cursor, cursor + \bytes
.endm

/* Broadcasts the table's next unit. */
.macro constant register
  vpbroadcastd ENTRY(0), \register
  advance 4
.endm

/* Takes a root that several butterflies share. */
.macro next_root
  constant ROOT
  constant COMPANION
.endm

/* Passes over the padding between the table's units and its vectors. */
.macro align_table
  .set cursor, (cursor + 63) & ~63
.endm

.macro load registers:vararg
  .irp n, \registers
    vmovdqa64 64 * \n(%rsi), %zmm\n
  .endr
.endm

.macro store registers:vararg
  .irp n, \registers
    vmovdqa64 %zmm\n, 64 * \n(%rdi)
  .endr
.endm

.macro butterflies butterfly, a, b, rest:vararg
  \butterfly \a, \a, \b
  .ifnb \rest
    butterflies \butterfly, \rest
  .endif
.endm

/* Butterflies between whole registers, listed two by two, that share the table's next root. */
.macro block butterfly, registers:vararg
  next_root
  butterflies \butterfly, \registers
.endm

/* Each of these deals a and b into DEALT and b. */
.macro deal_halves a, b
  vshufi64x2 $(0x44), %zmm\b, %zmm\a, DEALT
  vshufi64x2 $(0xee), %zmm\b, %zmm\a, %zmm\b
.endm

.macro deal_lanes a, b
  vshufi64x2 $(0x88), %zmm\b, %zmm\a, DEALT
  vshufi64x2 $(0xdd), %zmm\b, %zmm\a, %zmm\b
.endm

.macro zip_doubles a, b
  vpunpcklqdq %zmm\b, %zmm\a, DEALT
  vpunpckhqdq %zmm\b, %zmm\a, %zmm\b
.endm

.macro zip_units a, b
  vpunpckldq %zmm\b, %zmm\a, DEALT
  vpunpckhdq %zmm\b, %zmm\a, %zmm\b
.endm

.macro deal_units a, b
  vshufps $(0x88), %zmm\b, %zmm\a, DEALT
  vshufps $(0xdd), %zmm\b, %zmm\a, %zmm\b
.endm

/* Shuffles a and b into the order that next_order loaded. Numbers below 16 name units of b. */
.macro reorder a, b
  vmovdqa64 %zmm\b, DEALT
  vpermt2d %zmm\a, ORDER0, DEALT
  vpermt2d %zmm\a, ORDER1, %zmm\b
.endm

.macro next_order
  vmovdqa64 ENTRY(0), ORDER0
  vmovdqa64 ENTRY(1), ORDER1
  advance 128
.endm

/* A layer on every pair, after `deal` if there is one. The scheme supplies `butterfly`, and `roots`, which calls it
 * with the table's next vector of roots. */
.macro layer deal, roots, butterfly, a, b, rest:vararg
  .ifc \deal, undealt
    \roots \butterfly, \a, \a, \b
  .else
    \deal \a, \b
    \roots \butterfly, 16, \a, \b
  .endif
  .ifnb \rest
    layer \deal, \roots, \butterfly, \rest
  .endif
.endm

.macro store_in_order a, b, rest:vararg
  reorder \a, \b
  vmovdqa64 DEALT, 64 * \a(%rdi)
  store \b
  .ifnb \rest
    store_in_order \rest
  .endif
.endm

/* The last five layers of a forward transform, and the stores of its result. */
.macro forward_from_pairs last_roots, pairs:vararg
  layer undealt, own, forward, \pairs
  layer deal_halves, own, forward, \pairs
  layer deal_lanes, own, forward, \pairs
  layer zip_doubles, own, forward, \pairs
  layer deal_units, \last_roots, forward, \pairs
  next_order
  store_in_order \pairs
.endm

/* The first four layers of an inverse. Their first order is chosen so that, after them, one more deal_lanes restores
 * the standard's. */
.macro inverse_within_pairs first_roots, pairs:vararg
  next_order
  layer reorder, \first_roots, inverse, \pairs
  layer zip_units, own, inverse, \pairs
  layer zip_doubles, own, inverse, \pairs
  layer deal_lanes, own, inverse, \pairs
.endm
