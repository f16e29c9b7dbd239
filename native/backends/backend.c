/* Choosing a back end. */
#include "backend.h"

const pq_backend *pq_find_backend(uint32_t id) {
  switch (id) {
#if PQ_HAVE_AVX512
    case PQ_AVX512:
      return pq_avx512_backend();
#endif
#if PQ_HAVE_AVX2
    case PQ_AVX2:
      return pq_avx2_backend();
#endif
#if PQ_HAVE_NEON
    case PQ_NEON:
      return pq_neon_backend();
#endif
#if PQ_HAVE_RVV
    case PQ_RVV:
      return pq_rvv_backend();
#endif
#if PQ_HAVE_WASM
    case PQ_WASM:
      return pq_wasm_backend();
#else
    case PQ_PORTABLE:
      return pq_portable_backend();
#endif
    default:
      return NULL;
  }
}

int pq_supported(uint32_t id) { return pq_find_backend(id) != NULL; }
