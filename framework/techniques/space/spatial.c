#include "spatial_index.h"

#include <string.h>

enum {
    /* Each tier has at most one cell for each item that is left, and most leave few. */
    CELLS_PER_ITEM = 2,
    BYTES_PER_ITEM = 2 * sizeof(lam_spatial_item) + (2 + CELLS_PER_ITEM) * sizeof(uint32_t),
    /* Room for the one cell and the closing start that every tier may need. */
    SPARE_ITEMS = 2 * SPATIAL_MAX_TIERS,
};

static const uint32_t not_taken = UINT32_MAX;

lam_spatial *lam_spatial_create(const lam_plane *plane, const lam_allocator *allocator,
                                lam_error *error) {
    if (plane && lam_plane_check(plane, error) != LAM_OK) {
        return NULL;
    }
    lam_spatial *index = lam_allocate(allocator, 1, sizeof *index);
    if (!index) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory while creating a spatial index");
        return NULL;
    }
    index->allocator = allocator ? *allocator : (lam_allocator){0};
    index->plane = plane ? *plane : (lam_plane){0};
    return index;
}

static void release_items(lam_spatial *index) {
    lam_release(&index->allocator, index->items, (size_t)index->capacity + SPARE_ITEMS,
                BYTES_PER_ITEM);
}

void lam_spatial_destroy(lam_spatial *index) {
    if (index) {
        const lam_allocator allocator = index->allocator;
        release_items(index);
        lam_release(&allocator, index, 1, sizeof *index);
    }
}

lam_spatial_item *lam_spatial_begin(lam_spatial *index, uint32_t capacity) {
    index->tier_count = 0;
    if (index->items && capacity <= index->capacity) {
        return index->items;
    }
    if (capacity > LAM_SPATIAL_MAX_ITEMS) {
        return NULL;
    }
    const uint32_t grown = index->capacity + index->capacity / 2;
    capacity = capacity > grown ? capacity : grown;
    lam_spatial_item *items =
        lam_allocate(&index->allocator, (size_t)capacity + SPARE_ITEMS, BYTES_PER_ITEM);
    if (!items) {
        return NULL;
    }
    release_items(index);
    index->capacity = capacity;
    index->items = items;
    index->sorted = items + capacity;
    index->pending = (uint32_t *)(index->sorted + capacity);
    index->cells = index->pending + capacity;
    index->starts = index->cells + capacity;
    return items;
}

/* Notes the cell of each pending item that the tier takes, and counts the items of each cell. */
static void count_cells(lam_spatial *index, spatial_tier *tier, uint32_t count, uint32_t *counts) {
    const spatial_layout layout = tier->layout;
    float largest_radius = 0;
    uint64_t tags = 0;
    for (uint32_t i = 0; i < count; i++) {
        const lam_spatial_item *item = &index->items[index->pending[i]];
        if (item->radius > layout.radius_limit || (item->tags & ~layout.allowed_tags) != 0) {
            index->cells[i] = not_taken;
            continue;
        }
        const uint64_t x = spatial_cell(&layout.x, (double)item->position.x) & (layout.x.cells - 1);
        const uint64_t y = spatial_cell(&layout.y, (double)item->position.y) & (layout.y.cells - 1);
        const uint32_t cell = (uint32_t)(y * layout.x.cells + x);
        index->cells[i] = cell;
        counts[cell]++;
        largest_radius = lam_max(item->radius, largest_radius);
        tags |= item->tags;
    }
    tier->largest_radius = largest_radius;
    tier->tags = tags;
}

/* Sorts the items that the tier takes into place from `first`, and returns how many are left. */
static uint32_t fill_tier(lam_spatial *index, spatial_tier *tier, uint32_t *starts, uint32_t first,
                          uint32_t count) {
    const uint32_t cell_count = tier->layout.x.cells * tier->layout.y.cells;
    /* Filling a cell moves its cursor to the start of the next, hence the shift by one. */
    uint32_t *cursors = starts + 1;
    starts[0] = first;
    memset(cursors, 0, cell_count * sizeof *cursors);
    count_cells(index, tier, count, cursors);
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        const uint32_t held = cursors[cell];
        cursors[cell] = first;
        first += held;
    }
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (index->cells[i] == not_taken) {
            index->pending[left++] = index->pending[i];
        } else {
            index->sorted[cursors[index->cells[i]]++] = index->items[index->pending[i]];
        }
    }
    tier->starts = starts;
    return left;
}

void lam_spatial_build(lam_spatial *index, uint32_t count) {
    count = count < index->capacity ? count : index->capacity;
    for (uint32_t i = 0; i < count; i++) {
        index->pending[i] = i;
    }
    uint32_t *starts = index->starts;
    uint32_t spare_cells = count * CELLS_PER_ITEM;
    index->tier_count = 0;
    for (uint32_t left = count; left > 0;) {
        spatial_tier *tier = &index->tiers[index->tier_count++];
        tier->layout =
            lami_spatial_choose_layout(index, left, left < spare_cells ? left : spare_cells,
                                       index->tier_count == SPATIAL_MAX_TIERS);
        left = fill_tier(index, tier, starts, count - left, left);
        const uint32_t cell_count = tier->layout.x.cells * tier->layout.y.cells;
        starts += cell_count + 1;
        spare_cells -= cell_count - 1;
    }
}
