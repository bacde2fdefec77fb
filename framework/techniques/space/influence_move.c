/* Changes to the whole of an influence map: painting it, and moving it. */
#include "influence_map.h"

#include <stdlib.h>
#include <string.h>

static uint32_t parts_of(float value) {
    const float held =
        isnan(value) ? 0
                     : lam_clamp(value, -LAM_INFLUENCE_MAX_STRENGTH, LAM_INFLUENCE_MAX_STRENGTH);
    return (uint32_t)(int32_t)(held * INFLUENCE_PARTS);
}

void lam_influence_paint(lam_influence *map, lam_paint_source *source, const void *context) {
    if (influence_has_flags(map) || !lami_influence_furnish(map)) {
        return;
    }
    const bool is_aside = map->def.paints_from_itself;
    size_t at = 0;
    map->has_refresh = true;
    for (lam_cell cell = {0, 0}; cell.row < map->cells.rows; cell.row++) {
        for (cell.column = 0; cell.column < map->cells.columns; cell.column++, at++) {
            const float value = source(context, lam_cells_center(&map->cells, cell));
            if (is_aside) {
                map->spare[at] = value;
            } else {
                map->refreshed[at] = parts_of(value);
            }
        }
    }
    map->has_refresh = false;
    for (size_t i = 0; i < map->area; i++) {
        map->refreshed[i] = is_aside ? parts_of(map->spare[i]) : map->refreshed[i];
        map->has_refresh |= map->refreshed[i] != 0;
    }
}

/* Each cell, of four bytes, takes the value of the one that lies `by` from it. */
static void slide(const lam_cells *cells, void *plane, lam_cell by) {
    const size_t size = sizeof(uint32_t), row_bytes = (size_t)cells->columns * size;
    const size_t lost = (size_t)abs(by.column) * size;
    for (int32_t i = 0; i < cells->rows; i++) {
        const int32_t row = by.row >= 0 ? i : cells->rows - 1 - i;
        uint8_t *to = (uint8_t *)plane + (size_t)row * row_bytes;
        if (lost >= row_bytes || row + by.row < 0 || row + by.row >= cells->rows) {
            memset(to, 0, row_bytes);
            continue;
        }
        const uint8_t *from = (uint8_t *)plane + (size_t)(row + by.row) * row_bytes;
        memmove(to + (by.column < 0 ? lost : 0), from + (by.column < 0 ? 0 : lost),
                row_bytes - lost);
        memset(to + (by.column < 0 ? 0 : row_bytes - lost), 0, lost);
    }
}

void lami_influence_place(lam_influence *map, lam_cell shift) {
    map->shift.column = frame_floor(shift.column, -INFLUENCE_FARTHEST, INFLUENCE_FARTHEST);
    map->shift.row = frame_floor(shift.row, -INFLUENCE_FARTHEST, INFLUENCE_FARTHEST);
    map->cells.origin.x = map->def.origin.x + (float)map->shift.column * map->cells.cell_size.x;
    map->cells.origin.y = map->def.origin.y + (float)map->shift.row * map->cells.cell_size.y;
}

static int32_t shift_for(float coordinate, float origin, float cell_size, int32_t count) {
    const int32_t half = count / 2;
    return frame_floor(frame_measure(coordinate, origin, cell_size) - half, -INFLUENCE_FARTHEST,
                       INFLUENCE_FARTHEST);
}

lam_status lam_influence_center_on(lam_influence *map, lam_vec2 point, lam_error *error) {
    if (!map->def.moves || !lam_vec2_is_finite(point)) {
        return lam_error_set(error, LAM_INVALID,
                             "only an influence map that `moves` can, and only to a finite point");
    }
    const lam_cells *cells = &map->cells;
    const lam_cell shift = {
        shift_for(point.x, map->def.origin.x, cells->cell_size.x, cells->columns),
        shift_for(point.y, map->def.origin.y, cells->cell_size.y, cells->rows)};
    const lam_cell by = {shift.column - map->shift.column, shift.row - map->shift.row};
    if (by.column != 0 || by.row != 0) {
        slide(cells, map->refreshed, by);
        if (map->deposits) {
            slide(cells, map->deposits, by);
        }
        lami_influence_place(map, shift);
    }
    return LAM_OK;
}
