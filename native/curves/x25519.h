/* X25519 (RFC 7748), in constant time. */
#ifndef PQ_X25519_H
#define PQ_X25519_H

#include <stdbool.h>

#include "backends/cpu.h"
#include "core/workspace.h"

enum { X25519_BYTES = 32 };

typedef struct {
  uint8_t *result;
  const uint8_t *scalar; /* not yet clamped */
  const uint8_t *point;  /* NULL for the base point */
} x25519_job;

typedef struct {
  /* Whether X25519 gives all zeros for this point. That does not depend on the scalar: a clamped one is 8 times a
   * number below the large prime order of the curve and of its twist. */
  bool (*has_low_order)(const uint8_t *point);
  /* Runs one or more jobs, which share one inversion. No point may have low order: it would zero every result. */
  void (*multiply)(pq_workspace *workspace, const x25519_job *jobs, size_t count);
} x25519_kernels;

extern const x25519_kernels pq_x25519_portable;
#if PQ_HAVE_AVX2
extern const x25519_kernels pq_x25519_avx2; /* needs BMI2 as well */
#endif

/* The base point's signed combs (Hamburg, "Fast and compact elliptic-curve cryptography"), on the Edwards curve. With
 * w(t) = 2^(COMB_SPACING * (COMB_TEETH * c + t)), entry e of comb c is the base point times the sum of +-w(t): plus for
 * the last tooth and for each bit t set in e. It holds (y + x) / 2, (y - x) / 2 and dxy, four words each. */
enum { COMBS = 4, COMB_TEETH = 5, COMB_SPACING = 13, COMB_ENTRIES = 1 << (COMB_TEETH - 1), COMB_ENTRY_WORDS = 12 };
extern const uint64_t pq_x25519_combs[COMBS * COMB_ENTRIES * COMB_ENTRY_WORDS];

/* The base point's order plus 2^260 - 1, little-endian. */
enum { COMB_DIGIT_BYTES = 33 };
extern const uint8_t pq_x25519_comb_offset[COMB_DIGIT_BYTES];

#endif
