/* The storage of an archetype's agents. */
#include "archetype.h"
#include "memory.h"

bool lami_rows_reserve(lami_archetype *archetype, const lam_allocator *allocator, uint32_t rows) {
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        lami_column *column = &archetype->columns[i];
        if (column->stride > 0 &&
            !lami_reserve(allocator, &column->rows, &column->capacity, rows, column->stride)) {
            return false;
        }
    }
    return true;
}

void lami_row_clear(lami_archetype *archetype, uint32_t row) {
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        const lami_column *column = &archetype->columns[i];
        if (column->stride > 0) {
            memset(lami_cell(column, row), 0, column->stride);
        }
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
        if (column->stride > 0) {
            memcpy(lami_cell(column, to), lami_cell(column, from), column->stride);
        }
    }
}

bool lami_column_open(lami_archetype *archetype, const lam_allocator *allocator, uint32_t column,
                      uint32_t stride) {
    lami_column *opened = &archetype->columns[column];
    if (opened->stride > 0 || stride == 0) {
        return true;
    }
    if (!lami_reserve(allocator, &opened->rows, &opened->capacity,
                      archetype->columns[LAMI_IDENTITIES].capacity, stride)) {
        return false;
    }
    opened->stride = stride;
    return true;
}

void lami_column_close(lami_column *column, const lam_allocator *allocator) {
    lam_release(allocator, column->rows, column->capacity, column->stride);
    *column = (lami_column){0};
}

void lami_archetype_destroy(lami_archetype *archetype, const lam_allocator *allocator) {
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        lami_column_close(&archetype->columns[i], allocator);
    }
    lam_arena_release(&archetype->arena);
    lam_release(allocator, archetype, 1, sizeof *archetype);
}
