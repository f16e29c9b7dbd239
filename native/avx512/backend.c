#include "../backend.h"

#if PQ_HAVE_AVX512
const pq_backend *pq_avx512_backend(void) { return NULL; }
#endif
