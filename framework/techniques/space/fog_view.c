/* What one viewer sees, as rows of bits round its cell. */
#include "fog_map.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_ROWS = 2 * FOG_MIDDLE + 1,
    OPEN_VIEW_BITS = 6, /* with no walls, a view depends only on its range */
    WALLED_VIEW_BITS = 13,
};

static size_t view_size(const lam_fog *fog) {
    return 2 * (size_t)fog->reach + 2;
}

static uint64_t *shadow_of(const lam_fog *fog, int32_t column, int32_t row) {
    const size_t rows = (size_t)fog->reach + 1;
    return fog->shadows + ((size_t)row * (2 * rows - 1) + (size_t)(column + fog->reach)) * rows;
}

/* The cells at and beyond a wall whose lines from the viewer touch it. Rows on the viewer's other
 * side are the mirror image. */
static void cast_shadow(const lam_fog *fog, int32_t column, int32_t row) {
    uint64_t *shadow = shadow_of(fog, column, row);
    const int32_t first = column > 0 ? column : -fog->reach;
    const int32_t last = column < 0 ? column : fog->reach;
    for (int32_t y = row; y <= fog->reach; y++) {
        for (int32_t x = first; x <= last; x++) {
            shadow[y] |= (uint64_t)(2 * abs(column * y - row * x) <= abs(x) + y)
                         << (FOG_MIDDLE + x);
        }
    }
}

bool lami_fog_prepare_views(lam_fog *fog) {
    const size_t rows = (size_t)fog->reach + 1;
    fog->view_bits = OPEN_VIEW_BITS;
    while (fog->walls && fog->view_bits < WALLED_VIEW_BITS &&
           (size_t)1 << fog->view_bits < frame_area(&fog->cells)) {
        fog->view_bits++;
    }
    fog->views =
        lam_arena_allocate(&fog->arena, view_size(fog) << fog->view_bits, sizeof(uint64_t));
    if (!fog->views || !fog->walls) {
        return fog->views != NULL;
    }
    fog->solid =
        lam_arena_allocate(&fog->arena, fog->strips * (size_t)fog->cells.rows, sizeof(uint64_t));
    fog->shadows = lam_arena_allocate(&fog->arena, rows * (2 * rows - 1) * rows, sizeof(uint64_t));
    for (int32_t row = 0; fog->shadows && row <= fog->reach; row++) {
        for (int32_t column = -fog->reach; column <= fog->reach; column++) {
            cast_shadow(fog, column, row);
        }
    }
    return fog->solid && fog->shadows;
}

/* The walls of one row, with `column` at the middle bit. Beyond an edge all is solid. */
static uint64_t walls_round(const lam_fog *fog, int32_t column, int32_t row) {
    const lam_cells *cells = &fog->cells;
    row = cells->wrap_y ? frame_wrap(row, cells->rows) : row;
    if (row < 0 || row >= cells->rows) {
        return UINT64_MAX;
    }
    const uint64_t *words = fog->solid + (size_t)row * fog->strips;
    const int32_t first = column - FOG_MIDDLE;
    const uint32_t shift = (uint32_t)first % FOG_WORD;
    const int32_t strip = (first - (int32_t)shift) / FOG_WORD;
    uint64_t bits = strip >= 0 ? words[strip] >> shift : 0;
    if (shift != 0 && (size_t)strip + 1 < fog->strips) {
        bits |= words[strip + 1] << (FOG_WORD - shift);
    }
    const bool overhangs = column < fog->reach || column + fog->reach >= cells->columns;
    for (int32_t x = -fog->reach; overhangs && x <= fog->reach; x++) {
        if (column + x < 0 || column + x >= cells->columns) {
            const int32_t at = frame_wrap(column + x, cells->columns);
            bits |= (cells->wrap_x ? words[at / FOG_WORD] >> at % FOG_WORD & 1 : 1)
                    << (FOG_MIDDLE + x);
        }
    }
    return bits;
}

/* `walls`, `disc` and `open` point at the viewer's row, and `way` is 1 or -1. */
static void shade_half(const lam_fog *fog, const uint64_t *walls, const uint64_t *disc,
                       int32_t radius, ptrdiff_t way, uint64_t *open) {
    const uint64_t middle = (uint64_t)1 << FOG_MIDDLE;
    const uint64_t before = middle - 1, after = ~(before | middle);
    uint64_t hidden[FOG_MIDDLE + 1] = {0};
    for (int32_t y = 0; y <= radius; y++) {
        /* A wall adds nothing if each of its faces toward the viewer lies against another. */
        const uint64_t row = walls[way * y];
        const uint64_t flanked = (row << 1 & after) | (row >> 1 & before) | middle;
        const uint64_t fronted = y > 0 ? walls[way * (y - 1)] : UINT64_MAX;
        for (uint64_t faces = row & disc[y] & ~(flanked & fronted); faces; faces &= faces - 1) {
            const uint64_t *shadow = shadow_of(fog, lowest_bit(faces) - FOG_MIDDLE, y);
            for (int32_t far = y; far <= radius; far++) {
                hidden[far] |= shadow[far];
            }
        }
        open[way * y] = disc[y] & ~row & ~hidden[y];
    }
}

static int32_t whole_root(uint32_t square) {
    return (int32_t)sqrtf((float)square);
}

