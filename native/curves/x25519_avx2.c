/* X25519 for the x86-64 vector back ends: MULX for the field, and AVX2 to scan the table. */
#include <string.h>

#include "core/ct.h"
#include "x25519.h"

#if PQ_HAVE_AVX2
PQ_TARGET_BEGIN("avx2,bmi,bmi2")
#include "x25519_field_mulx.h"
/* The curve comes after its field. */
#include "x25519_curve.h"
PQ_TARGET_END

const x25519_kernels pq_x25519_avx2 = {.has_low_order = has_low_order, .multiply = multiply};
#endif
