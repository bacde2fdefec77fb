#include "level_source.h"

#include <stdlib.h>
#include <string.h>

/* The map's usual passage must come to this many tiles: a lane, and most of a wall. */
static const float LEAST_PASSAGE = 2.66f;
static const float GOOD_PASSAGE = 6; /* and to this many, if the whole map still fits */

bool source_make(source *map, int32_t columns, int32_t rows) {
    const size_t count = (size_t)columns * (size_t)rows;
    *map = (source){map->arena,
                    columns,
                    rows,
                    lam_arena_allocate(map->arena, count, sizeof *map->ground),
                    1,
                    lam_arena_allocate(map->arena, count, sizeof *map->queue),
                    lam_arena_allocate(map->arena, count, sizeof *map->marks)};
    return map->ground && map->queue && map->marks;
}

int32_t source_flood(source *map, int32_t start, int32_t reach, int32_t goal) {
    const lam_cell middle = cell_in(map, start);
    int32_t count = 1;
    map->queue[0] = start;
    map->marks[start] = ++map->search;
    for (int32_t head = 0; head < count && map->queue[head] != goal; head++) {
        for (uint32_t i = 0; i < LAM_COUNT(LEVEL_STEPS); i++) {
            const int32_t next = step_in(map, map->queue[head], i);
            if (next != NO_CELL && map->marks[next] != map->search &&
                abs(cell_in(map, next).column - middle.column) <= reach &&
                abs(cell_in(map, next).row - middle.row) <= reach) {
                map->marks[next] = map->search;
                map->queue[count++] = next;
            }
        }
    }
    return count;
}

int32_t source_keep_largest(source *map) {
    int32_t most = 0;
    int32_t largest = 0;
    for (int32_t cell = 0; cell < map->columns * map->rows; cell++) {
        if (map->ground[cell] == MODEL_GRASS && map->marks[cell] == 0) {
            const int32_t count = source_flood(map, cell, INT32_MAX, NO_CELL);
            largest = count > most ? map->search : largest;
            most = most_of(most, count);
        }
    }
    for (int32_t cell = 0; cell < map->columns * map->rows; cell++) {
        if (map->ground[cell] == MODEL_GRASS && map->marks[cell] != largest) {
            map->ground[cell] = MODEL_FOREST;
        }
    }
    return most;
}

static model_plot bounds_of(const source *map) {
    model_plot box = {{map->columns, map->rows}, {0, 0}};
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        const lam_cell cell = cell_in(map, i);
        if (map->ground[i] == MODEL_GRASS) {
            box = (model_plot){
                {least_of(box.first.column, cell.column), least_of(box.first.row, cell.row)},
                {most_of(box.last.column, cell.column), cell.row}};
        }
    }
    return box;
}

/* Lowers each open cell's item in the queue to the length of its run along one line. */
static void measure_runs(source *map, int32_t first, int32_t step, int32_t length) {
    for (int32_t start = 0, end = 0; start < length; start = ++end) {
        while (end < length && map->ground[first + end * step] == MODEL_GRASS) {
            end++;
        }
        for (int32_t i = start; i < end; i++) {
            map->queue[first + i * step] = least_of(map->queue[first + i * step], end - start);
        }
    }
}

/* The median, over open cells, of the shorter of the row's and the column's run through each. */
static int32_t usual_passage(source *map, int32_t area) {
    int32_t counts[LAM_ANALYSIS_MAX_SIDE + 1] = {0};
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        map->queue[i] = map->ground[i] == MODEL_GRASS ? LAM_ANALYSIS_MAX_SIDE : 0;
    }
    for (int32_t row = 0; row < map->rows; row++) {
        measure_runs(map, row * map->columns, 1, map->columns);
    }
    for (int32_t column = 0; column < map->columns; column++) {
        measure_runs(map, column, map->columns, map->rows);
    }
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        counts[map->queue[i]]++;
    }
    int32_t width = 1;
    for (int32_t below = counts[1]; 2 * below < area; below += counts[width]) {
        width++;
    }
    return width;
}

/* Shrinks a box to so many cells a side at most, round the open cell nearest to its middle. */
static model_plot crop(const source *map, model_plot box, int32_t side) {
    lam_cell middle = box.first;
    int32_t nearest = INT32_MAX;
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        const lam_cell cell = cell_in(map, i);
        const int32_t distance = abs(2 * cell.column - box.first.column - box.last.column) +
                                 abs(2 * cell.row - box.first.row - box.last.row);
        if (map->ground[i] == MODEL_GRASS && distance < nearest) {
            nearest = distance;
            middle = cell;
        }
    }
    const lam_cell first = {
        most_of(box.first.column, least_of(middle.column - side / 2, box.last.column + 1 - side)),
        most_of(box.first.row, least_of(middle.row - side / 2, box.last.row + 1 - side))};
    return (model_plot){first,
                        {least_of(box.last.column, first.column + side - 1),
                         least_of(box.last.row, first.row + side - 1)}};
}

float source_frame(source *map, int32_t area) {
    model_plot box = bounds_of(map);
    const float longer =
        (float)(1 + most_of(box.last.column - box.first.column, box.last.row - box.first.row));
    const float passage = (float)usual_passage(map, area);
    const float wished = lam_min(sqrtf((float)area / USUAL_AREA), passage / GOOD_PASSAGE);
    const float whole = lam_clamp(wished, longer / MOST_ACROSS, longer / LEAST_ACROSS);
    const float scale = lam_min(whole, passage / LEAST_PASSAGE);
    box = crop(map, box, (int32_t)roundf(scale * MOST_ACROSS));

    const int32_t zoom = (int32_t)ceilf(1 / scale);
    const source file = *map;
    if (!source_make(map, (box.last.column - box.first.column + 1) * zoom,
                     (box.last.row - box.first.row + 1) * zoom)) {
        return 0;
    }
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        const lam_cell cell = cell_in(map, i);
        map->ground[i] = file.ground[(box.first.row + cell.row / zoom) * file.columns +
                                     box.first.column + cell.column / zoom];
    }
    map->scale = lam_max(scale * (float)zoom, 1);
    map->passage = passage / scale;
    source_keep_largest(map);
    return scale;
}
