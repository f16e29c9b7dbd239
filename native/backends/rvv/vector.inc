/* What all the vector kernels share. LMUL is never above 1, and no segment has more than four fields. */
.option arch, +v

#define MLKEM_Q 3329
#define MLDSA_Q 8380417

/* Sets vl to as many elements as fit, but at most `most`, and `step` to their size in bytes. Both limits are powers of
 * two, so vl is one on every core and divides a polynomial. */
.macro lanes step, bits, most, lmul=m1
  .if \most < 32
    vsetivli \step, \most, e\bits, \lmul, ta, ma
  .else
    li \step, \most
    vsetvli \step, \step, e\bits, \lmul, ta, ma
  .endif
  .if \bits > 8
    slli \step, \step, \bits / 16
  .endif
.endm

.macro advance step, pointers:vararg
  .irp pointer, \pointers
    add \pointer, \pointer, \step
  .endr
.endm

/* vsmul and vssra round to nearest after this. The mode is not kept across calls. */
.macro round_to_nearest
  csrwi vxrm, 0
.endm

/* Barrett's x = c x mod q, given c 2^(SEW - 1) / q rounded; `form` is vv or vx. Out: |x| <= q / 2 + q |x| / 2^SEW. */
.macro multiply form, x, c, quotient, q, spare
  vsmul.\form \spare, \x, \quotient
  vmul.\form \x, \x, \c
  vnmsac.vx \x, \q, \spare
.endm

/* Montgomery's out = sum / 2^SEW mod q, from a sum of twice the width, given -1 / q mod 2^SEW.
 * Out: |x| <= |sum| / 2^SEW + q / 2. */
.macro montgomery_reduce out, sum, bits, minus_inverse, q
  vnsrl.wi \out, \sum, 0
  vmul.vx \out, \out, \minus_inverse
  vwmacc.vx \sum, \q, \out
  vnsra.wx \out, \sum, \bits
.endm

/* x += q where x is negative, since it is then the greater as an unsigned number. In: -q <= x < 2^(SEW - 1) - q. */
.macro lift x, q, spare
  vadd.vx \spare, \x, \q
  vminu.vv \x, \x, \spare
.endm

/* a0 = whether any element of `greatest` is above `limit`, unsigned. */
.macro any_above greatest, limit
  vredmaxu.vs \greatest, \greatest, \greatest
  vmv.x.s a0, \greatest
  sltu a0, \limit, a0
.endm
