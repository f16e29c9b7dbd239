/* The few things that C11 has no word for. */
#ifndef PQ_COMPILER_H
#define PQ_COMPILER_H

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The core is little-endian only."
#endif

#ifdef __GNUC__
#define PQ_INLINE static inline __attribute__((always_inline))
#define PQ_NOINLINE __attribute__((noinline))
#else
#define PQ_INLINE static __forceinline
#define PQ_NOINLINE __declspec(noinline)
#endif

#define PQ_PRAGMA(text) _Pragma(#text)

/* PQ_UNROLL goes before a short loop of constant length. Functions between PQ_TARGET_BEGIN("isa") and PQ_TARGET_END
 * may use that instruction set, so that every file compiles with the same flags. */
#if defined(__clang__)
#define PQ_UNROLL PQ_PRAGMA(clang loop unroll(full))
#define PQ_TARGET_BEGIN(isa) PQ_PRAGMA(clang attribute push(__attribute__((target(isa))), apply_to = function))
#define PQ_TARGET_END PQ_PRAGMA(clang attribute pop)
#elif defined(__GNUC__)
#define PQ_UNROLL PQ_PRAGMA(GCC unroll 32)
#define PQ_TARGET_BEGIN(isa) PQ_PRAGMA(GCC push_options) PQ_PRAGMA(GCC target(isa))
#define PQ_TARGET_END PQ_PRAGMA(GCC pop_options)
#else
#define PQ_UNROLL
#endif

#define EACH(i, count) PQ_UNROLL for (size_t i = 0; i < (count); i++) /* NOLINT(bugprone-macro-parentheses) */

#endif
