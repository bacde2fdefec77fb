/* The peer: libtcod's A*. It has one path object for many queries, a callback that reads a plain
 * array, and no query with a blocked end. Neither setting it up nor reading its path is timed. */
#include "paths.h"

#ifdef BENCH_HAS_LIBTCOD

#include <libtcod/path.h>

#include <stdlib.h>

#define DIAGONAL 1.4142135623730951

typedef struct open_cells {
    int columns;
    bool open[];
} open_cells;

static bool is_open(const open_cells *cells, int column, int row) {
    return cells->open[row * cells->columns + column];
}

/* Straight moves ask of the same two cells again, which is quicker than telling them apart. */
static float move_cost(int from_x, int from_y, int to_x, int to_y, void *user) {
    return is_open(user, to_x, to_y) && is_open(user, from_x, to_y) && is_open(user, to_x, from_y)
               ? 1
               : 0;
}

static double length_of(TCOD_path_t path, lam_cell at) {
    double length = 0;
    for (int i = 0; i < TCOD_path_size(path); i++) {
        const lam_cell was = at;
        TCOD_path_get(path, i, &at.column, &at.row);
        length += was.column != at.column && was.row != at.row ? DIAGONAL : 1;
    }
    return length;
}

static double answer(const bench_map *map, TCOD_path_t path, uint32_t first, uint32_t stride,
                     double *lengths) {
    double seconds = 0;
    for (uint32_t i = first; i < map->count; i += stride) {
        const lam_cell start = map->queries[i].start, goal = map->queries[i].goal;
        bool found =
            lam_terrain_cost(map->terrain, start) > 0 && lam_terrain_cost(map->terrain, goal) > 0;
        const double began = bench_seconds();
        found = found && TCOD_path_compute(path, start.column, start.row, goal.column, goal.row);
        seconds += bench_seconds() - began;
        lengths[i] = found ? length_of(path, start) : BENCH_NO_PATH;
    }
    return seconds;
}

double bench_libtcod(const bench_map *map, uint32_t first, uint32_t stride, double *lengths) {
    const lam_cells *frame = lam_terrain_cells(map->terrain);
    const int area = frame->columns * frame->rows;
    open_cells *cells = malloc(sizeof *cells + (size_t)area * sizeof(bool));
    if (!cells) {
        return 0;
    }
    cells->columns = frame->columns;
    for (int i = 0; i < area; i++) {
        cells->open[i] = map->tiles[i] == 0;
    }
    TCOD_path_t path = TCOD_path_new_using_function(frame->columns, frame->rows, move_cost, cells,
                                                    (float)DIAGONAL);
    double seconds = 0;
    if (path) {
        seconds = answer(map, path, first, stride, lengths);
        TCOD_path_delete(path);
    }
    free(cells);
    return seconds;
}

#else

double bench_libtcod(const bench_map *map, uint32_t first, uint32_t stride, double *lengths) {
    for (uint32_t i = first; i < map->count; i += stride) {
        lengths[i] = BENCH_NO_PATH;
    }
    return 0;
}

#endif
