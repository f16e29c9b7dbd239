/* The kernels that SLH-DSA runs on: SHA-2, and chains of hashes. The rules at the head of backend.h hold here too. */
#ifndef PQ_HASHES_H
#define PQ_HASHES_H

#include <stdalign.h>
#include <stddef.h>
#include <stdint.h>

enum { SLH_MAX_LANES = 16, SLH_MAX_N = 32 };

/* The eight words of a SHA-2 hash value, big-endian as in a digest. SHA-256 leaves the second half unspecified. */
typedef struct {
  alignas(64) uint8_t bytes[64];
} sha2_state;

typedef struct {
  size_t lanes;
  /* FIPS 180-4, section 6.2.2 or 6.4.2, on `lanes` adjacent messages of `blocks` >= 1 whole blocks each. All begin at
   * `start`, and each ends in its own element of `out`. `start` may be the first of those. */
  void (*compress)(sha2_state *out, const sha2_state *start, const uint8_t *messages, size_t blocks);
} sha2_kernel;

/* ADRS of FIPS 205, section 4.2. The 22 bytes of the SHA-2 sets' compressed form (section 11.2) lie at the end, so
 * the type and the three words after it have the same place in both. */
typedef struct {
  uint8_t bytes[32];
} slh_address;

enum { SLH_COMPRESSED_START = 10 };

/* The input of F, after PK.seed. The value has n bytes, and those after it are unspecified, going in and coming out. */
typedef struct {
  alignas(64) slh_address address;
  uint8_t value[SLH_MAX_N];
} slh_chain;

typedef struct {
  sha2_state sha256; /* after the block that holds PK.seed, for the SHA-2 sets */
  uint8_t bytes[SLH_MAX_N];
} slh_seed;

typedef struct {
  size_t lanes;
  /* FIPS 205, Algorithm 5, on `lanes` adjacent chains: `steps` >= 1 times over, replaces the value by F of it and adds
   * one to the address's last byte, modulo 256. n is 16, 24 or 32. */
  void (*advance)(slh_chain *chains, const slh_seed *seed, size_t n, size_t steps);
} chain_kernel;

/* The fastest kernels of one hash for a single message and for many. They may be the same. */
typedef struct {
  const sha2_kernel *one, *many;
} sha2_kernels;

typedef struct {
  sha2_kernels sha256, sha512;
  const chain_kernel *sha256_chains;
  const chain_kernel *shake_chains; /* NULL where the back end's Keccak permutation serves as well */
} slh_kernels;

/* Plain C with one lane, in native/hash/, and a table of those. */
const slh_kernels *pq_portable_slhdsa(void);
extern const sha2_kernel pq_sha256_x1, pq_sha512_x1;
extern const chain_kernel pq_sha256_chains_x1;

#endif
