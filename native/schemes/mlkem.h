/* ML-KEM's prepared keys, whose sizes a hybrid needs too. */
#ifndef PQ_MLKEM_H
#define PQ_MLKEM_H

#include "backends/backend.h"

enum { MLKEM_MAX_K = 4 };

typedef struct {
  uint8_t h[32];
  mlkem_ntt rows[]; /* k + 1 rows of k: the transpose of A, then t */
} encapsulation_key;

/* A slot holds one of these, then the encapsulation key. */
typedef struct {
  uint8_t h[32], z[32];
  mlkem_ntt s[MLKEM_MAX_K];
} decapsulation_key;

#define MLKEM_PREPARED_PUBLIC_BYTES(k) (sizeof(encapsulation_key) + sizeof(mlkem_ntt) * ((k) + 1) * (k))
#define MLKEM_PREPARED_SECRET_BYTES(k) (sizeof(decapsulation_key) + MLKEM_PREPARED_PUBLIC_BYTES(k))

#endif