static void make_view(const lam_fog *fog, lam_cell cell, uint32_t square, uint64_t *view) {
    const int32_t radius = whole_root(square);
    uint64_t *disc = view + radius;
    for (int32_t y = 0; y <= radius; y++) {
        const int32_t half = whole_root(square - (uint32_t)(y * y));
        disc[y] = disc[-y] = (((uint64_t)2 << 2 * half) - 1) << (FOG_MIDDLE - half);
    }
    if (!fog->walls) {
        return;
    }
    uint64_t wall_rows[MAX_ROWS] = {0}, open_rows[MAX_ROWS + 2] = {0};
    uint64_t *walls = wall_rows + FOG_MIDDLE, *open = open_rows + FOG_MIDDLE + 1;
    for (int32_t y = -radius; y <= radius; y++) {
        walls[y] = walls_round(fog, cell.column, cell.row + y);
    }
    walls[0] &= ~((uint64_t)1 << FOG_MIDDLE);
    shade_half(fog, walls, disc, radius, 1, open);
    shade_half(fog, walls, disc, radius, -1, open);
    for (int32_t y = -radius; y <= radius; y++) {
        disc[y] &= open[y] | (walls[y] & (open[y] << 1 | open[y] >> 1 | open[y - 1] | open[y + 1]));
    }
}

static const uint64_t *find_view(const lam_fog *fog, lam_cell cell, uint32_t square) {
    const uint64_t place = fog->walls ? frame_index(&fog->cells, cell) : 0;
    const uint64_t key = place << 16 | (square + 1);
    const uint64_t golden = 0x9E3779B97F4A7C15u;
    uint64_t *kept = fog->views + (size_t)(key * golden >> (64 - fog->view_bits)) * view_size(fog);
    if (kept[0] != key) {
        kept[0] = key;
        make_view(fog, cell, square, kept + 1);
    }
    return kept + 1;
}

/* What falls beyond the last column is dropped when the look ends. */
static void lay(const lam_fog *fog, uint64_t *bits, const uint64_t *view, lam_cell cell,
                int32_t radius) {
    const int32_t rows = fog->cells.rows;
    const int32_t top = cell.row > radius ? cell.row - radius : 0;
    const int32_t count = (cell.row + radius < rows ? cell.row + radius + 1 : rows) - top;
    const uint32_t shift = (uint32_t)(cell.column - FOG_MIDDLE) % FOG_WORD;
    const int32_t strip = (cell.column - FOG_MIDDLE - (int32_t)shift) / FOG_WORD;
    const int32_t middle = (int32_t)shift + FOG_MIDDLE;
    if (count <= 0) {
        return;
    }
    const uint64_t *restrict from = view + (top - (cell.row - radius));
    if (middle - radius < FOG_WORD && (size_t)strip < fog->strips) {
        uint64_t *restrict to = bits + (size_t)strip * (size_t)rows + top;
        for (int32_t i = 0; i < count; i++) {
            to[i] |= from[i] << shift;
        }
    }
    if (middle + radius >= FOG_WORD && (size_t)strip + 1 < fog->strips) {
        uint64_t *restrict to = bits + ((size_t)strip + 1) * (size_t)rows + top;
        for (int32_t i = 0; i < count; i++) {
            to[i] |= from[i] >> (FOG_WORD - shift);
        }
    }
}

/* Lays a view once for each lap of the map that it reaches. */
static void lay_laps(const lam_fog *fog, uint64_t *bits, const uint64_t *view, lam_cell cell,
                     int32_t radius) {
    const lam_cells *cells = &fog->cells;
    const int32_t across = cells->wrap_x ? radius / cells->columns + 1 : 0;
    const int32_t down = cells->wrap_y ? radius / cells->rows + 1 : 0;
    for (int32_t y = -down; y <= down; y++) {
        for (int32_t x = -across; x <= across; x++) {
            const lam_cell image = {cell.column + x * cells->columns, cell.row + y * cells->rows};
            lay(fog, bits, view, image, radius);
        }
    }
}

void lam_fog_begin(lam_fog *fog) {
    const size_t row_bytes = fog->strips * sizeof(uint64_t);
    const size_t bytes = row_bytes * (size_t)fog->cells.rows;
    /* A grid's rows lie one after another. */
    if (fog->walls && memcmp(fog->solid, lam_grid_row(fog->walls, 0), bytes) != 0) {
        memcpy(fog->solid, lam_grid_row(fog->walls, 0), bytes);
        for (size_t i = 0; i < (size_t)1 << fog->view_bits; i++) {
            fog->views[i * view_size(fog)] = 0;
        }
    }
    for (uint32_t team = 0; team < fog->team_count; team++) {
        memset(fog->teams[team].next, 0, bytes);
    }
}

void lam_fog_add(lam_fog *fog, const lam_viewer *viewer) {
    const lam_cell cell = lam_cells_at(&fog->cells, viewer->position);
    if (viewer->team >= fog->team_count || !(viewer->range >= 0) ||
        !lam_cells_contain(&fog->cells, cell)) {
        return;
    }
    const float range = lam_min(viewer->range / fog->cells.cell_size.x, fog->longest);
    const uint32_t square = (uint32_t)(range * range);
    const uint64_t *view = find_view(fog, cell, square);
    (fog->cells.wrap_x || fog->cells.wrap_y ? lay_laps : lay)(fog, fog->teams[viewer->team].next,
                                                              view, cell, whole_root(square));
}
