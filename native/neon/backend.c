#include "../backend.h"

#if PQ_HAVE_NEON
const pq_backend *pq_neon_backend(void) { return NULL; }
#endif
