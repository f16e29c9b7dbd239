#include "../backend.h"

#if PQ_HAVE_AVX2
const pq_backend *pq_avx2_backend(void) { return NULL; }
#endif
