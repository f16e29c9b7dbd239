/* call_and_capture, which residue.c describes. Only registers that a callee may change are captured: it must put the
 * others back as they were. */
  .text
  .globl call_and_capture
call_and_capture:
#if defined(__x86_64__)
#define SCRATCH rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
#define VECTOR_STATE %r12d
  .irp r, rbx, rbp, r12, r13, r14, r15
    push %\r
  .endr
  mov %rsp, %rbp
  mov %rsi, %rsp
  mov %rdi, %rbx
  movzbl %dl, %edx
  imul $0xe0, %edx, VECTOR_STATE /* AVX-512 */
  or $0x06, VECTOR_STATE         /* SSE and AVX */
  mov VECTOR_STATE, %eax
  xor %edx, %edx
  xrstor blank_state(%rip)
  .irp r, SCRATCH, r13, r14, r15
    xor %\r, %\r
  .endr
  call *%rbx
  lea captured_registers(%rip), %rbx
  .irp r, SCRATCH
    mov %\r, (%rbx)
    add $8, %rbx
  .endr
  mov VECTOR_STATE, %eax
  xor %edx, %edx
  xsave captured_registers+128(%rip)
  movq $0, captured_registers+128+512(%rip) /* which parts are in use, which a context switch may change */
  mov %rbp, %rsp
  .irp r, r15, r14, r13, r12, rbp, rbx
    pop %\r
  .endr
  ret

  .data
  .balign 64
blank_state:
  .skip 24
  .long 0x1f80 /* MXCSR */
  .skip 4096 - 28

#elif defined(__aarch64__)
#define SCRATCH 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18
#define VECTORS SCRATCH, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
#define PRESERVED x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, x30, d8, d9, d10, d11, d12, d13, d14, d15
.macro preserved operation
  .set at, 0
  .irp r, PRESERVED
    \operation \r, [sp, at]
    .set at, at + 8
  .endr
.endm
  sub sp, sp, 160
  preserved str
  mov x20, sp
  mov sp, x1
  mov x19, x0
  .irp n, SCRATCH, 21, 22, 23, 24, 25, 26, 27, 28, 29
    mov x\n, 0
  .endr
  .irp n, VECTORS
    movi v\n\().16b, 0
  .endr
  blr x19
  adrp x19, captured_registers
  add x19, x19, :lo12:captured_registers
  .irp n, VECTORS
    str q\n, [x19], 16
  .endr
  .irp n, SCRATCH
    str x\n, [x19], 8
  .endr
  mov sp, x20
  preserved ldr
  add sp, sp, 160
  ret

#elif defined(__riscv)
#define SCRATCH a0, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6
  .option arch, +v
#define UNUSED s0, s4, s5, s6, s7, s8, s9, s10, s11
.macro preserved operation
  .set at, 0
  .irp r, ra, s1, s2, s3, UNUSED
    \operation \r, at(sp)
    .set at, at + 8
  .endr
.endm
  addi sp, sp, -112
  preserved sd
  mv s2, sp
  mv sp, a1
  mv s1, a0
  mv s3, a2
  beqz s3, 1f
  vsetvli t0, zero, e8, m8, ta, ma
  .irp n, 0, 8, 16, 24
    vmv.v.i v\n, 0
  .endr
1:
  .irp r, SCRATCH, UNUSED
    li \r, 0
  .endr
  jalr s1
  lla s1, captured_registers
  .irp r, SCRATCH
    sd \r, (s1)
    addi s1, s1, 8
  .endr
  beqz s3, 2f
  .irp n, 0, 8, 16, 24
    vs8r.v v\n, (s1)
    addi s1, s1, 512 /* room for a VLEN of 512 */
  .endr
2:
  mv sp, s2
  preserved ld
  addi sp, sp, 112
  ret
#endif

  .section .note.GNU-stack, "", %progbits
