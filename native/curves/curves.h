/* The curves that a back end gives the hybrids. */
#ifndef PQ_CURVES_H
#define PQ_CURVES_H

#include "backends/backend.h"
#include "x25519.h"

struct pq_curves {
  const x25519_kernels *x25519;
};

#endif
