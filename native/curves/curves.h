/* The curves that a back end gives the hybrids. */
#ifndef PQ_CURVES_H
#define PQ_CURVES_H

#include "backends/backend.h"
#include "curve.h"

typedef enum { PQ_X25519, PQ_P256, PQ_P384, PQ_CURVE_COUNT } pq_curve_id;

struct pq_curves {
  const curve_kernels *kernels[PQ_CURVE_COUNT];
};

#endif
