/* Prefetching for a query. It covers a fixed number of rows and cache lines, some of them twice, so
 * that there is no branch to mispredict. */
#include <lamina/techniques/space/spatial_view.h>

#include "spatial_index.h"

enum {
    ROWS = 3,
    LINES = 6, /* of a row's items */
    ITEMS_PER_LINE = 64 / sizeof(spatial_entry),
};

/* Where the first tier keeps the starts of the lowest, middle and highest rows under a circle. */
typedef struct patch {
    const uint32_t *starts[ROWS];
    uint32_t columns; /* up to the end of the grid */
} patch;

static inline bool find_patch(const lam_spatial *index, const lam_spatial_filter *filter,
                              patch *found) {
    const spatial_tier *tier = index->tiers;
    if (index->tier_count == 0 || !spatial_tier_may_match(tier, filter->tags)) {
        return false;
    }
    const spatial_layout *layout = &tier->layout;
    const lam_vec2 center = filter->center;
    const float reach = filter->radius + tier->largest_radius;
    const uint64_t left = spatial_cell(&layout->x, (double)(center.x - reach));
    const uint64_t across = spatial_cell(&layout->x, (double)(center.x + reach)) - left + 1;
    const uint64_t low = spatial_cell(&layout->y, (double)(center.y - reach));
    const uint64_t high = spatial_cell(&layout->y, (double)(center.y + reach));
    const uint64_t rows[ROWS] = {low, (low + high) / 2, high};
    const uint32_t width = layout->x.cells;
    const uint32_t column = (uint32_t)(left & (width - 1));
    for (uint32_t i = 0; i < ROWS; i++) {
        found->starts[i] = &tier->starts[(rows[i] & (layout->y.cells - 1)) * width + column];
    }
    found->columns = across < width - column ? (uint32_t)across : width - column;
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
            const uint32_t first = under.starts[i][0];
            const uint32_t last =
                under.starts[i][under.columns] + ITEMS_PER_LINE; /* a block runs on */
            for (uint32_t line = 0; line < LINES; line++) {
                const uint32_t place = first + line * ITEMS_PER_LINE;
                lam_prefetch(&index->sorted[place < last ? place : last], 1);
            }
        }
    }
}
