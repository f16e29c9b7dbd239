/* The known-answer test that a family passes on a back end before its first use there. */
#ifndef PQ_SELFTEST_H
#define PQ_SELFTEST_H

#include "scheme.h"

enum { PQ_ANSWER_BYTES = 32 };

/* Makes a key of each of the family's sets, and a ciphertext or signature, which it then decapsulates or verifies.
 * Gives whether all that hashes to `answer`, which scripts/generate/selftest.ts works out. */
bool pq_round_trips(const pq_backend *backend, void *workspace, pq_family_id family, const uint8_t *answer);

#endif
