#include "backends/backend.h"

#if PQ_HAVE_NEON
#include "generated/compaction.inc"
#endif
