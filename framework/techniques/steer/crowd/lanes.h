/* Four floats side by side. Every operation is exactly rounded, so the vector instructions and the
 * plain loops give the same bits. Define LAM_NO_VECTORS to get the loops anywhere. */
#ifndef LAMINA_STEER_CROWD_LANES_H
#define LAMINA_STEER_CROWD_LANES_H

#include <lamina/base/maths.h>

#include <string.h>

enum {
    LANES = 4
};

/* A call would pass its lanes through memory. */
#ifdef __GNUC__
#define LANES_INLINE static inline __attribute__((always_inline))
#else
#define LANES_INLINE static inline
#endif

#if (defined(__SSE2__) || defined(_M_X64)) && !defined(LAM_NO_VECTORS)

#include <emmintrin.h>

typedef __m128 lanes;
typedef __m128 lanes_mask;

static inline lanes lanes_all(float value) {
    return _mm_set1_ps(value);
}

static inline lanes lanes_make(float first, float second, float third, float fourth) {
    return _mm_setr_ps(first, second, third, fourth);
}

static inline lanes lanes_load(const float *values) {
    return _mm_loadu_ps(values);
}

static inline void lanes_store(float *values, lanes from) {
    _mm_storeu_ps(values, from);
}

static inline lanes lanes_add(lanes first, lanes second) {
    return _mm_add_ps(first, second);
}

static inline lanes lanes_subtract(lanes first, lanes second) {
    return _mm_sub_ps(first, second);
}

static inline lanes lanes_multiply(lanes first, lanes second) {
    return _mm_mul_ps(first, second);
}

static inline lanes lanes_divide(lanes first, lanes second) {
    return _mm_div_ps(first, second);
}

static inline lanes lanes_min(lanes first, lanes second) {
    return _mm_min_ps(first, second);
}

static inline lanes lanes_max(lanes first, lanes second) {
    return _mm_max_ps(first, second);
}

static inline lanes lanes_root(lanes values) {
    return _mm_sqrt_ps(values);
}

static inline lanes_mask lanes_below(lanes first, lanes second) {
    return _mm_cmplt_ps(first, second);
}

static inline lanes lanes_where(lanes_mask mask, lanes values) {
    return _mm_and_ps(mask, values);
}

static inline uint32_t lanes_bits(lanes_mask mask) {
    return (uint32_t)_mm_movemask_ps(mask);
}

static inline void lanes_store_whole(uint32_t *values, lanes from) {
    const __m128i whole = _mm_cvttps_epi32(from);
    memcpy(values, &whole, sizeof whole);
}

static inline void lanes_transpose(lanes rows[LANES]) {
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
}

#else

typedef struct lanes {
    float at[LANES];
} lanes;

typedef struct lanes_mask {
    int32_t at[LANES];
} lanes_mask;

#define LANES_EACH(type, expression)                                                               \
    type result;                                                                                   \
    for (int i = 0; i < LANES; i++) {                                                              \
        result.at[i] = (expression);                                                               \
    }                                                                                              \
    return result

static inline lanes lanes_all(float value) {
    LANES_EACH(lanes, value);
}

static inline lanes lanes_make(float first, float second, float third, float fourth) {
    return (lanes){{first, second, third, fourth}};
}

static inline lanes lanes_load(const float *values) {
    LANES_EACH(lanes, values[i]);
}

static inline void lanes_store(float *values, lanes from) {
    memcpy(values, from.at, sizeof from.at);
}

static inline lanes lanes_add(lanes first, lanes second) {
    LANES_EACH(lanes, first.at[i] + second.at[i]);
}

static inline lanes lanes_subtract(lanes first, lanes second) {
    LANES_EACH(lanes, first.at[i] - second.at[i]);
}

static inline lanes lanes_multiply(lanes first, lanes second) {
    LANES_EACH(lanes, first.at[i] * second.at[i]);
}

static inline lanes lanes_divide(lanes first, lanes second) {
    LANES_EACH(lanes, first.at[i] / second.at[i]);
}

static inline lanes lanes_min(lanes first, lanes second) {
    LANES_EACH(lanes, lam_min(first.at[i], second.at[i]));
}

static inline lanes lanes_max(lanes first, lanes second) {
    LANES_EACH(lanes, lam_max(first.at[i], second.at[i]));
}

static inline lanes lanes_root(lanes values) {
    LANES_EACH(lanes, sqrtf(values.at[i]));
}

static inline lanes_mask lanes_below(lanes first, lanes second) {
    LANES_EACH(lanes_mask, first.at[i] < second.at[i]);
}

static inline lanes lanes_where(lanes_mask mask, lanes values) {
    LANES_EACH(lanes, mask.at[i] ? values.at[i] : 0);
}

static inline uint32_t lanes_bits(lanes_mask mask) {
    return (uint32_t)(mask.at[0] | mask.at[1] << 1 | mask.at[2] << 2 | mask.at[3] << 3);
}

static inline void lanes_store_whole(uint32_t *values, lanes from) {
    for (int i = 0; i < LANES; i++) {
        values[i] = (uint32_t)from.at[i];
    }
}

static inline void lanes_transpose(lanes rows[LANES]) {
    const lanes given[LANES] = {rows[0], rows[1], rows[2], rows[3]};
    for (int i = 0; i < LANES * LANES; i++) {
        rows[i / LANES].at[i % LANES] = given[i % LANES].at[i / LANES];
    }
}

#endif

static inline lanes lanes_scale(lanes values, float factor) {
    return lanes_multiply(values, lanes_all(factor));
}

/* Clamped from 0 to 1. NaN gives 0. */
static inline lanes lanes_share(lanes values) {
    return lanes_min(lanes_max(values, lanes_all(0)), lanes_all(1));
}

static inline float lanes_sum(lanes values) {
    float parts[LANES];
    lanes_store(parts, values);
    return (parts[0] + parts[2]) + (parts[1] + parts[3]);
}

static inline float lanes_largest(lanes values) {
    float parts[LANES];
    lanes_store(parts, values);
    return lam_max(lam_max(parts[0], parts[2]), lam_max(parts[1], parts[3]));
}

/* Four vectors. */
typedef struct lanes2 {
    lanes x, y;
} lanes2;

static inline lanes2 lanes2_all(lam_vec2 vector) {
    return (lanes2){lanes_all(vector.x), lanes_all(vector.y)};
}

static inline lanes2 lanes2_add(lanes2 first, lanes2 second) {
    return (lanes2){lanes_add(first.x, second.x), lanes_add(first.y, second.y)};
}

static inline lanes2 lanes2_subtract(lanes2 first, lanes2 second) {
    return (lanes2){lanes_subtract(first.x, second.x), lanes_subtract(first.y, second.y)};
}

static inline lanes2 lanes2_scale(lanes2 vectors, lanes factors) {
    return (lanes2){lanes_multiply(vectors.x, factors), lanes_multiply(vectors.y, factors)};
}

static inline lanes lanes2_dot(lanes2 first, lanes2 second) {
    return lanes_add(lanes_multiply(first.x, second.x), lanes_multiply(first.y, second.y));
}

static inline lanes lanes2_cross(lanes2 first, lanes2 second) {
    return lanes_subtract(lanes_multiply(first.x, second.y), lanes_multiply(first.y, second.x));
}

static inline lam_vec2 lanes2_sum(lanes2 vectors) {
    return lam_vec2_make(lanes_sum(vectors.x), lanes_sum(vectors.y));
}

#endif
