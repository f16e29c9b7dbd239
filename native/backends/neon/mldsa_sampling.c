/* ML-DSA's rejection samplers. backend.h has their contracts. */
#include "kernels.h"

#if PQ_HAVE_NEON
#include "core/ct.h"
#include "rejection.h"

enum { Q = MLDSA_Q };

static inline uint8_t *take_uniform_vartime(uint8_t *to, const void *block, size_t group) {
  const uint8x16_t spread = {0, 1, 2, 255, 3, 4, 5, 255, 6, 7, 8, 255, 9, 10, 11, 255};
  const int32x4_t candidates = (int32x4_t)vqtbl1q_u8(vld1q_u8((const uint8_t *)block + 12 * group), spread) & 0x7fffff;
  return store_accepted_vartime(to, (uint16x8_t)candidates, (uint16x8_t)vcltq_s32(candidates, vdupq_n_s32(Q)));
}

/* q - 1 is ten ones and then zeros. A candidate can be too large only if it starts in that way: that is, if its top
 * byte and the three bits below add up to this. */
enum { DOUBTFUL = 0x7f + 7 };

/* Stores sixteen candidates as they are, moves both pointers past them, and gives that sum for each. */
PQ_INLINE uint8x16_t take_sixteen(int32_t **to, const uint8_t **from) {
  const uint8x16x3_t bytes = vld3q_u8(*from);
  const uint8x16_t top = bytes.val[2] & 0x7f;
  vst4q_u8((uint8_t *)*to, ((uint8x16x4_t){{bytes.val[0], bytes.val[1], top, vdupq_n_u8(0)}}));
  ADVANCE(*from, 3 * 16);
  ADVANCE(*to, 16);
  return vsraq_n_u8(top, bytes.val[1], 5);
}

enum { CANDIDATES = SHAKE128_RATE / 3 };

/* Takes a whole block. Each sixteen that holds a doubtful candidate, and the last eight, are checked four at a time. */
static PQ_NOINLINE size_t take_with_care_vartime(mldsa_ntt *polynomial, size_t filled, const uint8_t *block) {
  int32_t *to = polynomial->c + filled;
  for (size_t left = CANDIDATES / 16; left > 0; left--) {
    int32_t *const start = to;
    if (vmaxvq_u8(take_sixteen(&to, &block)) < DOUBTFUL) continue;
    to = start;
    PQ_UNROLL
    for (size_t i = 0; i < 4; i++) to = (int32_t *)take_uniform_vartime((uint8_t *)to, block - 3 * 16, i);
  }
  to = (int32_t *)take_uniform_vartime(take_uniform_vartime((uint8_t *)to, block, 0), block, 1);
  return (size_t)(to - polynomial->c);
}

static PQ_NOINLINE size_t finish_with_care_vartime(void *polynomial, size_t filled, const uint8_t *block) {
  return fill_vartime(polynomial, filled, sizeof(int32_t), take_uniform_vartime, block, CANDIDATES / 4);
}

/* Takes `count` candidates in `steps` sixteens, of which the last two may overlap. Returns whether all are below q. */
PQ_INLINE bool take_all(int32_t *to, const uint8_t *block, size_t count, size_t steps) {
  uint8x16_t largest = take_sixteen(&to, &block);
  PQ_UNROLL
  for (size_t i = 1; i < steps; i++) {
    const size_t overlap = i + 1 == steps ? 16 * steps - count : 0;
    to -= overlap, block -= 3 * overlap;
    largest = vmaxq_u8(largest, take_sixteen(&to, &block));
  }
  return vmaxvq_u8(largest) < DOUBTFUL;
}

/* About 19 blocks in 20 have no candidate to reject. So four blocks usually give 224 coefficients, and the fifth is
 * needed for 32 or a few more. */
size_t pq_neon_mldsa_sample_uniform_vartime(void *polynomial, size_t filled, const uint8_t *block) {
  int32_t *to = ((mldsa_ntt *)polynomial)->c + filled;
  if (filled <= PQ_N - CANDIDATES) {
    if (take_all(to, block, CANDIDATES, 4)) return filled + CANDIDATES;
    return take_with_care_vartime(polynomial, filled, block);
  }
  const size_t room = PQ_N - filled;
  if (room == 32 ? take_all(to, block, 32, 2) : room > 32 && room <= 48 && take_all(to, block, room, 3)) return PQ_N;
  return finish_with_care_vartime(polynomial, filled, block);
}

