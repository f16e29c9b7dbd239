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

function store_at_secret_index
  vmovq %xmm0, %rax
  movb $1, -64(%rsp, %rax)
  ret

/* Branches on a word of the stack that was public before. */
.macro branch_on_local
  cmpq $0, 8(%rsp)
  jz 1f
1:
  add $72, %rsp
  ret
.endm

.macro with_local name
function \name
  sub $72, %rsp
  movq $0, 8(%rsp)
.endm

with_local secret_stored_at_an_index
  vmovq %xmm0, (%rsp, %rsi, 8)
  branch_on_local

with_local secret_stored_at_a_count
  popcnt %esi, %esi
  vmovd %xmm0, (%rsp, %rsi)
  branch_on_local

with_local secret_stored_in_a_loop
  mov %rsp, %rax
1:
  vmovq %xmm0, (%rax)
  add $8, %rax
  dec %rsi
  jnz 1b
  branch_on_local

with_local secret_copied_by_memcpy
  mov %rdi, %rsi
  mov %rsp, %rdi
  mov $64, %edx
  call memcpy
  branch_on_local

with_local secret_copied_by_rep_movs
  mov %rdi, %rsi
  mov %rsp, %rdi
  mov $8, %ecx
  rep movsq
  branch_on_local

with_local secret_stored_by_a_callee
  mov %rsp, %rsi
  call 2f
  branch_on_local
2:
  vmovdqu64 %zmm0, (%rsi)
  ret

function secret_passed_to_a_callee
  vmovq %xmm0, %rsi
  call 1f
  ret
1:
  movzbl (%rdi, %rsi), %eax
  ret

function flags_of_vtestps
  cmp %rdi, %rsi
  vtestps %ymm0, %ymm0
  jz 1f
1:
  ret

function carry_that_dec_keeps
  vmovq %xmm0, %rax
  add %rax, %rax
  dec %rsi
  jc 1f
1:
  ret

function upper_half_that_sse_keeps
  pxor %xmm0, %xmm0
  vptest %ymm0, %ymm0
  jz 1f
1:
  ret

function case_of_a_jump_table
  lea .Lcases(%rip), %rax
  movslq (%rax, %rsi, 4), %rcx
  add %rax, %rcx
  vmovq %xmm0, %rdx
  jmp *%rcx
.Lfirst:
  xor %edx, %edx
.Lsecond:
  movzbl (%rdi, %rdx), %eax
  ret
  .section .rodata
.Lcases:
  .long .Lfirst - .Lcases, .Lsecond - .Lcases
  .text

function secret_stored_among_constants
  vmovq %xmm0, .Lcases(%rip)
  ret

function division
  vdivps %zmm0, %zmm0, %zmm0
  ret

function string_comparison
  vpcmpistri $0, %xmm0, %xmm0
  ret

function call_of_memcmp
  call memcmp
  ret

function call_through_a_pointer
  call *%rsi
  ret

  .section .note.GNU-stack, "", %progbits
