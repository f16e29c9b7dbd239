/* The element-wise kernels of one back end, on every input that their contracts allow. It takes too long for an
 * emulator. test/native/ has the smaller domains: encode, compress, decompress, decompose, and make_hint's sums.
 *
 *   exhaustive BACKEND_ID [faulty] */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/bounds.h"

#define EACH_LANE(i) for (int32_t i = 0; i < PQ_N; i++) /* NOLINT(bugprone-macro-parentheses) */

/* Fills `p` with each run of 256 values from `low` to `high` in turn. The last run ends with copies of `high`. */
#define EACH_RUN(p, low, high) for (int32_t start = (low); start <= (high) && RUN(p, high); start += PQ_N)
#define RUN(p, high) (sizeof(p).c[0] == 2 ? run16((void *)(p).c, start, high) : run32((void *)(p).c, start, high))

static bool run16(int16_t *c, int32_t start, int32_t high) {
  EACH_LANE (i) c[i] = (int16_t)(start + i < high ? start + i : high);
  return true;
}

static bool run32(int32_t *c, int32_t start, int32_t high) {
  EACH_LANE (i) c[i] = start + i < high ? start + i : high;
  return true;
}

static uint32_t field_at(const uint8_t *bytes, int32_t i, unsigned bits) {
  uint32_t word;
  memcpy(&word, bytes + (unsigned)i * bits / 8, sizeof word);
  return word >> (unsigned)i * bits % 8 & ((1U << bits) - 1);
}

/* Each of these is nonzero if any answer is wrong. */

static int scale_and_add(const mlkem_kernels *kernels) {
  int wrong = 0;
  mlkem_ntt t, e, out;
  for (int32_t x = 1 - MLKEM_DOT_BOUND; x < MLKEM_DOT_BOUND; x++) {
    const int32_t scaled = x * 65536 % MLKEM_Q - 32 * MLKEM_Q;
    EACH_LANE (i) t.c[i] = (int16_t)x;
    EACH_RUN (e, 1 - MLKEM_NTT_BOUND, MLKEM_NTT_BOUND - 1) {
      out = t;
      kernels->scale_and_add(&out, &e);
      EACH_LANE (i)
        wrong |= ((uint32_t)(out.c[i] - e.c[i] - scaled) % MLKEM_Q != 0) | (abs(out.c[i]) >= MLKEM_SCALED_BOUND);
    }
  }
  return wrong;
}

static int add_and_subtract(const mlkem_kernels *kernels) {
  int16_t wrong = 0;
  mlkem_poly r, a, sum, difference;
  EACH_RUN (r, -INT16_MAX, INT16_MAX) {
    int16_t room[PQ_N];
    EACH_LANE (i) room[i] = (int16_t)(INT16_MAX - abs(r.c[i]));
    const int16_t widest = (int16_t)(abs(start) < PQ_N ? INT16_MAX : room[start < 0 ? PQ_N - 1 : 0]);
    for (int32_t value = -widest; value <= widest; value++) {
      const int16_t y = (int16_t)value;
      EACH_LANE (i) a.c[i] = (int16_t)(y > room[i] || y < -room[i] ? 0 : y);
      sum = difference = r;
      kernels->add(&sum, &a);
      kernels->subtract(&difference, &a);
      EACH_LANE (i) wrong = (int16_t)(wrong | (sum.c[i] - r.c[i] - a.c[i]) | (difference.c[i] - r.c[i] + a.c[i]));
    }
  }
  return wrong;
}

/* Every 12 bits in every place, which also gives every pattern of noise in every place. */
static int decode_and_noise(const mlkem_kernels *kernels) {
  int wrong = 0;
  for (uint32_t x = 0; x < 4096; x++) {
    uint8_t bytes[384 + sizeof(uint32_t)] = {0};
    for (size_t i = 0; i < 384; i++) bytes[i] = (uint8_t)((x | x << 12) >> i % 3 * 8);
    mlkem_ntt decoded;
    wrong |= (kernels->decode(&decoded, bytes) != 0) != (x >= MLKEM_Q);
    EACH_LANE (i) wrong |= decoded.c[i] != (int32_t)x;
    for (unsigned eta = 2; eta <= 3; eta++) {
      mlkem_poly noise;
      kernels->sample_noise(&noise, bytes, eta);
      EACH_LANE (i) {
        wrong |= noise.c[i] !=
                 __builtin_popcount(field_at(bytes, 2 * i, eta)) - __builtin_popcount(field_at(bytes, 2 * i + 1, eta));
      }
    }
  }
  return wrong;
}

