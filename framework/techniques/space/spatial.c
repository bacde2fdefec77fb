#include "spatial_index.h"

#include <string.h>

enum {
    /* Each tier has at most one cell for each item that is left, and most leave few. */
    CELLS_PER_ITEM = 2,
    BYTES_PER_ITEM =
        sizeof(spatial_entry) + sizeof(uint64_t) + (2 + CELLS_PER_ITEM) * sizeof(uint32_t),
    /* Room for the one cell and the closing start that every tier may need, and for a block. */
    SPARE_ITEMS = 2 * SPATIAL_MAX_TIERS + SPATIAL_BLOCK,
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

static size_t bytes_per_item(bool with_copies) {
    return BYTES_PER_ITEM + (with_copies ? sizeof(lam_spatial_item) : 0);
}

static void release_items(lam_spatial *index) {
    lam_release(&index->allocator, index->sorted, (size_t)index->capacity + SPARE_ITEMS,
                bytes_per_item(index->items != NULL));
}

void lam_spatial_destroy(lam_spatial *index) {
    if (index) {
        const lam_allocator allocator = index->allocator;
        release_items(index);
        lam_release(&allocator, index, 1, sizeof *index);
    }
}

/* Empties the index. If memory runs out it keeps the room that it had. */
static bool make_room(lam_spatial *index, uint32_t capacity, bool with_copies) {
    index->tier_count = 0;
    if (index->sorted && capacity <= index->capacity && (index->items || !with_copies)) {
        return true;
    }
    if (capacity > LAM_SPATIAL_MAX_ITEMS) {
        return false;
    }
    const uint32_t grown = index->capacity + index->capacity / 2;
    capacity = capacity > grown ? capacity : grown;
    spatial_entry *block = lam_allocate(&index->allocator, (size_t)capacity + SPARE_ITEMS,
                                        bytes_per_item(with_copies));
    if (!block) {
        return false;
    }
    release_items(index);
    index->sorted_tags = (uint64_t *)(block + capacity + SPATIAL_BLOCK);
    lam_spatial_item *beyond = (lam_spatial_item *)(index->sorted_tags + capacity);
    index->capacity = capacity;
    index->sorted = block;
    index->items = with_copies ? beyond : NULL;
    index->pending = (uint32_t *)(with_copies ? beyond + capacity : beyond);
    index->cells = index->pending + capacity;
    index->starts = index->cells + capacity;
    return true;
}

lam_spatial_item *lam_spatial_begin(lam_spatial *index, uint32_t capacity) {
    return make_room(index, capacity, true) ? index->items : NULL;
}

uint32_t *lam_spatial_begin_rows(lam_spatial *index, uint32_t capacity) {
    return make_room(index, capacity, false) ? index->pending : NULL;
}

/* Notes the cell of each pending item that the tier takes, and counts the items of each cell. */
static void count_cells(lam_spatial *index, spatial_tier *tier, uint32_t count, uint32_t *counts) {
    const spatial_layout layout = tier->layout;
    const lam_spatial_rows rows = index->rows;
    const uint32_t *pending = index->pending;
    uint32_t *cells = index->cells;
    float largest_radius = 0;
    uint64_t tags = 0;
    uint64_t shared_tags = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const lam_spatial_item item = spatial_row(&rows, pending[i]);
        if (item.radius > layout.radius_limit || (item.tags & ~layout.allowed_tags) != 0) {
            cells[i] = not_taken;
            continue;
        }
        const uint64_t x = spatial_cell(&layout.x, (double)item.position.x) & (layout.x.cells - 1);
        const uint64_t y = spatial_cell(&layout.y, (double)item.position.y) & (layout.y.cells - 1);
        const uint32_t cell = (uint32_t)(y * layout.x.cells + x);
        cells[i] = cell;
        counts[cell]++;
        largest_radius = lam_max(item.radius, largest_radius);
        tags |= item.tags;
        shared_tags &= item.tags;
    }
    tier->largest_radius = largest_radius;
    tier->tags = tags;
    tier->is_mixed = tags != shared_tags;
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
    const lam_spatial_rows rows = index->rows;
    const uint32_t *cells = index->cells;
    uint32_t *pending = index->pending;
    spatial_entry *sorted = index->sorted;
    uint64_t *sorted_tags = tier->is_mixed ? index->sorted_tags : NULL;
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (cells[i] == not_taken) {
            pending[left++] = pending[i];
            continue;
        }
        const lam_spatial_item item = spatial_row(&rows, pending[i]);
        const uint32_t place = cursors[cells[i]]++;
        sorted[place] = (spatial_entry){item.position, item.radius, item.id};
        if (sorted_tags) {
            sorted_tags[place] = item.tags;
        }
    }
    tier->starts = starts;
    return left;
}

void lam_spatial_build_rows(lam_spatial *index, const lam_spatial_rows *rows, uint32_t count) {
    count = count < index->capacity ? count : index->capacity;
    index->rows = *rows;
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

void lam_spatial_build(lam_spatial *index, uint32_t count) {
    const lam_spatial_item *items = index->items;
    if (!items) {
        return;
    }
    count = count < index->capacity ? count : index->capacity;
    for (uint32_t i = 0; i < count; i++) {
        index->pending[i] = i;
    }
    const lam_spatial_rows rows = {&items->position, &items->radius, &items->tags, sizeof *items};
    lam_spatial_build_rows(index, &rows, count);
    for (uint32_t i = 0; i < count; i++) {
        index->sorted[i].id = items[index->sorted[i].id].id;
    }
}
