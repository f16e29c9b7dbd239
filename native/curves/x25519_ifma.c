#include "x25519_ifma.h"

#if PQ_HAVE_AVX512
#include <immintrin.h>
#include <string.h>

PQ_TARGET_BEGIN(IFMA_ISA)
#include "x25519_field_ifma.h"

enum { A = 486662, A24 = (A + 2) / 4, TOP_BIT = 254 };

PQ_INLINE lanes load(const uint64_t *words) { return (lanes)_mm256_loadu_si256((const __m256i *)words); }

PQ_INLINE tight load_points(const ifma_operands *in) {
  return from_words((lanes[]){load(in->point[0]), load(in->point[1]), load(in->point[2]), load(in->point[3])});
}

PQ_INLINE void store_fractions(ifma_fractions *out, tight x, tight z) {
  memcpy(out->x, &x, sizeof out->x);
  memcpy(out->z, &z, sizeof out->z);
}

PQ_INLINE lanes bit_masks(lanes words, int bit) { return -(words >> bit % 64 & 1); }

/* ---- One ladder (RFC 7748, section 5), whose lanes hold x2, z2, x3 and z3. */

enum { LANE_0 = 1, LANE_1 = 2, ODD_LANES = 0xa };

PQ_INLINE lanes swap_pairs(lanes v) { return (lanes)_mm256_shuffle_epi32((__m256i)v, 0x4e); }

/* The lanes that a constant names come from `named`. */
PQ_INLINE lanes blend(__mmask8 which, lanes named, lanes others) {
  return (lanes)_mm256_mask_mov_epi64((__m256i)others, which, (__m256i)named);
}

/* The shuffle is within a register, so its order may be secret. */
PQ_INLINE lanes shuffle(lanes v, lanes order) { return (lanes)_mm256_permutexvar_epi64((__m256i)order, (__m256i)v); }

/* From a, b, c, d to a + b, a - b, c + d, c - d, within the bounds of `subtract`. */
PQ_INLINE tight sums_and_differences(wide f) {
  EACH_LIMB(i) f.limbs[i] = swap_pairs(f.limbs[i]) + blend(ODD_LANES, bias(i) - f.limbs[i], f.limbs[i]);
  return carry(f);
}

/* A step is two products and a square. With P = AA + BB and the standard's E = AA - BB, it takes 4 x2 as P^2 - E^2 and
 * 4 z2 as 2 P E + A E^2. */
void pq_ifma_ladder(ifma_fractions *out, const ifma_operands *in) {
  const tight points = load_points(in);
  wide r;
  tight constants, left, right;
  EACH_LIMB(i) {
    const uint64_t one = i == 0, u = points.limbs[i][0];
    r.limbs[i] = (lanes){one, 0, u, one};
    constants.limbs[i] = (lanes){0, A * one, 0, u};
  }
  lanes previous = {0};
  for (int bit = TOP_BIT; bit >= 0; bit--) {
    const lanes set = bit_masks(splat(in->scalar[bit / 64][0]), bit), swap = (set ^ previous) & 2;
    previous = set;
    const tight abcd = sums_and_differences(r);
    EACH_LIMB(i) {
      left.limbs[i] = shuffle(abcd.limbs[i], swap ^ (lanes){0, 1, 0, 1});
      right.limbs[i] = shuffle(abcd.limbs[i], swap ^ (lanes){0, 1, 3, 2});
    }
    const tight terms = sums_and_differences(multiply(left, right)); /* P, E, DA + CB, DA - CB */
    const wide squares = square(terms);
    left = carry(squares);
    EACH_LIMB(i) {
      left.limbs[i] = blend(LANE_0, terms.limbs[i], left.limbs[i]);
      right.limbs[i] = blend(LANE_0, swap_pairs(terms.limbs[i]), constants.limbs[i]);
    }
    const wide products = multiply(left, right); /* P E, A E^2, 0, z3 */
    EACH_LIMB(i) {
      const lanes s = squares.limbs[i], p = products.limbs[i];
      const lanes x = blend(LANE_0, s + bias(i) - swap_pairs(s), s);
      r.limbs[i] = blend(ODD_LANES, p + 2 * swap_pairs(p), x);
    }
  }
  /* The scalar is even, so no swap is left over. */
  left = carry(r);
  EACH_LIMB(i) right.limbs[i] = swap_pairs(left.limbs[i]);
  store_fractions(out, left, right);
}

/* ---- Four ladders, one to a lane. */

/* The work below has independent products enough to hide a call, and inline it would not fit the instruction cache. */
static PQ_NOINLINE void product(wide *h, const tight *f, const tight *g) { *h = multiply(*f, *g); }
static PQ_NOINLINE void squared(wide *h, const tight *f) { *h = square(*f); }

PQ_INLINE void sum_and_difference(tight *sum, tight *difference, const wide *f, const wide *g) {
  *sum = carry(add(*f, *g));
  *difference = carry(subtract(*f, *g));
}

PQ_INLINE void swap_where(lanes mask, tight *f, tight *g) {
  EACH_LIMB(i) {
    const lanes first = f->limbs[i];
    f->limbs[i] = choose(mask, g->limbs[i], first);
    g->limbs[i] = choose(mask, first, g->limbs[i]);
  }
}

