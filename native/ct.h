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

/* Overwrites the stack below the caller, where the kernels spilled registers. */
void pq_wipe_stack(void (*wipe)(void *bytes, size_t size));

#endif
