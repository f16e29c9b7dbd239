#include "curves.h"

const pq_curves pq_portable_curves = {.x25519 = &pq_x25519_portable};
#if PQ_HAVE_AVX2
const pq_curves pq_mulx_curves = {.x25519 = &pq_x25519_avx2};
#endif