/* A block's half-bytes in groups of eight, and eight groups in a run. The last run goes past the block. */
enum { SHORT_GROUPS = SHAKE256_RATE / 4, SHORT_RUNS = 5 };

/* Stores the accepted ones of up to eight groups, each of which has a byte of `masks`. Returns their end. */
PQ_INLINE int8_t *keep_run(int8_t *to, const int8_t *values, const uint8_t *masks, size_t groups) {
  const uint64_t sizes = (uint64_t)vcnt_u8(vld1_u8(masks));
  const int8x8x4_t halves[2] = {vld1_s8_x4(values), vld1_s8_x4(values + 32)};
  PQ_UNROLL
  for (size_t i = 0; i < groups; i++) {
    uint8x8_t order = vld1_u8(pq_neon_byte_compaction + 8 * (size_t)masks[i]);
    /* Intrinsics would clear the unused half of the values, and move the pointer in a step of its own. */
    __asm__("tbl %2.8b, {%3.16b}, %2.8b\n\tst1 {%2.8b}, [%0], %4"
            : "+r"(to), "=m"(*(int8_t (*)[8])to), "+w"(order)
            : "w"(halves[i / 4].val[i % 4]), "r"(sizes >> 8 * i & 0xff));
  }
  return to;
}

PQ_INLINE void widen_sixteen(int32_t **to, const int8_t **from) {
  const int8x16_t low = vld1q_s8(*from), sign = low >> 7;
  vst4q_s8((int8_t *)*to, ((int8x16x4_t){{low, sign, sign, sign}}));
  ADVANCE(*from, 16);
  ADVANCE(*to, 16);
}

/* Algorithm 15 on each half-byte: those below `limit` pick their value from a table in a register. */
static size_t sample_short(void *polynomial, size_t filled, const uint8_t *block, int8x16_t table, uint8_t limit) {
  alignas(16) int8_t values[64 * SHORT_RUNS], kept[8 * SHORT_GROUPS];
  uint8_t masks[8 * SHORT_RUNS];
  PQ_UNROLL
  for (size_t run = 0; run < SHORT_RUNS; run++) {
    uint8x16_t accepted[4] = {0};
    PQ_UNROLL
    for (size_t i = 0; i < 4; i++) {
      if (8 * run + 2 * i >= SHORT_GROUPS) continue;
      const uint8x16_t x = vld1q_u8(block + 32 * run + 16 * (i / 2));
      const uint8x16_t halves = i % 2 ? vzip2q_u8(x & 15, x >> 4) : vzip1q_u8(x & 15, x >> 4);
      accepted[i] = vcltq_u8(halves, vdupq_n_u8(limit));
      vst1q_s8(values + 64 * run + 16 * i, vqtbl1q_s8(table, halves));
    }
    vst1_u8(masks + 8 * run, gather_bits(accepted));
  }
  /* Public: which half-bytes are rejected says nothing about those that are kept. */
  pq_declassify(masks, SHORT_GROUPS);

  const size_t room = PQ_N - filled;
  int8_t *end = kept, *const enough = kept + room;
  for (size_t run = 0; run < SHORT_RUNS - 1 && end < enough; run++)
    end = keep_run(end, values + 64 * run, masks + 8 * run, 8);
  if (end < enough) end = keep_run(end, values + 64 * (SHORT_RUNS - 1), masks + 8 * (SHORT_RUNS - 1), SHORT_GROUPS % 8);

  const size_t count = (size_t)(end - kept) < room ? (size_t)(end - kept) : room;
  int32_t *to = ((mldsa_poly *)polynomial)->c + filled;
  if (count < 16) {
    for (size_t i = 0; i < count; i++) to[i] = (int32_t)kept[i];
  } else {
    int32_t *last_to = to + count - 16;
    const int8_t *from = kept, *last_from = kept + count - 16;
    while (from < last_from) widen_sixteen(&to, &from);
    widen_sixteen(&last_to, &last_from);
  }
  return filled + count;
}

size_t pq_neon_mldsa_sample_eta2(void *polynomial, size_t filled, const uint8_t *block) {
  return sample_short(polynomial, filled, block, (int8x16_t){2, 1, 0, -1, -2, 2, 1, 0, -1, -2, 2, 1, 0, -1, -2}, 15);
}

size_t pq_neon_mldsa_sample_eta4(void *polynomial, size_t filled, const uint8_t *block) {
  return sample_short(polynomial, filled, block, (int8x16_t){4, 3, 2, 1, 0, -1, -2, -3, -4}, 9);
}
#endif
