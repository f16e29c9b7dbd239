/* X25519 for the x86-64 vector back ends: MULX for the field, and AVX2 to scan the table. */
#include "curve.h"

#if PQ_HAVE_AVX2
#include <immintrin.h>

#include "words.h"

PQ_TARGET_BEGIN("avx2,bmi,bmi2")
#include "x25519_field_mulx.h"
/* The curve comes after its field. */
#include "x25519_curve.h"
PQ_TARGET_END

const curve_kernels pq_x25519_avx2 = {.accepts = accepts, .multiply = multiply};
#endif
