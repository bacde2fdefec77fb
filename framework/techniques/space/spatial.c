#include "spatial_index.h"

enum {
    /* Each tier has at most one cell for each item that is left, and most leave few. */
    CELLS_PER_ITEM = 2,
    BYTES_PER_ITEM =
        sizeof(spatial_entry) + sizeof(uint64_t) + (2 + CELLS_PER_ITEM) * sizeof(uint32_t),
    /* Room for the one cell and the closing start that every tier may need, and for a block. */
    SPARE_ITEMS = 2 * SPATIAL_MAX_TIERS + SPATIAL_BLOCK,
};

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

bool lam_spatial_build_rows(lam_spatial *index, const lam_spatial_rows *rows, uint32_t count) {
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
        left = lami_spatial_fill_tier(index, tier, starts, count - left, left);
        const uint32_t cell_count = tier->layout.x.cells * tier->layout.y.cells;
        starts += cell_count + 1;
        spare_cells -= cell_count - 1;
    }
    return index->tier_count <= 1;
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
