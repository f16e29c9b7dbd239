/* The faults that the flow analysis must find, one to a function. Nothing here is ever run. */
.macro function name
  .globl \name
\name:
  vmovdqu64 (%rdi), %zmm0
.endm

  .text
function branch_on_mask
  vptestmd %zmm0, %zmm0, %k1
  kortestw %k1, %k1
  jz 1f
1:
  ret

function branch_in_second_turn
  xor %eax, %eax
1:
  test %eax, %eax
  vmovd %xmm0, %eax
  jz 1b
  ret

function address_after_spill
  movq $0, -64(%rsp)
  vmovdqu64 %zmm0, -96(%rsp)
  mov -64(%rsp), %rax
  movzbl (%rsi, %rax), %eax
  ret

function gather
  kxnorw %k0, %k0, %k1
  vpgatherdd (%rsi, %zmm0, 4), %zmm1{%k1}
  ret

function masked_store
  vptestmd %zmm0, %zmm0, %k1
  vmovdqu32 %zmm0, (%rsi){%k1}
  ret

  .section .note.GNU-stack, "", %progbits
