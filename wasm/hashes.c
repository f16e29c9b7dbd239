#include "hashes.h"

const slh_kernels *pq_wasm_slhdsa(void) {
  static const slh_kernels kernels = {
      .sha256 = {.one = &pq_sha256_x1, .many = &pq_wasm_sha256},
      .sha512 = {.one = &pq_sha512_x1, .many = &pq_wasm_sha512},
      .sha256_chains = &pq_wasm_sha256_chains,
  };
  return &kernels;
}
