/* What assembly needs to suit ELF, Mach-O and COFF, and what C needs to call it.
 *
 * Every .S file includes this outside its PQ_HAVE_* guard, as even an empty object must carry the notes below.
 * In macros, write an immediate as $(1): Mach-O's assembler takes $1 for an argument. */
#ifndef PQ_ASM_H
#define PQ_ASM_H

#include "cpu.h"

#ifndef __ASSEMBLER__

/* Goes on the C declaration of an assembly function. All x86-64 assembly takes the System V convention. */
#if PQ_HAVE_AVX2 && (defined(_WIN32) || defined(__CYGWIN__))
#define PQ_ASM_ABI __attribute__((sysv_abi))
#else
#define PQ_ASM_ABI
#endif

#else
/* clang-format off */

/* PQ_SYMBOL(name) is a C name, and PQ_LOCAL(name) a label that stays out of the symbol table. */
#ifdef __APPLE__
#define PQ_SYMBOL(name) _##name
#define PQ_LOCAL(name) L##name
#else
#define PQ_SYMBOL(name) name
#define PQ_LOCAL(name) .L##name
#endif

/* PQ_HIDDEN(name) declares a symbol that is shared within the library, and PQ_RODATA opens the read-only section. */
#if defined(__APPLE__)
#define PQ_HIDDEN(name) .private_extern PQ_SYMBOL(name)
#define PQ_RODATA .const
#elif defined(__ELF__)
#define PQ_HIDDEN(name) .hidden name
#define PQ_RODATA .section .rodata
#else
#define PQ_HIDDEN(name)
#define PQ_RODATA .section .rdata, "dr"
#endif

#ifdef __ELF__
#define PQ_TYPE(name) .type name, %function
#define PQ_SIZE(name) .size name, . - name
#else
#define PQ_TYPE(name)
#define PQ_SIZE(name)
#endif

/* The mark that an indirect call must land on: endbr64 for CET and bti c for BTI. Older CPUs take both for no-ops. */
#if defined(__x86_64__)
#define PQ_LANDING endbr64
#elif defined(__aarch64__)
#define PQ_LANDING hint 34
#else
#define PQ_LANDING
#endif

#ifndef __wasm__
/* PQ_FUNCTION(name) ... ret, then PQ_END(name). These are assembler macros underneath, as `;` starts a comment on
 * Apple's arm64. */
.macro pq_function name
  .text
  .p2align 5
  .globl \name
#if defined(__APPLE__)
  .private_extern \name
#else
  PQ_HIDDEN(\name)
#endif
  PQ_TYPE(\name)
\name:
  PQ_LANDING
.endm
#define PQ_FUNCTION(name) pq_function PQ_SYMBOL(name)
#define PQ_END(name) PQ_SIZE(name)
#endif

#ifdef __x86_64__
/* Windows walks a stack by tables, for a debugger, a profiler or an exception, and takes a function with no entry to
 * have left rsp alone. So an x86-64 function moves rsp only through one of the two pairs below, which make its entry.
 * The first of a pair comes straight after PQ_FUNCTION, and the second is the function's only return. */
#ifdef _WIN32
#define PQ_UNWIND(...) __VA_ARGS__
#else
#define PQ_UNWIND(...)
#endif

.macro pq_take_stack bytes
  .if (\bytes) > 4096 - 128
  .error "Windows grows a stack a page at a time, so a larger frame would have to touch each page in turn"
  .endif
  sub $(\bytes), %rsp
.endm

.macro pq_pop_in_reverse register, others:vararg
  .ifnb \register
  pq_pop_in_reverse \others
  pop \register
  .endif
.endm

/* Saves some registers, then takes `bytes` of stack, a multiple of 8. Give return_from_frame the same arguments. */
.macro enter_frame bytes, saved:vararg
  PQ_UNWIND(.seh_proc .Lframe\@)
  .irp register, \saved
  push \register
  PQ_UNWIND(.seh_pushreg \register)
  .endr
  pq_take_stack (\bytes)
  PQ_UNWIND(.seh_stackalloc \bytes)
  PQ_UNWIND(.seh_endprologue)
.endm

.macro return_from_frame bytes, saved:vararg
  add $(\bytes), %rsp
  pq_pop_in_reverse \saved
  ret
  PQ_UNWIND(.seh_endproc)
.endm

/* Takes `bytes` of stack at a multiple of 64. The function must leave rbp alone. */
.macro enter_aligned_frame bytes
  PQ_UNWIND(.seh_proc .Lframe\@)
  push %rbp
  PQ_UNWIND(.seh_pushreg %rbp)
  mov %rsp, %rbp
  PQ_UNWIND(.seh_setframe %rbp, 0)
  PQ_UNWIND(.seh_endprologue)
  pq_take_stack (\bytes)
  and $(-64), %rsp
.endm

.macro return_from_aligned_frame
  mov %rbp, %rsp
  pop %rbp
  ret
  PQ_UNWIND(.seh_endproc)
.endm
#endif

#ifdef __ELF__
/* Without this note, the linker makes the stack executable. */
.pushsection .note.GNU-stack, "", %progbits
.popsection

/* One object without this note turns branch and return protection off for the whole library. */
.macro pq_feature_note type, features
  .pushsection .note.gnu.property, "a", %note
  .p2align 3
  .long 4, 16, 5 /* the sizes of the owner and of the property; NT_GNU_PROPERTY_TYPE_0 */
  .asciz "GNU"
  .long \type, 4, \features, 0
  .popsection
.endm
#if defined(__x86_64__) && defined(__CET__)
pq_feature_note 0xc0000002, __CET__
#elif defined(__aarch64__) && defined(__ARM_FEATURE_BTI_DEFAULT)
pq_feature_note 0xc0000000, 3
#endif
#endif

/* clang-format on */
#endif
#endif
