/* Opens X25519's IFMA field to a test, and the curve as the avx512 back end has it. */
#include <stdlib.h>

#include "curves/curves.h"
#include "curves/x25519_ifma.h"
#include "probe.h"

#if PQ_HAVE_AVX512
#include <immintrin.h>
#include <string.h>

PQ_TARGET_BEGIN(IFMA_ISA)
#include "curves/x25519_field_ifma.h"

enum { LOAD, CARRY, SUBTRACT, MULTIPLY, SQUARE, SCALE, JOBS, MAX_JOBS = 16 };

static wide widened(tight f) {
  wide h;
  EACH_LIMB(i) h.limbs[i] = f.limbs[i];
  return h;
}

static wide compute(const request *in) {
  tight f, g;
  EACH_LIMB(i) f.limbs[i] = splat(in->left[i]), g.limbs[i] = splat(in->right[i]);
  if (in->operation == LOAD) return widened(from_words(f.limbs));
  if (in->operation == CARRY) return widened(carry(widened(f)));
  if (in->operation == SUBTRACT) return subtract(widened(f), widened(g));
  if (in->operation == MULTIPLY) return multiply(f, g);
  return in->operation == SQUARE ? square(f) : scale(f, in->right[0]);
}

/* After its scalar, `left` says how many jobs run, which is the one asked for, and in bits which take the base point.
 * The others get scalars and points of their own. */
static void run_jobs(const request *in, uint64_t *out) {
  static _Alignas(PQ_ALIGNMENT) uint8_t memory[1 << 14];
  pq_workspace workspace = {{memory, memory + sizeof memory}, memory};
  const curve_kernels *curve = pq_avx512_backend()->curves->kernels[PQ_X25519];
  if (curve != &pq_x25519_ifma) abort();
  const size_t count = in->left[4], wanted = in->left[5];
  uint8_t others[MAX_JOBS][X25519_BYTES], results[MAX_JOBS][X25519_BYTES];
  curve_job jobs[MAX_JOBS];
  for (size_t n = 0; n < count; n++) {
    memset(others[n], 0x35 + 7 * (int)n, X25519_BYTES);
    jobs[n] = (curve_job){.result = results[n], .scalar = others[n], .point = others[n]};
    if (n == wanted) jobs[n].scalar = (const uint8_t *)in->left, jobs[n].point = (const uint8_t *)in->right;
    if (in->left[6] >> n & 1) jobs[n].point = NULL;
  }
  curve->multiply(&workspace, jobs, count);
  memcpy(out, results[wanted], X25519_BYTES);
}

void answer(const request *in, uint64_t *out) {
  if (in->operation == JOBS) {
    run_jobs(in, out);
    return;
  }
  const wide h = compute(in);
  EACH_LIMB(i) out[i] = h.limbs[i][IFMA_LANES - 1];
}
PQ_TARGET_END
#endif
