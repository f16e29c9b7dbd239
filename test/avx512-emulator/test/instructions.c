/* Runs AVX-512 instructions on random inputs and compares them with scalar models.
 * Build without -mavx*, so that the models stay scalar. Also runs on real hardware.
 *
 * Each row of instructions.def is tried at 512, 256 and 128 bits; unmasked, merge-masked and
 * zero-masked; with operand B in a register, in memory, broadcast, or at the end of a page; and
 * with one register for all operands. */
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef uint64_t u64;
typedef int64_t i64;
typedef unsigned __int128 u128;
typedef union {
  uint8_t b[64];
  uint16_t w[32];
  uint32_t d[16];
  u64 q[8];
} vec;

/* Inputs: the destination's old value, two sources, and the mask (all ones when unmasked). */
static vec D, A, B;
static u64 K;
static struct {
  vec d, a, b;
  u64 k, k_out;
} cpu;

static u64 get(const vec *v, int bits, int i) {
  return bits == 8 ? v->b[i] : bits == 16 ? v->w[i] : bits == 32 ? v->d[i] : v->q[i];
}
static void put(vec *v, int bits, int i, u64 x) { memcpy(v->b + i * bits / 8, &x, bits / 8); }
static u64 ones(int n) { return n >= 64 ? ~0ul : (1ul << n) - 1; }
static i64 sx(u64 x, int bits) { return (i64)(x << (64 - bits)) >> (64 - bits); }
static i64 clamp(i64 x, i64 low, i64 high) { return x < low ? low : x > high ? high : x; }
static u64 rol(u64 x, int n, int bits) { return n ? x << n | x >> (bits - n) : x; }
static u64 ternary(int table, u64 x, u64 y, u64 z) {
  u64 r = 0;
  for (int t = 0; t < 8; t++)
    if (table >> t & 1) r |= (t & 4 ? x : ~x) & (t & 2 ? y : ~y) & (t & 1 ? z : ~z);
  return r;
}
static u64 affine(u64 matrix, u64 x) {
  u64 r = 0;
  for (int t = 0; t < 8; t++) r |= __builtin_parityl(matrix >> (56 - 8 * t) & x) << t;
  return r;
}
static u64 pick(const vec *low, const vec *high, int bits, int n, u64 index) {
  return get(index & n ? high : low, bits, index % n);
}
static int rank(int i) { return __builtin_popcountl(K & ones(i)); }
static int nth_set(int n) {
  int i = 0;
  while (i < 63 && rank(i + 1) <= n) i++;
  return i;
}

/* Operand orders. In narrowing shapes (STORE*), B is the destination. */
#define DAB(d, k, a, b, half, quarter) b "," a "," d k
#define DB(d, k, a, b, half, quarter) b "," d k
#define DH(d, k, a, b, half, quarter) half "," d k
#define DQ(d, k, a, b, half, quarter) quarter "," d k
#define DAH(d, k, a, b, half, quarter) half "," a "," d k
#define DAQ(d, k, a, b, half, quarter) quarter "," a "," d k
#define KAB(d, k, a, b, half, quarter) b "," a ",%%k2" k
#define KB(d, k, a, b, half, quarter) b ",%%k2" k
#define STORE(d, k, a, b, half, quarter) a "," b k
#define STOREH(d, k, a, b, half, quarter) a "," half k
#define STOREQ(d, k, a, b, half, quarter) a "," quarter k

/* Form number = 9 * place + 3 * width + masking. The assembler drops forms that `flags` excludes. */
enum { REGISTER, ALIASED, MEMORY, BROADCAST, PAGE_EDGE };
#define BC 1   /* has a broadcast form */
#define EDGE 2 /* masked-off memory elements cannot fault; element i is the i-th in memory */
#define NO128 4
#define NO256 8
#define TO_K 16   /* the result is a mask */
#define TO_B 32   /* the result goes to B */
#define PACKED 64 /* compress: the result fills the lowest elements */
#define NOMASK 128
#define HALF 256    /* B's elements are half ... */
#define QUARTER 512 /* ... or a quarter as wide */
#define EXISTS(f, flags)                                                                  \
  !(((f) / 9 == BROADCAST && !((flags) & BC)) || ((f) % 9 / 3 == 2 && (flags) & NO128) || \
    ((f) % 9 / 3 == 1 && (flags) & NO256) || ((f) % 3 && (flags) & NOMASK) ||             \
    ((f) % 3 == 2 && ((flags) & TO_K || ((flags) & TO_B && (f) / 9 >= MEMORY))))
