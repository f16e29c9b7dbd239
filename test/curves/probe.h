/* A probe answers requests from a test. An operand is 64-bit words, which hold limbs or a string of bytes. */
#ifndef PROBE_H
#define PROBE_H

#include <stdint.h>

enum { OPERAND_WORDS = 14 };

typedef struct {
  uint64_t operation, left[OPERAND_WORDS], right[OPERAND_WORDS];
} request;

void answer(const request *in, uint64_t *out);

#endif
