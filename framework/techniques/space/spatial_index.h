/* The inside of the spatial index.
 *
 * Items lie in tiers. The first holds the typical ones; those much larger than the rest, or with a
 * rare tag, are left for the next, and so on. So one planet does not widen every query, and a query
 * for the one player skips the crowd.
 *
 * Each tier is a counting-sorted grid that repeats across the plane. A far outlier or a second town
 * folds onto the same cells instead of stretching them, and a wrap is a whole number of repeats.
 */
#ifndef LAMINA_SPACE_SPATIAL_INDEX_H
#define LAMINA_SPACE_SPATIAL_INDEX_H

#include <lamina/techniques/space/spatial_rows.h>

#ifdef LAM_HAS_AVX2
#include <immintrin.h>
#endif

enum {
    SPATIAL_MAX_TIERS = 6,
    SPATIAL_BLOCK = 8, /* items that are tested together; so many past the last may be read */
};

typedef struct spatial_axis {
    double cells_per_length;
    uint32_t cells; /* a power of two */
} spatial_axis;

/* Which items a tier takes, and the grid that suits them. */
typedef struct spatial_layout {
    spatial_axis x, y;
    float radius_limit;
    uint64_t allowed_tags;
} spatial_layout;

/* An item but for its tags, which few queries have to read: four fill a cache line. */
typedef struct spatial_entry {
    lam_vec2 position;
    float radius;
    uint32_t id;
} spatial_entry;

typedef struct spatial_tier {
    spatial_layout layout;
    const uint32_t *starts; /* of each cell's items in `sorted`, row by row, and the end */
    float largest_radius;
    uint64_t tags; /* that any item has */
    bool is_mixed; /* its items differ in their tags, and so have them in `sorted_tags` */
} spatial_tier;

struct lam_spatial {
    lam_allocator allocator;
    lam_plane plane;
    uint32_t capacity;
    spatial_entry *sorted; /* the block that the other arrays lie in too */
    uint64_t *sorted_tags;
    lam_spatial_item *items; /* as given; NULL if it has only been built from rows */
    lam_spatial_rows rows;   /* while it is being built */
    uint32_t *pending;       /* rows that no tier has taken yet */
    uint32_t *cells;         /* of each pending item */
    uint32_t *starts;
    uint32_t tier_count;
    spatial_tier tiers[SPATIAL_MAX_TIERS];
};

static inline bool spatial_tier_may_match(const spatial_tier *tier, uint64_t tags) {
    return tags == 0 || (tier->tags & tags) != 0;
}

/* Its id is its row's number. */
static inline lam_spatial_item spatial_row(const lam_spatial_rows *rows, uint32_t row) {
    const size_t offset = row * rows->stride;
    return (lam_spatial_item){*(const lam_vec2 *)((const char *)rows->position + offset),
                              *(const float *)((const char *)rows->radius + offset), row,
                              *(const uint64_t *)((const char *)rows->tags + offset)};
}

/* Lays out a tier of at most `cell_budget` cells for the first `count` pending items. */
spatial_layout lami_spatial_choose_layout(const lam_spatial *index, uint32_t count,
                                          uint32_t cell_budget, bool takes_all);

/* Sorts those of the first `count` pending items that a tier takes into place from `first`. Returns
 * how many are left, which are then the first pending. */
uint32_t lami_spatial_fill_tier(lam_spatial *index, spatial_tier *tier, uint32_t *starts,
                                uint32_t first, uint32_t count);

/* A multiple of every grid's size, which makes truncation round down. */
#define SPATIAL_BIAS 0x1p40

/* The cell of a coordinate, before folding. It never falls as the coordinate rises. */
static inline uint64_t spatial_cell(const spatial_axis *axis, double coordinate) {
    double cell = coordinate * axis->cells_per_length + SPATIAL_BIAS;
    cell = cell > 0 ? cell : 0;
    cell = cell < 2 * SPATIAL_BIAS ? cell : 2 * SPATIAL_BIAS;
    return (uint64_t)(int64_t)cell;
}

#ifdef LAM_HAS_AVX2
/* The same for four at once. Of each result, only the low 32 bits are right. */
LAM_TARGET_AVX2 static inline __m256i spatial_cells_of_four(__m256d coordinates,
                                                            __m256d cells_per_length) {
    __m256d cells = coordinates * cells_per_length + SPATIAL_BIAS;
    cells = _mm256_max_pd(cells, _mm256_setzero_pd());
    cells = _mm256_min_pd(cells, _mm256_set1_pd(2 * SPATIAL_BIAS));
    return _mm256_castpd_si256(_mm256_floor_pd(cells) + 0x1p52);
}
#endif

/* The exact test is in floats, and its rounding may admit an item just out of reach. */
#define SPATIAL_ROUNDING 0x1p-20

/* Cells along one axis, from `first` and round the end of the grid. */
typedef struct cell_run {
    uint32_t first, count;
} cell_run;

/* Those that reach so far below and above a centre. */
static inline cell_run spatial_cells_within(const spatial_axis *axis, float center, double below,
                                            double above, float wrap) {
    const double slack = SPATIAL_ROUNDING * ((below + above) / 2 +
                                             (wrap > 0 ? (double)wrap + fabs((double)center) : 0));
    below += slack;
    above += slack;
    if (!((below + above) * axis->cells_per_length < axis->cells)) {
        return (cell_run){0, axis->cells};
    }
    const uint64_t first = spatial_cell(axis, (double)center - below);
    const uint64_t count = spatial_cell(axis, (double)center + above) - first + 1;
    if (count >= axis->cells) {
        return (cell_run){0, axis->cells};
    }
    return (cell_run){(uint32_t)(first & (axis->cells - 1)), (uint32_t)count};
}

#endif
