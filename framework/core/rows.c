/* The storage of an archetype's agents. */
#include "archetype.h"

enum {
    COLUMN_ALIGNMENT = 64
};

/* These come and go while the archetype has agents, so each has a block of its own. */
static bool lies_apart(uint32_t column) {
    return column == LAMI_CAUSES || column == LAMI_PUBLISHED;
}

/* Gives one that lies apart room for as many rows as the others have. */
static bool grow_apart(lami_archetype *archetype, const lam_allocator *allocator, uint32_t index,
                       uint32_t stride, uint32_t rows) {
    lami_column *column = &archetype->columns[index];
    const uint32_t tile = index == LAMI_CAUSES ? LAMI_STAMP_TILE : 1;
    const uint64_t capacity = ((uint64_t)rows + tile - 1) / tile * tile;
    if (stride == 0 || capacity <= column->capacity) {
        return true;
    }
    const size_t old_size = (size_t)column->capacity * stride;
    uint8_t *grown = capacity <= SIZE_MAX / stride
                         ? lam_resize(allocator, column->rows, old_size, (size_t)capacity * stride)
                         : NULL;
    if (grown) {
        memset(grown + old_size, 0, (size_t)capacity * stride - old_size);
        column->rows = grown;
        column->capacity = (uint32_t)capacity;
    }
    return grown != NULL;
}

static uint64_t room_for(const lami_archetype *archetype, uint32_t column, uint32_t rows) {
    const uint64_t size =
        lies_apart(column) ? 0 : (uint64_t)archetype->columns[column].stride * rows;
    return (size + COLUMN_ALIGNMENT - 1) / COLUMN_ALIGNMENT * COLUMN_ALIGNMENT;
}

/* One block holds the rest, so that a large archetype's all lie in huge pages. */
static bool grow_block(lami_archetype *archetype, const lam_allocator *allocator, uint32_t rows) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        size += room_for(archetype, i, rows);
    }
    if (size == archetype->block_size) { /* the new rows fit in each column's padding */
        for (uint32_t i = 0; i < archetype->column_count; i++) {
            if (room_for(archetype, i, rows) > 0) {
                archetype->columns[i].capacity = rows;
            }
        }
        return true;
    }
    uint8_t *block = size == (size_t)size ? lam_resize(allocator, NULL, 0, (size_t)size) : NULL;
    if (!block) {
        return false;
    }
    uint8_t *at = block;
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        lami_column *column = &archetype->columns[i];
        const size_t room = (size_t)room_for(archetype, i, rows);
        const size_t kept = room > 0 ? (size_t)column->capacity * column->stride : 0;
        if (kept > 0) {
            memcpy(at, column->rows, kept);
        }
        if (room > 0) {
            memset(at + kept, 0, room - kept);
            column->rows = at;
            column->capacity = rows;
            at += room;
        }
    }
    lam_release(allocator, archetype->block, archetype->block_size, 1);
    archetype->block = block;
    archetype->block_size = (size_t)size;
    return true;
}

static bool grow_all(lami_archetype *archetype, const lam_allocator *allocator, uint32_t rows,
                     uint32_t spare) {
    if (rows <= archetype->columns[LAMI_IDENTITIES].capacity) {
        return true;
    }
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        if (lies_apart(i) &&
            !grow_apart(archetype, allocator, i, archetype->columns[i].stride, rows + spare)) {
            return false;
        }
    }
    return grow_block(archetype, allocator, rows + spare);
}

/* Rows are most of a world's memory, so they grow by a sixteenth rather than lam_reserve()'s half.
 */
bool lami_rows_reserve(lami_archetype *archetype, const lam_allocator *allocator, uint32_t rows) {
    return grow_all(archetype, allocator, rows, rows / 16);
}

bool lami_rows_reserve_like(lami_archetype *archetype, const lam_allocator *allocator,
                            const lami_archetype *other) {
    return grow_all(archetype, allocator, other->columns[LAMI_IDENTITIES].capacity, 0);
}

void lami_row_clear(lami_archetype *archetype, uint32_t row) {
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        const lami_column *column = &archetype->columns[i];
        if (column->stride > 0 && i != LAMI_CAUSES) {
            memset(lami_cell(column, row), 0, column->stride);
        }
    }
    for (uint32_t i = 0; i < lami_stamp_count(archetype); i++) {
        *lami_stamp_of(archetype, row, i) = (lami_stamp){0};
    }
    const lami_column *facts = &archetype->columns[LAMI_FACTS];
    memcpy(lami_cell(facts, row), archetype->initial_facts, facts->stride);
    for (uint32_t layer = 0; layer < LAM_MAX_LAYERS; layer++) {
        if (archetype->stages[layer]) {
            lami_turn_of(archetype->stages[layer], row)->due = LAMI_NEVER;
        }
    }
}

void lami_row_copy(lami_archetype *archetype, uint32_t to, uint32_t from) {
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        const lami_column *column = &archetype->columns[i];
        if (column->stride > 0 && i != LAMI_CAUSES) {
            memcpy(lami_cell(column, to), lami_cell(column, from), column->stride);
        }
    }
    for (uint32_t i = 0; i < lami_stamp_count(archetype); i++) {
        *lami_stamp_of(archetype, to, i) = *lami_stamp_of(archetype, from, i);
    }
}

bool lami_column_open(lami_archetype *archetype, const lam_allocator *allocator, uint32_t column,
                      uint32_t stride) {
    lami_column *opened = &archetype->columns[column];
    if (opened->stride > 0 || stride == 0) {
        return true;
    }
    if (!grow_apart(archetype, allocator, column, stride,
                    archetype->columns[LAMI_IDENTITIES].capacity)) {
        return false;
    }
    opened->stride = stride;
    return true;
}

void lami_column_close(lami_column *column, const lam_allocator *allocator) {
    lam_release(allocator, column->rows, column->capacity, column->stride);
    *column = (lami_column){0};
}

void lami_archetype_clean_up(lami_archetype *archetype) {
    for (; archetype->cleanups; archetype->cleanups = archetype->cleanups->next) {
        archetype->cleanups->release(archetype->cleanups->data);
    }
}

void lami_archetype_destroy(lami_archetype *archetype, const lam_allocator *allocator) {
    lami_archetype_clean_up(archetype);
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        if (lies_apart(i)) {
            lami_column_close(&archetype->columns[i], allocator);
        }
    }
    lam_release(allocator, archetype->block, archetype->block_size, 1);
    lam_arena_release(&archetype->arena);
    lam_release(allocator, archetype, 1, sizeof *archetype);
}
