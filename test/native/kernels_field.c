/* CCTV's accumulated test of ML-DSA's field functions: twelve decimal lines for each residue, hashed. */
#include "harness.h"
#include "hash/sponge.h"
#include "schemes/mldsa_hint.h"

enum { Q = MLDSA_Q };

static uint8_t *put_line(uint8_t *text, int32_t value) {
  if (value < 0) *text++ = '-';
  uint8_t digits[10];
  size_t count = 0;
  for (uint32_t rest = (uint32_t)(value < 0 ? -value : value); count == 0 || rest > 0; rest /= 10) {
    digits[count++] = (uint8_t)('0' + rest % 10);
  }
  while (count > 0) *text++ = digits[--count];
  *text++ = '\n';
  return text;
}

static uint8_t *put_signed_lines(uint8_t *text, int32_t value) {
  return put_line(put_line(text, value), value < 0 ? -value : value);
}

void field_digest(const pq_backend *backend, uint8_t *digest) {
  static const mldsa_rounding *const roundings[] = {&pq_rounding_88, &pq_rounding_32};
  static const mldsa_poly zero;
  static uint8_t text[PQ_N * 12 * 10], everywhere[PQ_N];
  static mldsa_poly minus_t1, t0, low[2];
  static mldsa_high high[2], hinted[2];
  pq_lanes lanes = {.keccak = backend->keccak};
  pq_sponge sponge;
  sponge_init(&sponge, SHAKE128);
  for (size_t i = 0; i < PQ_N; i++) everywhere[i] = (uint8_t)i;

  for (int32_t start = 0; start < Q; start += PQ_N) {
    for (int32_t i = 0; i < PQ_N; i++) t0.c[i] = low[0].c[i] = low[1].c[i] = start + i < Q ? start + i : 0;
    backend->mldsa->power2round(&minus_t1, &t0, &zero);
    for (size_t n = 0; n < 2; n++) {
      backend->mldsa->decompose(&high[n], &low[n], roundings[n]);
      hinted[n] = high[n];
      pq_use_hint_vartime(&hinted[n], &low[n], everywhere, PQ_N, roundings[n]);
    }
    uint8_t *end = text;
    for (int32_t i = 0, r = start; i < PQ_N && r < Q; i++, r++) {
      end = put_signed_lines(end, r > Q / 2 ? r - Q : r);
      end = put_line(put_line(end, -minus_t1.c[i]), t0.c[i] < 0 ? t0.c[i] + Q : t0.c[i]);
      for (size_t n = 0; n < 2; n++) {
        end = put_signed_lines(put_line(put_line(end, high[n].c[i]), hinted[n].c[i]), low[n].c[i]);
      }
    }
    pq_absorb(&lanes, &sponge, text, (size_t)(end - text));
    pq_wait_all(&lanes);
  }
  pq_hash(&lanes, &sponge, NULL, 0, digest, 32);
  pq_wait_all(&lanes);
}