static int pack_and_unpack(const mldsa_kernels *kernels) {
  int wrong = 0;
  uint8_t bytes[32 * 20 + sizeof(uint32_t)] = {0};
  mldsa_poly in, out;
  for (size_t form = 0; form < MLDSA_FORM_COUNT; form++) {
    const unsigned bits = MLDSA_FORMS[form].bits;
    const int32_t top = MLDSA_FORMS[form].top;
    for (int32_t x = 0; x < 1 << bits; x++) {
      EACH_LANE (i) in.c[i] = top - ((x + 40503 * i) & ((1 << bits) - 1));
      kernels->pack(bytes, &in, bits, top);
      kernels->unpack(&out, bytes, bits, top);
      wrong |=
          (memcmp(&in, &out, sizeof in) != 0) | (field_at(bytes, x % PQ_N, bits) != (uint32_t)(top - in.c[x % PQ_N]));
    }
  }
  for (unsigned bits = 4; bits <= 6; bits += 2) {
    for (int32_t x = 0; x < 1 << bits; x++) {
      mldsa_high high;
      EACH_LANE (i) high.c[i] = (uint8_t)((x + 7 * i) & ((1 << bits) - 1));
      kernels->pack_high(bytes, &high, bits);
      EACH_LANE (i) wrong |= field_at(bytes, i, bits) != high.c[i];
    }
  }
  return wrong;
}

/* Every value against the bounds on each side of it, and every bound against the values on each side. */
static int exceeds(const mldsa_kernels *kernels) {
  int wrong = 0;
  mldsa_poly p = {{0}};
  for (int32_t x = 1 - MLDSA_Q; x < MLDSA_Q; x++) {
    p.c[abs(x) % PQ_N] = x;
    if (x != 0) wrong |= !kernels->exceeds(&p, abs(x));
    if (abs(x) + 1 < MLDSA_Q) wrong |= kernels->exceeds(&p, abs(x) + 1) != 0;
    p.c[abs(x) % PQ_N] = 0;
  }
  return wrong;
}

/* The range of the low part leaves only one right answer. */
static int power2round(const mldsa_kernels *kernels) {
  int wrong = 0;
  mldsa_poly t, s, t0, minus_t1;
  for (int32_t y = -MLDSA_MAX_SHORT; y <= MLDSA_MAX_SHORT; y++) {
    EACH_LANE (i) s.c[i] = y;
    EACH_RUN (t, 1 - MLDSA_Q, MLDSA_Q - 1) {
      t0 = t;
      kernels->power2round(&minus_t1, &t0, &s);
      EACH_LANE (i) {
        const int32_t r = (int32_t)((uint32_t)(t.c[i] + y + 2 * MLDSA_Q) % MLDSA_Q);
        wrong |= (t0.c[i] - minus_t1.c[i] * 8192 != r) | (t0.c[i] <= -4096) | (t0.c[i] > 4096);
      }
    }
  }
  return wrong;
}

static int32_t other_representative(int32_t x) { return x < 0 ? x + MLDSA_Q : x > 0 ? x - MLDSA_Q : 0; }

