/* What the kernel tests share, and what they need from the program that runs them. */
#ifndef PQ_TEST_HARNESS_H
#define PQ_TEST_HARNESS_H

#include <stdbool.h>
#include <string.h>

#include "backends/backend.h"

/* ---- From the program */

enum { GUARDED_BUFFERS = 4, GUARDED_BYTES = 16384 };

/* One of a few buffers of GUARDED_BYTES, aligned, with inaccessible pages on both sides where the platform has them. */
uint8_t *guarded_buffer(size_t index);

void report_failure(const char *what);

/* ---- From the tests */

/* Compares every kernel with the portable one. Returns the number of failed checks. */
size_t test_kernels(const pq_backend *backend);
/* The same for Keccak and SHA-2 alone. */
size_t test_hashes(const pq_backend *backend);

/* The digest of CCTV's ML-DSA field test. */
void field_digest(const pq_backend *backend, uint8_t *digest);

void test_keccak(const keccak_kernels *kernels);
void test_mlkem(const mlkem_kernels *kernels);
void test_mldsa(const mldsa_kernels *kernels);
void test_slhdsa(const slh_kernels *kernels);

void check(bool holds, const char *what);

/* Seeded, so every run is the same. */
uint32_t random_word(void);
void random_bytes(uint8_t *bytes, size_t size);

enum { PATTERNS = 64 };

/* Coefficient i of a test polynomial. Most patterns use only `low` and `high`; the last are uniform between them. */
int32_t pattern_value(unsigned pattern, size_t i, int32_t low, int32_t high);

/* The i-th value of `bits` bits in a byte string, a bit at a time. */
int32_t field_at(const uint8_t *bytes, size_t i, unsigned bits);
void put_field(uint8_t *bytes, size_t i, unsigned bits, uint32_t value);

/* `size` bytes against the guard at the start or, for an odd `side`, the end of a buffer, filled with junk. */
void *against_guard(size_t buffer, size_t size, unsigned side);

/* Runs both samplers on the same blocks from every fill level, and checks that they agree. */
void compare_samplers(pq_sampler *tested, pq_sampler *model, size_t coefficient_bytes, void (*make_block)(uint8_t *),
                      const char *what);

#endif
