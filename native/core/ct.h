/* Working with secrets: barrier, compare, select, declassify, wipe. */
#ifndef PQ_CT_H
#define PQ_CT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "compiler.h"

/* Hides a value from the optimiser, which would otherwise be free to turn a mask back into a branch. Inside a loop
 * that should vectorise, XOR the mask with one ct_barrier(0) taken before the loop. */
PQ_INLINE uint32_t ct_barrier(uint32_t value) {
#ifdef __GNUC__
  __asm__ volatile("" : "+r"(value));
  return value;
#else
  volatile uint32_t hidden = value;
  return hidden;
#endif
}

/* Says that bytes derived from a secret are public from here on. Each call gives its reason. It does nothing, and has
 * a file to itself so that a taint checker can link its own in front of the very objects that ship. */
void pq_declassify(const void *bytes, size_t size);

PQ_INLINE bool declassify(uint32_t flag) {
  pq_declassify(&flag, sizeof flag);
  return flag != 0;
}

/* All ones if the strings differ, else zero. `size` is a multiple of 8. */
uint32_t pq_differ(const uint8_t *a, const uint8_t *b, size_t size);

/* out = mask ? if_set : if_clear, for a mask of all ones or zero. */
void pq_select(uint8_t *out, uint32_t mask, const uint8_t *if_set, const uint8_t *if_clear, size_t size);

void pq_wipe(void *bytes, size_t size);

/* Zeroes the general registers that no function restores, where the last kernel's values would otherwise stay. */
PQ_INLINE void ct_clear_general_registers(void) {
#if defined(__GNUC__) && defined(__x86_64__)
  __asm__ volatile(".irp r, eax, ecx, edx, esi, edi, r8d, r9d, r10d, r11d\n xor %%\\r, %%\\r\n .endr" ::
                       : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc");
#elif defined(__GNUC__) && defined(__riscv)
  __asm__ volatile(".irp r, a0, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6\n li \\r, 0\n .endr" ::
                       : "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t0", "t1", "t2", "t3", "t4", "t5", "t6");
#endif /* On AArch64, clear_registers does it. */
}

/* Overwrites the stack below the caller, where the kernels spilled registers. */
void pq_wipe_stack(void (*wipe)(void *bytes, size_t size));

#endif
