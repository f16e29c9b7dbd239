/* The instructions that detection tries, and the clearing of the vector registers. */
#include "backends/asm.h"
#include "kernels.h"

#if PQ_RVV_EXTENSIONS
.option arch, +zbb, +v

PQ_FUNCTION(pq_rvv_try_zbb)
  rori a0, a0, 1
  andn a0, a0, a0
  ret
PQ_END(pq_rvv_try_zbb)

/* Tells V 1.0 from its drafts, which have no `ma` and so refuse this type by setting the sign bit of vtype. */
PQ_FUNCTION(pq_rvv_is_ratified)
  vsetvli t0, zero, e8, m1, ta, ma
  csrr a0, vtype
  sgtz a0, a0
  ret
PQ_END(pq_rvv_is_ratified)

PQ_FUNCTION(pq_rvv_clear_registers)
  vsetvli t0, zero, e8, m1, ta, ma
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    vmv.v.i v\n, 0
  .endr
  ret
PQ_END(pq_rvv_clear_registers)
#endif
