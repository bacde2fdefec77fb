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

#include <lamina/techniques/space/spatial.h>

enum {
    SPATIAL_MAX_TIERS = 6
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

typedef struct spatial_tier {
    spatial_layout layout;
    const uint32_t *starts; /* of each cell's items in `sorted`, row by row, and the end */
    float largest_radius;
    uint64_t tags; /* that any item has */
} spatial_tier;

struct lam_spatial {
    lam_allocator allocator;
    lam_plane plane;
    uint32_t capacity;
    lam_spatial_item *items; /* as given; the block that the other arrays lie in too */
    lam_spatial_item *sorted;
    uint32_t *pending; /* items that no tier has taken yet */
    uint32_t *cells;   /* of each pending item */
    uint32_t *starts;
    uint32_t tier_count;
    spatial_tier tiers[SPATIAL_MAX_TIERS];
};

/* Lays out a tier of at most `cell_budget` cells for the first `count` pending items. */
spatial_layout lami_spatial_choose_layout(const lam_spatial *index, uint32_t count,
                                          uint32_t cell_budget, bool takes_all);

/* The cell of a coordinate, before folding. It never falls as the coordinate rises. */
static inline uint64_t spatial_cell(const spatial_axis *axis, double coordinate) {
    /* A multiple of every grid's size, which makes truncation round down. */
    const double bias = 0x1p40;
    double cell = coordinate * axis->cells_per_length + bias;
    cell = cell > 0 ? cell : 0;
    cell = cell < 2 * bias ? cell : 2 * bias;
    return (uint64_t)(int64_t)cell;
}

#endif
