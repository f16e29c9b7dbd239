/* Requests of the flat ABI, answered by the PQClean implementation that VARIANT names: CLEAN, AVX2 or AARCH64. */
#include <string.h>

#include "program.h"

#ifndef VARIANT
#define VARIANT CLEAN
#endif

#define JOIN(set, variant, name) PQCLEAN_##set##_##variant##_crypto_##name
#define EXPAND(set, variant, name) JOIN(set, variant, name)
#define NAME(set, name) EXPAND(set, VARIANT, name)

typedef int keygen(uint8_t *public_key, uint8_t *secret_key);
typedef int encapsulate(uint8_t *text, uint8_t *shared, const uint8_t *key);
typedef int decapsulate(uint8_t *shared, const uint8_t *text, const uint8_t *key);
typedef int sign(uint8_t *signature, size_t *length, const uint8_t *message, size_t message_length,
                 const uint8_t *context, size_t context_length, const uint8_t *key);
typedef int verify(const uint8_t *signature, size_t length, const uint8_t *message, size_t message_length,
                   const uint8_t *context, size_t context_length, const uint8_t *key);

typedef struct {
  keygen *keygen;
  encapsulate *encapsulate;
  decapsulate *decapsulate;
  sign *sign;
  verify *verify;
  size_t signature_length;
} scheme;

#define KEM(set)                  \
  keygen NAME(set, kem_keypair);  \
  encapsulate NAME(set, kem_enc); \
  decapsulate NAME(set, kem_dec); \
  static const scheme set = {NAME(set, kem_keypair), NAME(set, kem_enc), NAME(set, kem_dec), NULL, NULL, 0}
#define DSA(set, length)                                                                             \
  keygen NAME(set, sign_keypair);                                                                    \
  sign NAME(set, sign_signature_ctx);                                                                \
  verify NAME(set, sign_verify_ctx);                                                                 \
  static const scheme set = {NAME(set, sign_keypair),    NULL,  NULL, NAME(set, sign_signature_ctx), \
                             NAME(set, sign_verify_ctx), length}

KEM(MLKEM512);
KEM(MLKEM768);
KEM(MLKEM1024);
DSA(MLDSA44, 2420);
DSA(MLDSA65, 3309);
DSA(MLDSA87, 4627);

static const scheme *const SCHEMES[] = {
    [PQ_ALGORITHM(PQ_ML_KEM, 0)] = &MLKEM512, &MLKEM768, &MLKEM1024,
    [PQ_ALGORITHM(PQ_ML_DSA, 0)] = &MLDSA44,  &MLDSA65,  &MLDSA87,
};

/* M' starts with a zero and the length of the empty context, which PQClean adds for itself. */
enum { PREFIX = 2 };

static const uint8_t *randomness;

int PQCRYPTO_RUST_randombytes(uint8_t *out, size_t size) {
  memcpy(out, randomness, size);
  return 0;
}

bool choose(uint32_t backend) {
  (void)backend;
  return true;
}

static int call(const single_request *head, uint8_t *arena) {
  const pq_request_item *item = &head->item;
  const scheme *set = SCHEMES[head->request.algorithm];
  const uint8_t *key = arena + item->key, *input = arena + item->input, *message = arena + item->message + PREFIX;
  uint8_t *output = arena + item->output, *secret = arena + item->secret;
  size_t length = set->signature_length;
  randomness = input;
  switch (head->request.operation) {
    case PQ_KEYGEN:
      return set->keygen(output, secret);
    case PQ_ENCAPSULATE:
      return set->encapsulate(output, secret, key);
    case PQ_DECAPSULATE:
      return set->decapsulate(secret, input, key);
    case PQ_SIGN:
      return set->sign(output, &length, message, item->message_length - PREFIX, NULL, 0, key);
    default:
      return set->verify(input, length, message, item->message_length - PREFIX, NULL, 0, key);
  }
}

uint32_t perform(uint8_t *arena, size_t size) {
  (void)size;
  return call((const single_request *)arena, arena) == 0 ? PQ_OK : PQ_BAD_REQUEST;
}
