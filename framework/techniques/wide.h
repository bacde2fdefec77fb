/* Eight floats side by side, for code that runs only where AVX2 has been chosen. C's operators work
 * on them, and round as they do on one. A comparison gives a mask: all ones where it holds. Each
 * function here that is named after one in base/maths.h gives that one's bits. */
#ifndef LAMINA_TECHNIQUES_WIDE_H
#define LAMINA_TECHNIQUES_WIDE_H

#include <lamina/base/vectors.h>

#ifdef LAM_HAS_AVX2

#include <immintrin.h>
#include <stdint.h>
#include <string.h>

enum {
    WIDE = 8
};

#define WIDE_INLINE LAM_TARGET_AVX2 LAM_ALWAYS_INLINE

typedef float wide __attribute__((vector_size(WIDE * sizeof(float))));
typedef int32_t wide_int __attribute__((vector_size(WIDE * sizeof(int32_t))));

typedef struct wide2 {
    wide x, y;
} wide2;

WIDE_INLINE wide wide_all(float value) {
    return _mm256_set1_ps(value);
}

WIDE_INLINE wide wide_min(wide first, wide second) {
    return _mm256_min_ps(first, second);
}

WIDE_INLINE wide wide_max(wide first, wide second) {
    return _mm256_max_ps(first, second);
}

WIDE_INLINE wide wide_positive(wide values) {
    return wide_max(values, wide_all(0));
}

WIDE_INLINE wide wide_size(wide values) {
    return (wide)((wide_int)values & INT32_MAX);
}

WIDE_INLINE wide wide_root(wide values) {
    return _mm256_sqrt_ps(values);
}

/* Zero elsewhere. */
WIDE_INLINE wide wide_where(wide_int mask, wide values) {
    return (wide)(mask & (wide_int)values);
}

WIDE_INLINE wide wide_choose(wide_int mask, wide where_set, wide elsewhere) {
    return _mm256_blendv_ps(elsewhere, where_set, (wide)mask);
}

/* A bit for each lane. */
WIDE_INLINE uint32_t wide_bits(wide_int mask) {
    return (uint32_t)_mm256_movemask_ps((wide)mask);
}

WIDE_INLINE wide2 wide2_add(wide2 first, wide2 second) {
    return (wide2){first.x + second.x, first.y + second.y};
}

WIDE_INLINE wide2 wide2_subtract(wide2 first, wide2 second) {
    return (wide2){first.x - second.x, first.y - second.y};
}

WIDE_INLINE wide2 wide2_scale(wide2 vectors, wide factors) {
    return (wide2){vectors.x * factors, vectors.y * factors};
}

WIDE_INLINE wide2 wide2_advance(wide2 from, wide2 direction, wide amount) {
    return wide2_add(from, wide2_scale(direction, amount));
}

WIDE_INLINE wide wide2_dot(wide2 first, wide2 second) {
    return first.x * second.x + first.y * second.y;
}

WIDE_INLINE wide2 wide2_choose(wide_int mask, wide2 where_set, wide2 elsewhere) {
    return (wide2){wide_choose(mask, where_set.x, elsewhere.x),
                   wide_choose(mask, where_set.y, elsewhere.y)};
}

/* Shortened to `most` where its squared length is above `bar`. */
WIDE_INLINE wide2 wide2_shorten(wide2 vectors, wide most, wide bar) {
    const wide squared = wide2_dot(vectors, vectors);
    return wide2_choose(squared > bar, wide2_scale(vectors, most / wide_root(squared)), vectors);
}

/* The word at so many bytes from `start`, for each lane. A gather instruction takes several times
 * as long.
 */
WIDE_INLINE wide_int wide_gather(const void *start, const uint32_t offsets[WIDE]) {
    __m256 words[WIDE];
    for (size_t lane = 0; lane < WIDE; lane++) {
        float word;
        memcpy(&word, (const char *)start + offsets[lane], sizeof word);
        words[lane] = _mm256_set1_ps(word);
    }
    const __m256 low = _mm256_blend_ps(_mm256_blend_ps(words[0], words[1], 0x02),
                                       _mm256_blend_ps(words[2], words[3], 0x08), 0x0c);
    const __m256 high = _mm256_blend_ps(_mm256_blend_ps(words[4], words[5], 0x20),
                                        _mm256_blend_ps(words[6], words[7], 0x80), 0xc0);
    return (wide_int)_mm256_blend_ps(low, high, 0xf0);
}

/* Four words that lie together in each of eight records. */
typedef struct wide4 {
    wide at[4];
} wide4;

/* Each half by itself, which is its own inverse. */
WIDE_INLINE wide4 wide_transpose(wide first, wide second, wide third, wide fourth) {
    const wide low = _mm256_unpacklo_ps(first, second);
    const wide high = _mm256_unpackhi_ps(first, second);
    const wide next_low = _mm256_unpacklo_ps(third, fourth);
    const wide next_high = _mm256_unpackhi_ps(third, fourth);
    return (wide4){{_mm256_shuffle_ps(low, next_low, 0x44), _mm256_shuffle_ps(low, next_low, 0xee),
                    _mm256_shuffle_ps(high, next_high, 0x44),
                    _mm256_shuffle_ps(high, next_high, 0xee)}};
}

WIDE_INLINE wide wide_read_pair(const void *const records[WIDE], size_t lane, size_t offset) {
    __m128 low;
    __m128 high;
    memcpy(&low, (const char *)records[lane] + offset, sizeof low);
    memcpy(&high, (const char *)records[lane + WIDE / 2] + offset, sizeof high);
    return _mm256_set_m128(high, low);
}

WIDE_INLINE wide4 wide_read(const void *const records[WIDE], size_t offset) {
    return wide_transpose(wide_read_pair(records, 0, offset), wide_read_pair(records, 1, offset),
                          wide_read_pair(records, 2, offset), wide_read_pair(records, 3, offset));
}

WIDE_INLINE void wide_write(void *const records[WIDE], size_t offset, wide4 words) {
    const wide4 pairs = wide_transpose(words.at[0], words.at[1], words.at[2], words.at[3]);
    for (size_t lane = 0; lane < WIDE / 2; lane++) {
        const __m128 low = _mm256_castps256_ps128(pairs.at[lane]);
        const __m128 high = _mm256_extractf128_ps(pairs.at[lane], 1);
        memcpy((char *)records[lane] + offset, &low, sizeof low);
        memcpy((char *)records[lane + WIDE / 2] + offset, &high, sizeof high);
    }
}

#endif

#endif
