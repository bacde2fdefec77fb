/* Choosing vector instructions at run time. A hot loop is compiled once for each width, and its
 * owner picks one. Every width gives the same bits, so the choice is no part of any state.
 *
 *     LAM_ALWAYS_INLINE void fade(float *values, size_t count) { ... }
 *     #ifdef LAM_HAS_AVX2
 *     LAM_TARGET_AVX2 static void fade_avx2(float *values, size_t count) { fade(values, count); }
 *     #endif
 *     ...
 *     if (lam_vectors_choose(def->vectors) == LAM_VECTORS_AVX2) { ... }
 *
 * Defining LAM_NO_VECTORS leaves only the plain loops.
 */
#ifndef LAMINA_BASE_VECTORS_H
#define LAMINA_BASE_VECTORS_H

#include <lamina/base/api.h>

/* Four floats at a time, where every processor of the kind has exact instructions for that. */
#if defined(__GNUC__) && !defined(LAM_NO_VECTORS) &&                                               \
    (defined(__x86_64__) || defined(__aarch64__) || defined(__wasm_simd128__))
#define LAM_HAS_VECTORS
#endif

/* A function marked LAM_TARGET_AVX2 may be called only once LAM_VECTORS_AVX2 has been chosen. The
 * mark does not allow fused multiplication and addition, which would round differently. */
#if defined(LAM_HAS_VECTORS) && defined(__x86_64__) && !defined(_WIN32)
#define LAM_HAS_AVX2
#define LAM_TARGET_AVX2 __attribute__((target("avx2")))
#endif

/* The first is for a function that must be compiled with its caller's instructions. The second
 * keeps a rare path, and the stack and registers that it needs, out of a hot function. */
#if defined(__GNUC__)
#define LAM_ALWAYS_INLINE static inline __attribute__((always_inline))
#define LAM_NEVER_INLINE __attribute__((noinline))
#elif defined(_MSC_VER)
#define LAM_ALWAYS_INLINE static inline
#define LAM_NEVER_INLINE __declspec(noinline)
#else
#define LAM_ALWAYS_INLINE static inline
#define LAM_NEVER_INLINE
#endif

/* A condition that seldom holds in a hot loop. */
#ifdef __GNUC__
#define LAM_RARELY(condition) __builtin_expect(!!(condition), 0)
#else
#define LAM_RARELY(condition) (condition)
#endif

typedef enum lam_vectors {
    LAM_VECTORS_WIDEST,   /* the best that this build and processor have */
    LAM_VECTORS_PLAIN,    /* plain C */
    LAM_VECTORS_PORTABLE, /* four floats: SSE2, NEON or the like, with gcc or clang */
    LAM_VECTORS_AVX2,     /* eight */
} lam_vectors;

/* The widest available that is no wider than `wanted`; never LAM_VECTORS_WIDEST. It costs one load.
 * A test asks for each width in turn, and skips those for which it is given another. */
static inline lam_vectors lam_vectors_choose(lam_vectors wanted) {
#ifdef LAM_HAS_AVX2
    if ((wanted == LAM_VECTORS_WIDEST || wanted == LAM_VECTORS_AVX2) &&
        __builtin_cpu_supports("avx2")) {
        return LAM_VECTORS_AVX2;
    }
#endif
#ifdef LAM_HAS_VECTORS
    return wanted == LAM_VECTORS_PLAIN ? LAM_VECTORS_PLAIN : LAM_VECTORS_PORTABLE;
#else
    (void)wanted;
    return LAM_VECTORS_PLAIN;
#endif
}

#endif