#define FORM(f, flags, bits, text)                                                                     \
  case f:                                                                                              \
    __asm__ volatile(                                                                                  \
        ".if %c2; vmovdqu64 (%0),%%zmm17; vmovdqu64 64(%0),%%zmm26; vmovdqu64 128(%0),%%zmm31; kmovq " \
        "192(%0),%%k1;" text                                                                           \
        ";"                                                                                            \
        "vmovdqu64 %%zmm17,(%0); vmovdqu64 %%zmm31,128(%0); kmovq %%k2,200(%0); .endif" ::"D"(&cpu),   \
        "S"(memory - 64), "i"(EXISTS(f, flags)), "i"((512 >> (f) % 9 / 3) / bits)                      \
        : "memory");                                                                                   \
    break;
#define MASKINGS(f, flags, bits, op, shape, d, ...)                  \
  FORM(f, flags, bits, op " " shape(d, "", __VA_ARGS__))             \
  FORM(f + 1, flags, bits, op " " shape(d, "%{%%k1%}", __VA_ARGS__)) \
  FORM(f + 2, flags, bits, op " " shape(d, "%{%%k1%}%{z%}", __VA_ARGS__))
#define WIDTHS(f, a, zb, yb, xb, ...)                            \
  MASKINGS(f, __VA_ARGS__, "%%zmm17", "%%zmm" a, zb, yb, xb)     \
  MASKINGS(f + 3, __VA_ARGS__, "%%ymm17", "%%ymm" a, yb, xb, xb) \
  MASKINGS(f + 6, __VA_ARGS__, "%%xmm17", "%%xmm" a, xb, xb, xb)
#define IN_MEMORY(f, b, ...) WIDTHS(f, "26", b, b, b, __VA_ARGS__)
#define FORMS(...)                                              \
  WIDTHS(0, "26", "%%zmm31", "%%ymm31", "%%xmm31", __VA_ARGS__) \
  WIDTHS(9, "17", "%%zmm17", "%%ymm17", "%%xmm17", __VA_ARGS__) \
  IN_MEMORY(18, "64(%1)", __VA_ARGS__) IN_MEMORY(27, "64(%1)%{1to%c3%}", __VA_ARGS__)
#define JOIN(x, y) x##y
#define NAME(x, line) JOIN(x, line)

/* A model gives element i of n, from d, a and b (that element of D, A and B), each w bits wide. */
#define OP(op, bits, shape, flags, model)                      \
  static void NAME(run, __LINE__)(int form, uint8_t *memory) { \
    switch (form) { FORMS(flags, bits, op, shape) }            \
  }                                                            \
  static u64 NAME(expect, __LINE__)(int i, int n, int w, u64 d, u64 a, u64 b) { return model; }
#include "instructions.def"
#undef OP
#define OP(op, bits, shape, flags, model) {op, bits, flags, NAME(run, __LINE__), NAME(expect, __LINE__)},
static const struct op {
  const char *name;
  int bits, flags;
  void (*run)(int, uint8_t *);
  u64 (*expect)(int, int, int, u64, u64, u64);
} ops[] = {
#include "instructions.def"
};

static u64 random64(void) {
  static u64 s = 88172645463325252;
  s ^= s << 13, s ^= s >> 7, s ^= s << 17;
  return s;
}
static u64 random_value(int bits) { /* often small or extreme, to reach shifts, equality and saturation */
  u64 r = random64(), special[] = {0, ~0ul, 1ul << (bits - 1), ones(bits - 1), r >> 8 & 15, r >> 8 & 63};
  return r % 16 < 6 ? special[r % 16] : random64();
}

static uint8_t *page_end;
static sigjmp_buf escape;
static void on_fault(int signal) { siglongjmp(escape, signal); }
#define CATCH_FAULTS              \
  switch (sigsetjmp(escape, 1)) { \
    case 0:                       \
      break;                      \
    case SIGILL:                  \
      return "illegal";           \
    default:                      \
      return "faults";            \
  }

