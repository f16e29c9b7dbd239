#include "../backend.h"

#if PQ_HAVE_NEON
#include "compaction.inc"
#endif
