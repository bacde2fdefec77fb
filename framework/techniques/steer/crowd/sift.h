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

/* The cells of one tier in which those that reach into a circle may be. */
typedef struct crowd_window {
    uint32_t row, rows;
    uint32_t column, end_column;
    uint32_t wrapped; /* columns from the start of the row */
} crowd_window;

LANES_INLINE crowd_window crowd_window_on(const crowd_tier *tier, const crowd_circle *circle) {
    const crowd_axis *across = &tier->across;
    const crowd_axis *down = &tier->down;
    const lam_vec2 center = circle->center;
    const lanes places =
        lanes_add(lanes_make(center.x, center.y, center.x, center.y),
                  lanes_scale(lanes_make(-1, -1, 1, 1), circle->radius + tier->radius));
    const lanes origins = lanes_make(across->origin, down->origin, across->origin, down->origin);
    const lanes scales = lanes_make(across->cells_per_length, down->cells_per_length,
                                    across->cells_per_length, down->cells_per_length);
    uint32_t sides[LANES];
    lanes_store_whole(sides, crowd_cells_at(places, origins, scales));
    const uint32_t width = across->count;
    const uint32_t columns = sides[2] - sides[0] + 1;
    const uint32_t rows = sides[3] - sides[1] + 1;
    const uint32_t column = sides[0] & (width - 1);
    crowd_window cells = {sides[1], rows < down->count ? rows : down->count, column,
                          column + columns};
    if (LAM_RARELY(cells.end_column > width)) {
        cells.end_column = width;
        cells.wrapped = column + (columns < width ? columns : width) - width;
    }
    return cells;
}

static inline const uint32_t *crowd_row_starts(const lam_crowd *crowd, const crowd_tier *tier,
                                               uint32_t row) {
    return crowd->starts + (tier->first_cell + (row & (tier->down.count - 1)) * tier->across.count);
}

/* Tests `count` bodies from `first` in the order of cells, but no more than CROWD_SIFTED, and
 * returns how many ids it has found. It may write CROWD_SIFTED. */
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
    bits &= count < CROWD_SIFTED ? (1U << count) - 1 : ~0U;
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

/* For each set of eight bits, the places of those that are set, a byte each from the lowest. */
#define SIFT_BELOW(bits, bit)                                                                      \
    ((((bits) & ((1U << (bit)) - 1)) * 0x08040201U >> 3 & 0x11111111U) % 15)
#define SIFT_PLACE(bits, bit) ((uint64_t)((bits) >> (bit)&1) * (bit) << 8 * SIFT_BELOW(bits, bit))
#define SIFT_1(bits)                                                                               \
    (SIFT_PLACE(bits, 1) | SIFT_PLACE(bits, 2) | SIFT_PLACE(bits, 3) | SIFT_PLACE(bits, 4) |       \
     SIFT_PLACE(bits, 5) | SIFT_PLACE(bits, 6) | SIFT_PLACE(bits, 7))
#define SIFT_4(bits) SIFT_1(bits), SIFT_1((bits) + 1), SIFT_1((bits) + 2), SIFT_1((bits) + 3)
#define SIFT_16(bits) SIFT_4(bits), SIFT_4((bits) + 4), SIFT_4((bits) + 8), SIFT_4((bits) + 12)
#define SIFT_64(bits)                                                                              \
    SIFT_16(bits), SIFT_16((bits) + 16), SIFT_16((bits) + 32), SIFT_16((bits) + 48)
static const uint64_t SIFT_PLACES[256] = {SIFT_64(0U), SIFT_64(64U), SIFT_64(128U), SIFT_64(192U)};

/* As crowd_shorten(). */
LAM_TARGET_AVX2 static inline __m256 sift_shorten(__m256 difference, float wrap) {
    const __m256 over = _mm256_cmp_ps(_mm256_set1_ps(wrap / 2), difference, _CMP_LT_OQ);
    const __m256 under = _mm256_cmp_ps(difference, _mm256_set1_ps(-wrap / 2), _CMP_LT_OQ);
    return _mm256_add_ps(_mm256_sub_ps(difference, _mm256_and_ps(over, _mm256_set1_ps(wrap))),
                         _mm256_and_ps(under, _mm256_set1_ps(wrap)));
}

/* Eight ids, and a bit for each that is found. */
typedef struct sifting {
    __m256i ids;
    uint32_t bits;
} sifting;

LAM_TARGET_AVX2 LAM_ALWAYS_INLINE sifting sift_eight(const lam_crowd *crowd,
                                                     const crowd_circle *circle, uint32_t first,
                                                     uint32_t count) {
    __m256 x = _mm256_sub_ps(_mm256_loadu_ps(crowd->xs + first), _mm256_set1_ps(circle->center.x));
    __m256 y = _mm256_sub_ps(_mm256_loadu_ps(crowd->ys + first), _mm256_set1_ps(circle->center.y));
    if (LAM_RARELY(crowd->wraps)) {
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
    const __m256i counted = _mm256_cmpgt_epi32(_mm256_set1_epi32((int)count),
                                               _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    const uint32_t bits = (uint32_t)_mm256_movemask_ps(
        _mm256_and_ps(_mm256_castsi256_ps(_mm256_andnot_si256(own, counted)), within));
    return (sifting){ids, bits};
}

/* Those that are found, from lane `first` on; the other lanes mean nothing. */
LAM_TARGET_AVX2 LAM_ALWAYS_INLINE __m256i sift_pack(sifting sifted, uint32_t first) {
    const uint64_t places = SIFT_PLACES[sifted.bits] << 8 * first;
    return _mm256_permutevar8x32_epi32(sifted.ids,
                                       _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)places)));
}

LAM_TARGET_AVX2 static inline uint32_t sift_by_avx2(const lam_crowd *crowd,
                                                    const crowd_circle *circle, uint32_t first,
                                                    uint32_t count, uint32_t *found) {
    const sifting sifted = sift_eight(crowd, circle, first, count);
    const __m256i ids = sift_pack(sifted, 0);
    memcpy(found, &ids, sizeof ids);
    return (uint32_t)__builtin_popcount(sifted.bits);
}

#endif

#endif
