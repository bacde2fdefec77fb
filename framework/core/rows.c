/* The storage of an archetype's agents. */
#include "archetype.h"

static bool grow(lami_column *column, const lam_allocator *allocator, uint32_t stride,
                 uint32_t rows, uint32_t spare) {
    if (rows <= column->capacity) {
        return true;
    }
    const uint64_t capacity = (uint64_t)rows + spare;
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

/* For a column to have room for all that have an identity. */
static uint32_t rows_to_match(const lami_archetype *archetype, uint32_t column) {
    const uint32_t rows = archetype->columns[LAMI_IDENTITIES].capacity;
    const uint32_t tile = column == LAMI_CAUSES ? LAMI_STAMP_TILE : 1;
    return (rows + tile - 1) / tile * tile;
}

static bool grow_all(lami_archetype *archetype, const lam_allocator *allocator, uint32_t rows,
                     uint32_t spare) {
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        lami_column *column = &archetype->columns[i];
        const bool is_tiled = i == LAMI_CAUSES;
        if (column->stride > 0 &&
            !grow(column, allocator, column->stride, is_tiled ? rows_to_match(archetype, i) : rows,
                  is_tiled ? 0 : spare)) {
            return false;
        }
    }
    return true;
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
    if (!grow(opened, allocator, stride, rows_to_match(archetype, column), 0)) {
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
        lami_column_close(&archetype->columns[i], allocator);
    }
    lam_arena_release(&archetype->arena);
    lam_release(allocator, archetype, 1, sizeof *archetype);
}
