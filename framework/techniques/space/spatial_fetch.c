/* Prefetching for a query. It covers a fixed number of rows and cache lines, some of them twice, so
 * that there is no branch to mispredict. */
#include <lamina/techniques/space/spatial_view.h>

#include "spatial_index.h"

#include <string.h>

enum {
    ROWS = 3,
    ITEMS_PER_LINE = 64 / sizeof(spatial_entry),
};

/* Where the first tier keeps the starts of the lowest, middle and highest rows under a circle. */
typedef struct patch {
    const uint32_t *starts[ROWS];
    uint32_t columns; /* up to the end of the grid */
} patch;

/* As spatial_cell(), but for a hint it need not be exact, nor keep its order far out. */
static inline uint32_t cell_near(const spatial_axis *axis, float coordinate) {
    const double rounded = ((double)coordinate * axis->cells_per_length - 0.5) + 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return (uint32_t)bits;
}

static inline bool find_patch(const lam_spatial *index, const lam_spatial_filter *filter,
                              patch *found) {
    const spatial_tier *tier = index->tiers;
    if (index->tier_count == 0 || !spatial_tier_may_match(tier, filter->tags)) {
        return false;
    }
    const spatial_layout *layout = &tier->layout;
    const lam_vec2 center = filter->center;
    const float reach = filter->radius + tier->largest_radius;
    const uint32_t left = cell_near(&layout->x, center.x - reach);
    const uint32_t across = cell_near(&layout->x, center.x + reach) - left + 1;
    const uint32_t low = cell_near(&layout->y, center.y - reach);
    const uint32_t high = cell_near(&layout->y, center.y + reach);
    const uint32_t rows[ROWS] = {low, low + (high - low) / 2, high};
    const uint32_t width = layout->x.cells;
    const uint32_t column = left & (width - 1);
    for (uint32_t i = 0; i < ROWS; i++) {
        found->starts[i] =
            &tier->starts[(size_t)(rows[i] & (layout->y.cells - 1)) * width + column];
    }
    found->columns = across < width - column ? across : width - column;
    return true;
}

void lam_spatial_prefetch_cells(const lam_spatial *index, const lam_spatial_filter *filter) {
    patch under;
    if (find_patch(index, filter, &under)) {
        for (uint32_t i = 0; i < ROWS; i++) {
            lam_prefetch(under.starts[i], 1);
            lam_prefetch(under.starts[i] + under.columns, 1);
        }
    }
}

void lam_spatial_prefetch_items(const lam_spatial *index, const lam_spatial_filter *filter) {
    patch under;
    if (find_patch(index, filter, &under)) {
        for (uint32_t i = 0; i < ROWS; i++) {
            const spatial_entry *first = &index->sorted[under.starts[i][0]];
            const spatial_entry *last = &index->sorted[under.starts[i][under.columns]];
            lam_prefetch(first, 1);
            lam_prefetch(first + ITEMS_PER_LINE, 1);
            lam_prefetch(last, 1);
            lam_prefetch(last + ITEMS_PER_LINE, 1); /* a block runs on */
        }
    }
}
