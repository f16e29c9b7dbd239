/* Opens one field of X25519, and the curve over it, to a test. */
#include "curves/curve.h"
#include "curves/words.h"
#include "probe.h"

#ifdef PROBE_MULX
#include <immintrin.h>
PQ_TARGET_BEGIN("avx2,bmi,bmi2")
#include "curves/x25519_field_mulx.h"
#else
#include "curves/x25519_field.h"
#endif
/* The curve comes after its field. */
#include "curves/x25519_curve.h"

enum { LOAD, STORE, ADD, SUBTRACT, MULTIPLY, SQUARE, SCALE, LOW_ORDER, BASE, LADDER };

void answer(const request *in, uint64_t *out) {
  static _Alignas(PQ_ALIGNMENT) uint8_t memory[4096];
  pq_workspace workspace = {{memory, memory + sizeof memory}, memory};
  const uint8_t *left = (const uint8_t *)in->left, *right = (const uint8_t *)in->right;
  element f, g;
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
    case LOW_ORDER:
      out[0] = !accepts(left);
      return;
    default:
      multiply(&workspace, &(curve_job){(uint8_t *)out, left, in->operation == BASE ? NULL : right}, 1);
      return;
  }
  for (int i = 0; i < LIMBS; i++) out[i] = f.limbs[i];
}

#ifdef PROBE_MULX
PQ_TARGET_END
#endif
