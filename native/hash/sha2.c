#include "sha2.h"

#include <string.h>

#include "generated/sha2.inc"

void pq_sha2_pad(uint8_t *padding, size_t size, uint64_t length) {
  memset(padding, 0, size);
  padding[0] = 0x80;
  for (uint64_t bits = 8 * length; bits > 0; bits >>= 8) padding[--size] = (uint8_t)bits;
}

void pq_sha2_start(const sha2_hash *hash, sha2_stream *stream) {
  memset(stream, 0, sizeof *stream);
  memcpy(stream->state.bytes, hash->block == SHA256_BLOCK ? SHA256_START : SHA512_START, hash->block / 2);
}

static size_t pending_size(const sha2_hash *hash, const sha2_stream *stream) {
  return (size_t)stream->length & (hash->block - 1);
}

void pq_sha2_absorb(const sha2_hash *hash, sha2_stream *stream, const uint8_t *input, size_t size) {
  while (size > 0) {
    const size_t pending = pending_size(hash, stream), room = hash->block - pending;
    size_t taken = size < room ? size : room;
    if (taken == hash->block) {
      const size_t blocks = sha2_blocks(hash, size);
      hash->kernels.one->compress(&stream->state, &stream->state, input, blocks);
      taken *= blocks;
    } else {
      memcpy(stream->pending + pending, input, taken);
      if (taken == room) hash->kernels.one->compress(&stream->state, &stream->state, stream->pending, 1);
    }
    stream->length += taken;
    input += taken;
    size -= taken;
  }
}

void pq_sha2_finish(const sha2_hash *hash, sha2_stream *stream) {
  uint8_t padding[2 * SHA512_BLOCK];
  const size_t pending = pending_size(hash, stream), size = sha2_padded_size(hash, pending) - pending;
  pq_sha2_pad(padding, size, stream->length);
  pq_sha2_absorb(hash, stream, padding, size);
}
