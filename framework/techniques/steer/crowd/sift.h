/* Picks the bodies that reach into a circle from CROWD_SIFTED in a row, with no branch for any of
 * them. Both widths round alike, so they pick the same. */
#ifndef LAMINA_STEER_CROWD_SIFT_H
#define LAMINA_STEER_CROWD_SIFT_H

#include "crowd.h"

typedef struct crowd_circle {
    lam_vec2 center;
    float radius;
    uint32_t but; /* the id of the one who looks */
} crowd_circle;

/* Tests `count` bodies from `first`, in the order of cells, and returns how many ids it has found.
 * It may write CROWD_SIFTED. */
typedef uint32_t crowd_sieve(const lam_crowd *crowd, const crowd_circle *circle, uint32_t first,
                             uint32_t count, uint32_t *found);

static inline uint32_t sift_by_lanes(const lam_crowd *crowd, const crowd_circle *circle,
                                     uint32_t first, uint32_t count, uint32_t *found) {
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < CROWD_SIFTED; lane += LANES) {
        const uint32_t at = first + lane;
        const lanes2 places = {lanes_load(crowd->xs + at), lanes_load(crowd->ys + at)};
        const lanes2 offset = crowd_offsets(crowd, lanes2_all(circle->center), places);
        const lanes reach = lanes_add(lanes_load(crowd->radii + at), lanes_all(circle->radius));
        bits |= lanes_bits(lanes_below(lanes2_dot(offset, offset), lanes_multiply(reach, reach)))
                << lane;
    }
    bits &= (1U << count) - 1;
    uint32_t kept = 0;
    for (uint32_t lane = 0; lane < CROWD_SIFTED; lane++) {
        const uint32_t id = crowd->ids[first + lane];
        found[kept] = id;
        kept += bits >> lane & (id != circle->but);
    }
    return kept;
}

#ifdef LAM_HAS_AVX2

#include <immintrin.h>

/* For each set of four bits, the places of those that are set, a byte each from the lowest. */
static const uint32_t SIFT_PLACES[16] = {
    0, 0,      0x01,   0x0100,   0x02,   0x0200,   0x0201,   0x020100,
    3, 0x0300, 0x0301, 0x030100, 0x0302, 0x030200, 0x030201, 0x03020100,
};

/* As crowd_shorten(). */
LAM_TARGET_AVX2 static inline __m256 sift_shorten(__m256 difference, float wrap) {
    const __m256 over = _mm256_cmp_ps(_mm256_set1_ps(wrap / 2), difference, _CMP_LT_OQ);
    const __m256 under = _mm256_cmp_ps(difference, _mm256_set1_ps(-wrap / 2), _CMP_LT_OQ);
    return _mm256_add_ps(_mm256_sub_ps(difference, _mm256_and_ps(over, _mm256_set1_ps(wrap))),
                         _mm256_and_ps(under, _mm256_set1_ps(wrap)));
}

LAM_TARGET_AVX2 static inline uint32_t sift_by_avx2(const lam_crowd *crowd,
                                                    const crowd_circle *circle, uint32_t first,
                                                    uint32_t count, uint32_t *found) {
    __m256 x = _mm256_sub_ps(_mm256_loadu_ps(crowd->xs + first), _mm256_set1_ps(circle->center.x));
    __m256 y = _mm256_sub_ps(_mm256_loadu_ps(crowd->ys + first), _mm256_set1_ps(circle->center.y));
    if (crowd->wraps) {
        x = sift_shorten(x, crowd->plane.wrap.x);
        y = sift_shorten(y, crowd->plane.wrap.y);
    }
    const __m256 reach =
        _mm256_add_ps(_mm256_loadu_ps(crowd->radii + first), _mm256_set1_ps(circle->radius));
    const __m256 within = _mm256_cmp_ps(_mm256_add_ps(_mm256_mul_ps(x, x), _mm256_mul_ps(y, y)),
                                        _mm256_mul_ps(reach, reach), _CMP_LT_OQ);
    __m256i ids;
    memcpy(&ids, crowd->ids + first, sizeof ids);
    const __m256i own = _mm256_cmpeq_epi32(ids, _mm256_set1_epi32((int)circle->but));
    const uint32_t bits =
        (uint32_t)_mm256_movemask_ps(_mm256_andnot_ps(_mm256_castsi256_ps(own), within)) &
        ((1U << count) - 1);
    const uint64_t upper = SIFT_PLACES[bits >> 4] + 0x04040404U;
    const uint64_t places = SIFT_PLACES[bits & 15] | upper << 8 * __builtin_popcount(bits & 15);
    ids =
        _mm256_permutevar8x32_epi32(ids, _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)places)));
    memcpy(found, &ids, sizeof ids);
    return (uint32_t)__builtin_popcount(bits);
}

#endif

#endif