/* Every two short values, and every two halves under both representatives, added to each extreme of r. */
static int pairs(const mldsa_kernels *kernels) {
  int wrong = 0;
  mldsa_poly first, second, both, r;
  for (int32_t y = -MLDSA_MAX_SHORT; y <= MLDSA_MAX_SHORT; y++) {
    for (int32_t sign = -1; sign <= 1; sign += 2) {
      EACH_LANE (i) first.c[i] = i % (2 * MLDSA_MAX_SHORT + 1) - MLDSA_MAX_SHORT, second.c[i] = y;
      kernels->pair(&both, &first, &second, sign);
      EACH_LANE (i) wrong |= both.c[i] != sign * (first.c[i] + 512 * y);
    }
  }
  for (int32_t y = -MLDSA_MAX_HALF; y <= MLDSA_MAX_HALF; y++) {
    EACH_RUN (first, -MLDSA_MAX_HALF, MLDSA_MAX_HALF) {
      for (unsigned variant = 0; variant < 8; variant++) {
        const int32_t before = variant & 2 ? MLDSA_MAX_RESPONSE : -MLDSA_MAX_RESPONSE;
        EACH_LANE (i) r.c[i] = before, both.c[i] = first.c[i] + 512 * y;
        if (variant & 4)
          EACH_LANE (i) both.c[i] = other_representative(both.c[i]);
        kernels->add_half(&r, &both, variant & 1, MLDSA_MAX_RESPONSE);
        EACH_LANE (i) wrong |= r.c[i] != before + (variant & 1 ? y : first.c[i]);
      }
    }
  }
  return wrong;
}

/* Every c t0 under both representatives, with the low parts that put the sum on each side of each threshold. */
static int make_hint(const mldsa_kernels *kernels, int32_t gamma2) {
  int wrong = 0;
  mldsa_poly centred, ct0, low;
  mldsa_high high;
  uint8_t hint[PQ_N / 8 + sizeof(uint32_t)] = {0};
  EACH_RUN (centred, 1 - MLDSA_CT0_BOUND, MLDSA_CT0_BOUND - 1) {
    for (int32_t variant = 0; variant < 24; variant++) {
      const int32_t sum = (variant & 4 ? gamma2 : -gamma2) + variant / 8 - 1;
      bool large = false;
      EACH_LANE (i) {
        ct0.c[i] = variant & 1 ? other_representative(centred.c[i]) : centred.c[i];
        high.c[i] = (uint8_t)(variant & 2 ? 1 + i % 15 : 0);
        low.c[i] = abs(sum - centred.c[i]) <= gamma2 ? sum - centred.c[i] : 0;
        large |= abs(centred.c[i]) >= gamma2;
      }
      wrong |= (kernels->make_hint(hint, &low, &ct0, &high, gamma2) != 0) != large;
      EACH_LANE (i) {
        const int32_t v = low.c[i] + centred.c[i];
        wrong |= field_at(hint, i, 1) != (abs(v) > gamma2 || (v == -gamma2 && high.c[i] != 0));
      }
    }
  }
  return wrong;
}

/* The planted fault: wrong for one pair of inputs in 150 million. */
static const mldsa_kernels *sound;
static void faulty_power2round(mldsa_poly *minus_t1, mldsa_poly *t, const mldsa_poly *s) {
  const bool hit = t->c[77] == 1 - MLDSA_Q + 40000 * PQ_N + 77 && s->c[77] == 3;
  sound->power2round(minus_t1, t, s);
  t->c[77] += hit;
}

static void report(const char *kernels, int wrong) { printf("%s: %s\n", kernels, wrong ? "WRONG" : "right"); }

int main(int argc, char **argv) {
  const pq_backend *backend = argc > 1 ? pq_find_backend((uint32_t)strtoul(argv[1], NULL, 10)) : NULL;
  if (backend == NULL) return 2;
  if (argc > 2) {
    mldsa_kernels faulty = *(sound = backend->mldsa);
    faulty.power2round = faulty_power2round;
    report("power2round", power2round(&faulty));
    return 0;
  }
  report("scale_and_add", scale_and_add(backend->mlkem));
  report("add and subtract", add_and_subtract(backend->mlkem));
  report("decode and sample_noise", decode_and_noise(backend->mlkem));
  report("pack, unpack and pack_high", pack_and_unpack(backend->mldsa));
  report("exceeds", exceeds(backend->mldsa));
  report("power2round", power2round(backend->mldsa));
  report("pair and add_half", pairs(backend->mldsa));
  report("make_hint",
         make_hint(backend->mldsa, pq_rounding_88.gamma2) | make_hint(backend->mldsa, pq_rounding_32.gamma2));
  return 0;
}
