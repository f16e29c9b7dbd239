/* Opens one field, and the curve over it, to a test. Each request is an operation and two operands, and each answer is
 * one operand. An operand is ten 64-bit words, which hold limbs or a string of 32 bytes. */
#include <stdio.h>

#include "core/ct.h"
#include "curves/x25519.h"

#ifdef PROBE_MULX
PQ_TARGET_BEGIN("avx2,bmi,bmi2")
#include "curves/x25519_field_mulx.h"
#else
#include "curves/x25519_field.h"
#endif
/* The curve comes after its field. */
#include "curves/x25519_curve.h"

enum { WORDS = 10 };
enum { LOAD, STORE, ADD, SUBTRACT, MULTIPLY, SQUARE, SCALE, INVERT, LOW_ORDER, BASE, LADDER };

typedef struct {
  uint64_t operation, left[WORDS], right[WORDS];
} request;

static void answer(const request *in, uint64_t *out) {
  static _Alignas(PQ_ALIGNMENT) uint8_t memory[4096];
  pq_workspace workspace = {{memory, memory + sizeof memory}, memory};
  const uint8_t *left = (const uint8_t *)in->left, *right = (const uint8_t *)in->right;
  element f, g;
  scratch s;
  for (int i = 0; i < LIMBS; i++) {
    f.limbs[i] = (limb)in->left[i];
    g.limbs[i] = (limb)in->right[i];
  }
  /* In place, since the curve relies on that. */
  switch (in->operation) {
    case LOAD:
      field_load(&f, in->left);
      break;
    case STORE:
      field_store(out, &f);
      return;
    case ADD:
      field_add(&f, &f, &g);
      break;
    case SUBTRACT:
      field_subtract(&f, &f, &g);
      break;
    case MULTIPLY:
      field_multiply(&f, &f, &g);
      break;
    case SQUARE:
      field_square(&f, &f);
      break;
    case SCALE:
      field_scale(&f, &f, (uint32_t)in->right[0]);
      break;
    case INVERT:
      g = f;
      invert(&s, &f, &g);
      break;
    case LOW_ORDER:
      out[0] = has_low_order(left);
      return;
    default:
      multiply(&workspace, &(x25519_job){(uint8_t *)out, left, in->operation == BASE ? NULL : right}, 1);
      return;
  }
  for (int i = 0; i < LIMBS; i++) out[i] = f.limbs[i];
}

#ifdef PROBE_MULX
PQ_TARGET_END
#endif

int main(void) {
  request in;
  while (fread(&in, sizeof in, 1, stdin) == 1) {
    uint64_t out[WORDS] = {0};
    answer(&in, out);
    if (fwrite(out, sizeof out, 1, stdout) != 1) return 1;
  }
  return 0;
}
