/* SHA-256 and SHA-512 (FIPS 180-4), over a back end's compression functions. */
#ifndef PQ_SHA2_H
#define PQ_SHA2_H

#include "backends/hashes.h"
#include "core/compiler.h"

enum { SHA256_BLOCK = 64, SHA512_BLOCK = 128 };

extern const uint32_t pq_sha256_constants[64];
extern const uint64_t pq_sha512_constants[80];

/* One of the two hashes. Its digest is half a block. */
typedef struct {
  size_t block;
  sha2_kernels kernels;
} sha2_hash;

/* A hash under way. Any bytes make a valid one, so it may be suspended in the caller's memory. */
typedef struct {
  sha2_state state;
  uint8_t pending[SHA512_BLOCK]; /* the unfinished block */
  uint64_t length;               /* of all the input so far, in bytes */
} sha2_stream;

/* The whole blocks in `size` bytes. */
PQ_INLINE size_t sha2_blocks(const sha2_hash *hash, size_t size) {
  return size >> (hash->block == SHA256_BLOCK ? 6 : 7);
}

/* The size of an input with its padding. */
PQ_INLINE size_t sha2_padded_size(const sha2_hash *hash, size_t size) {
  return (size + hash->block / 8 + hash->block) & ~(hash->block - 1);
}

/* Section 5.1: fills `size` bytes with the padding of an input of `length` bytes. */
void pq_sha2_pad(uint8_t *padding, size_t size, uint64_t length);

void pq_sha2_start(const sha2_hash *hash, sha2_stream *stream);
void pq_sha2_absorb(const sha2_hash *hash, sha2_stream *stream, const uint8_t *input, size_t size);
/* Leaves the digest in the stream's state. */
void pq_sha2_finish(const sha2_hash *hash, sha2_stream *stream);

#endif
