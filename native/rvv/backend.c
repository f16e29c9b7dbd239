#include "../backend.h"

#if PQ_HAVE_RVV
const pq_backend *pq_rvv_backend(void) { return NULL; }
#endif