void pq_ifma_ladders(ifma_fractions *out, const ifma_operands *in) {
  const tight u = load_points(in);
  wide x2 = {{splat(1)}}, z2 = {0}, x3, z3 = x2;
  EACH_LIMB(i) x3.limbs[i] = u.limbs[i];
  tight a, b, c, d;
  lanes previous = {0};
  for (int bit = TOP_BIT; bit >= 0; bit--) {
    const lanes set = bit_masks(load(in->scalar[bit / 64]), bit);
    sum_and_difference(&a, &b, &x2, &z2);
    sum_and_difference(&c, &d, &x3, &z3);
    swap_where(set ^ previous, &a, &c);
    swap_where(set ^ previous, &b, &d);
    previous = set;
    product(&x3, &d, &a);
    product(&z3, &c, &b);
    squared(&x2, &a);
    squared(&z2, &b);
    sum_and_difference(&c, &d, &x3, &z3);
    squared(&z3, &d);
    squared(&x3, &c);
    a = carry(x2);
    b = carry(z2);
    c = carry(subtract(x2, z2));
    d = carry(add(z2, scale(c, A24)));
    product(&x2, &a, &b);
    a = carry(z3);
    product(&z2, &c, &d);
    product(&z3, &a, &u);
  }
  store_fractions(out, carry(x2), carry(z2));
}

/* ---- Combs, on the Edwards curve */

enum { ENTRY_WORDS = 12 };

/* Extended coordinates, each a product: t = xy / z. */
typedef struct {
  wide x, y, z, t;
} points;

/* y + x, y - x and 2dt, all times one factor. */
typedef struct {
  tight plus, minus, t;
} addends;

/* Hisil, Wong, Carter and Dawson's sum, which holds for equal points too. Before it, sum->z is multiplied by the
 * addend's 2z, times that same factor. The lanes in `negate_t` take the addend's t as negated. */
static PQ_NOINLINE void add_points(points *sum, const addends *other, const lanes *negate_t) {
  tight e, f, g, h;
  sum_and_difference(&h, &e, &sum->y, &sum->x);
  f = carry(sum->t);
  product(&sum->y, &h, &other->plus);
  product(&sum->x, &e, &other->minus);
  product(&sum->t, &f, &other->t);
  sum_and_difference(&h, &e, &sum->y, &sum->x);
  sum_and_difference(&g, &f, &sum->z, &sum->t);
  swap_where(*negate_t, &f, &g);
  product(&sum->t, &e, &h);
  product(&sum->x, &e, &f);
  product(&sum->y, &g, &h);
  product(&sum->z, &f, &g);
}

/* Reads every entry, and keeps one for each lane. Entries have a factor of 1/2, so z needs no product. */
static PQ_NOINLINE void add_entries(points *sum, const uint64_t *comb, const ifma_choices *choices) {
  const lanes negate = load(choices->negate);
  lanes words[ENTRY_WORDS] = {0}, distance = load(choices->index);
  for (int entry = 0; entry < IFMA_COMB_ENTRIES; entry++, comb += ENTRY_WORDS, distance -= 1) {
    lanes mask = (lanes)(distance == 0);
    __asm__("" : "+v"(mask)); /* or a compiler masks the loads with it */
    PQ_UNROLL
    for (int i = 0; i < ENTRY_WORDS; i++) words[i] |= mask & comb[i];
  }
  addends entries = {from_words(words), from_words(words + 4), from_words(words + 8)};
  swap_where(negate, &entries.plus, &entries.minus);
  add_points(sum, &entries, &negate);
}

/* Adds to each lane of `sum` the lane of `other` that is `distance` away. d is -121665 / 121666, so a factor of 121666
 * leaves only small multipliers. */
static PQ_NOINLINE void add_across(points *sum, const points *other, uint64_t distance) {
  const lanes order = (lanes){0, 1, 2, 3} ^ distance, all = ~(lanes){0};
  addends moved;
  sum_and_difference(&moved.plus, &moved.minus, &other->y, &other->x);
  moved.plus = carry(scale(moved.plus, A24));
  moved.minus = carry(scale(moved.minus, A24));
  moved.t = carry(scale(carry(other->t), 2 * (A24 - 1)));
  tight z = carry(scale(carry(other->z), 2 * A24));
  EACH_LIMB(i) {
    moved.plus.limbs[i] = shuffle(moved.plus.limbs[i], order);
    moved.minus.limbs[i] = shuffle(moved.minus.limbs[i], order);
    moved.t.limbs[i] = shuffle(moved.t.limbs[i], order);
    z.limbs[i] = shuffle(z.limbs[i], order);
  }
  const tight own_z = carry(sum->z);
  product(&sum->z, &own_z, &z);
  add_points(sum, &moved, &all);
}

void pq_ifma_combs(ifma_fractions *out, const uint64_t *combs, const ifma_choices *choices, int count) {
  points sum = {.y = {{splat(1)}}, .z = {{splat(1)}}};
  for (int i = 0; i < count; i++, combs += (size_t)IFMA_COMB_ENTRIES * ENTRY_WORDS)
    add_entries(&sum, combs, &choices[i]);
  /* Lane 0 + 2 lane 1 and lane 2 + 2 lane 3, then the first of those + 4 times the second. */
  for (uint64_t distance = 1; distance <= 2; distance++) {
    points doubled = sum;
    for (uint64_t i = 0; i < distance; i++) add_across(&doubled, &doubled, 0);
    add_across(&sum, &doubled, distance);
  }
  store_fractions(out, carry(add(sum.z, sum.y)), carry(subtract(sum.z, sum.y)));
}
PQ_TARGET_END
#endif
