/* PRF_msg and H_msg: FIPS 205, section 11. Both hash a few bytes, then the message, whose parts may come in separate
 * requests. The SHA-2 sets go on to hash that result again. */
#include "slhdsa.h"

enum { SHA2_STATE_BYTES = offsetof(sha2_stream, length) + sizeof(uint64_t), HMAC_INNER = 0x36, HMAC_OUTER = 0x5c };
_Static_assert((size_t)SHA2_STATE_BYTES <= PQ_HASH_STATE_BYTES, "a suspended SHA-2 must fit where a sponge does");

/* What is hashed before the message, or the whole of a short input. */
typedef struct {
  uint8_t bytes[SHA512_BLOCK + SHA512_BLOCK / 2];
  size_t size;
} head;

static void append(head *head, const uint8_t *bytes, size_t size) {
  memcpy(head->bytes + head->size, bytes, size);
  head->size += size;
}

static bool shake(const slh_key *key, uint8_t *out, size_t wanted, const head *head, slh_message message) {
  pq_lanes *lanes = &key->context->lanes;
  pq_sponge *sponge = SECRET_ARRAY(key->context, pq_sponge, 1);
  sponge_init(sponge, SHAKE256);
  if (message.resume == NULL) {
    sponge_put(sponge, head->bytes, head->size);
  } else {
    memcpy(sponge->state, message.resume, sizeof sponge->state);
    sponge->position = message.resume[sizeof sponge->state];
    if (sponge->position >= sponge->rate) return false;
  }
  if (message.suspend) {
    pq_absorb(lanes, sponge, message.bytes, message.size);
    pq_wait_all(lanes);
    memcpy(out, sponge->state, sizeof sponge->state);
    out[sizeof sponge->state] = sponge->position;
  } else {
    pq_hash(lanes, sponge, message.bytes, message.size, out, wanted);
    pq_wait_all(lanes);
  }
  return true;
}

/* Gives the digest, or NULL after leaving a suspended state in `out`. */
static const uint8_t *sha2(const slh_key *key, uint8_t *out, const head *head, slh_message message) {
  sha2_stream *stream = SECRET_ARRAY(key->context, sha2_stream, 1);
  if (message.resume == NULL) {
    pq_sha2_start(&key->sha2, stream);
    pq_sha2_absorb(&key->sha2, stream, head->bytes, head->size);
  } else {
    memcpy(stream, message.resume, SHA2_STATE_BYTES);
  }
  pq_sha2_absorb(&key->sha2, stream, message.bytes, message.size);
  if (message.suspend) {
    memcpy(out, stream, SHA2_STATE_BYTES);
    return NULL;
  }
  pq_sha2_finish(&key->sha2, stream);
  return stream->state.bytes;
}

static const uint8_t *short_sha2(const slh_key *key, const head *input) {
  sha2_stream *stream = SECRET_ARRAY(key->context, sha2_stream, 1);
  pq_sha2_start(&key->sha2, stream);
  pq_sha2_absorb(&key->sha2, stream, input->bytes, input->size);
  pq_sha2_finish(&key->sha2, stream);
  return stream->state.bytes;
}

/* FIPS 198-1: the block that begins HMAC's inner or outer hash. */
static head hmac_block(const slh_key *key, const uint8_t *prf_key, uint8_t pad) {
  head block = {.size = key->sha2.block};
  memcpy(block.bytes, prf_key, key->n);
  for (size_t i = 0; i < block.size; i++) block.bytes[i] ^= pad;
  return block;
}

bool pq_slh_randomizer(const slh_key *key, uint8_t *out, const uint8_t *salt, const uint8_t *key_bytes,
                       slh_message message) {
  const size_t n = key->n;
  const uint8_t *prf_key = key_bytes + n;
  head input = {.size = 0};
  if (!key->p->sha2) {
    append(&input, prf_key, n);
    append(&input, salt, n);
    return shake(key, out, n, &input, message);
  }
  input = hmac_block(key, prf_key, HMAC_INNER);
  append(&input, salt, n);
  const uint8_t *inner = sha2(key, out, &input, message);
  if (inner == NULL) return true;
  input = hmac_block(key, prf_key, HMAC_OUTER);
  append(&input, inner, key->sha2.block / 2);
  memcpy(out, short_sha2(key, &input), n);
  return true;
}

bool pq_slh_digest(const slh_key *key, uint8_t *out, const uint8_t *salt, const uint8_t *key_bytes,
                   slh_message message) {
  const size_t n = key->n, m = key->p->m, digest_size = key->sha2.block / 2;
  head input = {.size = 0};
  append(&input, salt, n);
  append(&input, key_bytes, 2 * n);
  if (!key->p->sha2) return shake(key, out, m, &input, message);
  const uint8_t *inner = sha2(key, out, &input, message);
  if (inner == NULL) return true;
  /* MGF1 (RFC 8017, B.2.1) of R, PK.seed and that digest. */
  input.size = 2 * n;
  append(&input, inner, digest_size);
  input.size += 4;
  for (size_t counter = 0, done = 0; done < m; counter++, done += digest_size) {
    put_word(input.bytes + input.size - 4, counter);
    memcpy(out + done, short_sha2(key, &input), smaller(m - done, digest_size));
  }
  return true;
}