static const char *try_form(const struct op *op, int form, int rounds) {
  CATCH_FAULTS
  int place = form / 9, masking = form % 3, w = op->bits, n = (512 >> form % 9 / 3) / w;
  int b_bits = w / (op->flags & HALF ? 2 : op->flags & QUARTER ? 4 : 1), out_bits = op->flags & TO_B ? b_bits : w;
  for (int round = 0; round < rounds; round++) {
    for (int i = 0; i < 512 / w; i++)
      put(&D, w, i, random_value(w)), put(&A, w, i, random_value(w)), put(&B, w, i, random_value(w));
    if (place == BROADCAST)
      for (int i = 1; i < n; i++) put(&B, w, i, get(&B, w, 0));
    if (place == ALIASED) A = B = D;
    K = !masking || round == 0 ? ~0ul : round == 1 ? 0 : round == 2 ? ~(1ul << random64() % n) : random64();
    size_t size = 64;
    if (place == PAGE_EDGE) {
      int kept = random64() % n;
      K &= ones(kept), size = kept * b_bits / 8;
    }
    uint8_t *memory = page_end - size;
    memcpy(memory, &B, size);
    cpu.d = D, cpu.a = A, cpu.b = B, cpu.k = K;
    if (place >= MEMORY) memset(&cpu.b, 0x5a, 64);
    op->run(place == PAGE_EDGE ? form - 18 : form, memory);
    if (place == ALIASED) cpu.b = cpu.d;
    if (place >= MEMORY) cpu.b = B, memcpy(&cpu.b, memory, size);

    vec want = {0};
    u64 want_k = 0;
    if (op->flags & TO_B && place >= MEMORY) want = B;
    for (int i = 0; i < n; i++) {
      int on = op->flags & PACKED ? i < rank(n) : K >> i & 1;
      u64 old = op->flags & TO_B ? get(&B, b_bits, i) : get(&D, w, i);
      u64 x = on ? op->expect(i, n, w, get(&D, w, i), get(&A, w, i), get(&B, b_bits, i)) : masking == 2 ? 0 : old;
      put(&want, out_bits, i, x);
      want_k |= (u64)(on && x) << i;
    }
    if (op->flags & TO_K ? cpu.k_out != want_k : memcmp(&want, op->flags & TO_B ? &cpu.b : &cpu.d, 64)) return "wrong";
  }
  return NULL;
}

/* Instructions with other operands. rax and k1 start as x, k3 as y, zmm26 as A; rsi points into B. */
#define OTHER(code, result, n, want)                                                                          \
  if (!index--) {                                                                                             \
    *name = code;                                                                                             \
    for (int round = 0; round < rounds; round++) {                                                            \
      u64 x = random_value(64), y = random_value(64), rax = x;                                                \
      for (int i = 0; i < 8; i++) A.q[i] = random64(), B.q[i] = random64(), cpu.d.q[i] = D.q[i] = random64(); \
      vec before = B;                                                                                         \
      (void)before;                                                                                           \
      __asm__ volatile("kmovq %0,%%k1; kmovq %1,%%k3; vmovdqu64 %2,%%zmm26; vmovdqu64 (%%rdi),%%zmm17;" code  \
                       "; vmovdqu64 %%zmm17,(%%rdi)"                                                          \
                       : "+a"(rax)                                                                            \
                       : "r"(y), "m"(A), "S"(&B), "D"(&cpu)                                                   \
                       : "memory", "cc", "xmm4");                                                             \
      for (int i = 0; i < n; i++)                                                                             \
        if (result != (__typeof__(result))(want)) return "wrong";                                             \
    }                                                                                                         \
    return NULL;                                                                                              \
  }
static const char *try_other(int index, int rounds, const char **name) {
  CATCH_FAULTS
#define OTHERS
#include "instructions.def"
  *name = NULL;
  return NULL;
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 8, good = 0, bad = 0, forms = 0;
  page_end = (uint8_t *)mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + 4096;
  mprotect(page_end, 4096, PROT_NONE);
  signal(SIGILL, on_fault), signal(SIGSEGV, on_fault);
  for (const struct op *op = ops; op < ops + sizeof ops / sizeof *ops; op++) {
    int failures = 0;
    for (int form = 0; form < 45; form++) {
      if (!EXISTS(form, op->flags) || (form / 9 == PAGE_EDGE && !(op->flags & EDGE && form % 3))) continue;
      const char *problem = try_form(op, form, rounds);
      forms++;
      if (!problem) continue;
      if (!failures++) printf("%s%s:", op->name, op->flags & TO_B ? " (store)" : "");
      printf(" %s(%s,%d%s)", problem, (const char *[]){"reg", "alias", "mem", "bcst", "edge"}[form / 9],
             512 >> form % 9 / 3, (const char *[]){"", ",k", ",kz"}[form % 3]);
    }
    failures ? bad++, puts("") : good++;
  }
  static const char *name;
  for (int index = 0;; index++, forms++) {
    const char *problem = try_other(index, 4 * rounds, &name);
    if (!name) break;
    problem ? bad++, printf("%s: %s\n", name, problem) : good++;
  }
  fprintf(stderr, "%d instructions right, %d wrong, in %d forms\n", good, bad, forms);
  return bad != 0;
}
