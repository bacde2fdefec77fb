/* Reading an influence map: one cell, a point between cells, or the best cell nearby. */
#include "influence_map.h"

/* A map as one asker sees it. */
typedef struct reader {
    const lam_influence *map;
    uint32_t flags; /* to count */
    bool leaves_out;
    footprint left_out;
} reader;

static void start_reading(reader *view, const lam_influence *map, const lam_stamp *without,
                          uint32_t flags) {
    view->map = map;
    view->flags = flags != 0 ? flags : UINT32_MAX;
    view->leaves_out = without && lam_influence_check(map, without, NULL) == LAM_OK;
    if (view->leaves_out) {
        view->left_out = lami_footprint_make(map, without);
    }
}

static uint32_t read_flags(const reader *view, lam_cell cell) {
    const lam_influence *map = view->map;
    const size_t at = frame_index(&map->cells, cell);
    const bool is_own = view->leaves_out && lami_footprint_amount(map, &view->left_out, cell) != 0;
    const uint32_t own = is_own ? view->left_out.flags : 0;
    uint32_t flags = map->refreshed[at];
    for (uint32_t bit = 0; bit < map->def.flag_count; bit++) {
        flags |= (uint32_t)(map->stamped[at + bit * map->area] != ((own >> bit) & 1)) << bit;
    }
    return flags & view->flags;
}

static float count_flags(uint32_t flags) {
    uint32_t count = 0;
    for (; flags != 0; flags &= flags - 1) {
        count++;
    }
    return (float)count;
}

static inline float read_value(const reader *view, lam_cell cell) {
    const lam_influence *map = view->map;
    if (influence_has_flags(map)) {
        return count_flags(read_flags(view, cell));
    }
    const size_t at = frame_index(&map->cells, cell);
    return influence_value_at(
        map, at, view->leaves_out ? lami_footprint_amount(map, &view->left_out, cell) : 0);
}

float lam_influence_value(const lam_influence *map, lam_cell cell) {
    reader view;
    start_reading(&view, map, NULL, 0);
    return lam_cells_contain(&map->cells, cell) ? read_value(&view, cell) : 0;
}

uint32_t lam_influence_flags(const lam_influence *map, lam_cell cell, const lam_stamp *without) {
    reader view;
    start_reading(&view, map, without, 0);
    return influence_has_flags(map) && lam_cells_contain(&map->cells, cell)
               ? read_flags(&view, cell)
               : 0;
}

/* One axis of a map, and a point on it. */
typedef struct ruler {
    double place; /* in cells, where the centre of cell i is at i */
    int32_t count;
    bool wraps;
    float cell_size;
} ruler;

static ruler measure(float coordinate, float origin, float cell_size, int32_t count, bool wraps) {
    const double place = frame_measure(coordinate, origin, cell_size);
    return (ruler){(wraps ? frame_lap(place, count) : place) - 0.5, count, wraps, cell_size};
}

static ruler measure_x(const lam_cells *cells, lam_vec2 point) {
    return measure(point.x, cells->origin.x, cells->cell_size.x, cells->columns, cells->wrap_x);
}

static ruler measure_y(const lam_cells *cells, lam_vec2 point) {
    return measure(point.y, cells->origin.y, cells->cell_size.y, cells->rows, cells->wrap_y);
}

static int32_t onto_map(const ruler *axis, int32_t index) {
    return axis->wraps ? frame_wrap(index, axis->count) : frame_floor(index, 0, axis->count - 1);
}

static float sample_anywhere(const lam_influence *map, lam_vec2 point, const lam_stamp *without) {
    const ruler x = measure_x(&map->cells, point);
    const ruler y = measure_y(&map->cells, point);
    if (!(x.place >= -0.5 && (x.wraps || x.place < x.count - 0.5) && y.place >= -0.5 &&
          (y.wraps || y.place < y.count - 0.5))) {
        return 0;
    }
    reader view;
    start_reading(&view, map, without, 0);
    const int32_t column = frame_floor(x.place, -1, x.count);
    const int32_t row = frame_floor(y.place, -1, y.count);
    float rows[2];
    for (int32_t i = 0; i < 2; i++) {
        const lam_cell first = {onto_map(&x, column), onto_map(&y, row + i)};
        const lam_cell second = {onto_map(&x, column + 1), first.row};
        rows[i] = lam_lerp(read_value(&view, first), read_value(&view, second),
                           (float)(x.place - column));
    }
    return lam_lerp(rows[0], rows[1], (float)(y.place - row));
}

/* The four cells about a point, row by row. */
typedef struct square {
    lam_cell corner;
    size_t at[4];
    lam_vec2 within; /* from 0 to 1 between their centres */
} square;

/* False beyond the outermost centres. */
static inline bool find_square(const lam_cells *cells, lam_vec2 point, square *found) {
    const double x = frame_measure(point.x, cells->origin.x, cells->cell_size.x) - 0.5;
    const double y = frame_measure(point.y, cells->origin.y, cells->cell_size.y) - 0.5;
    if (!(x >= 0 && x < cells->columns - 1 && y >= 0 && y < cells->rows - 1)) {
        return false;
    }
    const lam_cell corner = {(int32_t)x, (int32_t)y};
    const size_t above = frame_index(cells, corner), below = above + (size_t)cells->columns;
    *found = (square){corner,
                      {above, above + 1, below, below + 1},
                      {(float)(x - corner.column), (float)(y - corner.row)}};
    return true;
}

/* As lami_stamp_square(), or false if no stencil serves. */
static inline bool read_stencil(const lam_influence *map, const lam_stamp *stamp, lam_cell corner,
                                uint32_t amounts[4]) {
    lam_cell home;
    const stencil *kept = stencil_find(&map->stencils, &map->cells, stamp, &home);
    if (!kept) {
        return false;
    }
    const int32_t x = corner.column - home.column + STENCIL_MARGIN;
    const int32_t y = corner.row - home.row + STENCIL_MARGIN;
    const bool is_near = x >= 0 && x < STENCIL_SIDE - 1 && y >= 0 && y < STENCIL_SIDE - 1;
    for (int32_t i = 0; i < 4; i++) {
        amounts[i] = is_near ? kept->parts[y + i / 2][x + i % 2] : 0;
    }
    return true;
}

float lam_influence_sample(const lam_influence *map, lam_vec2 point, const lam_stamp *without) {
    /* Paths ask about every cell that they touch, so the usual case is kept short. */
    if (!without && !map->has_stamps && !map->has_refresh && !map->has_deposits) {
        return 0;
    }
    square near;
    if (influence_has_flags(map) || !find_square(&map->cells, point, &near)) {
        return sample_anywhere(map, point, without);
    }
    uint32_t own[4] = {0};
    if (without && !read_stencil(map, without, near.corner, own)) {
        lami_stamp_square(map, without, near.corner, own);
    }
    float values[4];
    for (uint32_t i = 0; i < LAM_COUNT(values); i++) {
        const size_t at = near.at[i];
        const uint32_t parts = (map->has_stamps ? map->stamped[at] : 0) +
                               (map->has_refresh ? map->refreshed[at] : 0) - own[i];
        values[i] =
            (float)(int32_t)parts / INFLUENCE_PARTS + (map->has_deposits ? map->deposits[at] : 0);
    }
    return lam_lerp(lam_lerp(values[0], values[1], near.within.x),
                    lam_lerp(values[2], values[3], near.within.x), near.within.y);
}

LAM_ALWAYS_INLINE void fetch_both(const void *first, const void *second) {
    lam_prefetch(first, 1);
    lam_prefetch(second, 1);
}

void lam_influence_prefetch(const lam_influence *map, lam_vec2 point) {
    square near;
    if (influence_has_flags(map) || !find_square(&map->cells, point, &near)) {
        return;
    }
    /* The right-hand cells seldom lie on other cache lines. */
    const size_t above = near.at[0], below = near.at[2];
    if (map->has_stamps) {
        fetch_both(map->stamped + above, map->stamped + below);
    }
    if (map->has_refresh) {
        fetch_both(map->refreshed + above, map->refreshed + below);
    }
    if (map->has_deposits) {
        fetch_both(map->deposits + above, map->deposits + below);
    }
}

/* Cells along one axis, not yet wrapped. */
typedef struct extent {
    int32_t first, last;
} extent;

/* The cells whose centres are within `reach` cells of a place: each once, by the shortest way. */
static extent around(const ruler *axis, double place, double reach) {
    if (!axis->wraps) {
        return (extent){frame_ceiling(place - reach, 0, axis->count),
                        frame_floor(place + reach, -1, axis->count - 1)};
    }
    const int32_t least = frame_ceiling(place - axis->count / 2.0, -axis->count, axis->count);
    const int32_t most = least + axis->count - 1;
    return (extent){frame_ceiling(place - reach, least, most + 1),
                    frame_floor(place + reach, least - 1, most)};
}

typedef struct spot_search {
    const lam_spot_query *query;
    reader view;
    ruler x, y;
    lam_cell home;
    int32_t near_columns, near_rows;
    lam_spot best;
} spot_search;

static bool start_search(spot_search *search, const lam_influence *map,
                         const lam_spot_query *query) {
    *search = (spot_search){.query = query};
    if (!query || !lam_vec2_is_finite(query->center) || !(query->range >= 0) ||
        !(query->neighborhood >= 0) || !(query->distance_cost >= 0) ||
        !isfinite(query->distance_cost)) {
        return false;
    }
    const lam_cells *cells = &map->cells;
    start_reading(&search->view, map, query->without, query->flags);
    search->x = measure_x(cells, query->center);
    search->y = measure_y(cells, query->center);
    search->home = lam_cells_at(cells, query->center);
    search->near_columns =
        frame_floor((double)(query->neighborhood / cells->cell_size.x), 0, cells->columns);
    search->near_rows =
        frame_floor((double)(query->neighborhood / cells->cell_size.y), 0, cells->rows);
    return true;
}

/* In doubles, so that cells with equal surroundings tie wherever the seams fall. */
static float mean_around(const spot_search *search, lam_cell cell) {
    const extent columns = around(&search->x, cell.column, search->near_columns);
    const extent rows = around(&search->y, cell.row, search->near_rows);
    double sum = 0;
    for (int32_t y = rows.first; y <= rows.last; y++) {
        const int32_t row = frame_wrap(y, search->y.count);
        for (int32_t x = columns.first; x <= columns.last; x++) {
            sum +=
                (double)read_value(&search->view, (lam_cell){frame_wrap(x, search->x.count), row});
        }
    }
    return (float)(sum / ((columns.last - columns.first + 1) * (rows.last - rows.first + 1)));
}

static void consider(spot_search *search, int32_t x, int32_t y) {
    const lam_spot_query *query = search->query;
    const lam_cell cell = {frame_wrap(x, search->x.count), frame_wrap(y, search->y.count)};
    const lam_vec2 offset = {(float)(x - search->x.place) * search->x.cell_size,
                             (float)(y - search->y.place) * search->y.cell_size};
    const float distance = lam_vec2_length(offset);
    if (distance > query->range && !lam_cell_equal(cell, search->home)) {
        return;
    }
    const float value = search->near_columns > 0 || search->near_rows > 0
                            ? mean_around(search, cell)
                            : read_value(&search->view, cell);
    const float cost = (query->greatest ? -value : value) + query->distance_cost * distance;
    const lam_spot *best = &search->best;
    const bool is_better = !best->found || cost < best->cost ||
                           (cost == best->cost && distance < lam_vec2_length(best->offset));
    if (is_better && (!query->accept || query->accept(query->user, offset))) {
        search->best = (lam_spot){true,   cell,  lam_cells_center(&search->view.map->cells, cell),
                                  offset, value, cost};
    }
}

lam_spot lam_influence_best(const lam_influence *map, const lam_spot_query *query) {
    spot_search search;
    if (start_search(&search, map, query)) {
        /* One cell more takes in the center's own, and any that rounding puts in range. */
        const extent columns =
            around(&search.x, search.x.place, (double)(query->range / search.x.cell_size) + 1);
        const extent rows =
            around(&search.y, search.y.place, (double)(query->range / search.y.cell_size) + 1);
        for (int32_t y = rows.first; y <= rows.last; y++) {
            for (int32_t x = columns.first; x <= columns.last; x++) {
                consider(&search, x, y);
            }
        }
    }
    return search.best;
}

/* The copy of a cell that is nearest to the ruler's point. */
static int32_t nearest_copy(const ruler *axis, int32_t index) {
    const int32_t first = around(axis, axis->place, HUGE_VAL).first;
    return first + frame_wrap(index - first, axis->count);
}

lam_spot lam_influence_judge(const lam_influence *map, const lam_spot_query *query,
                             lam_vec2 point) {
    spot_search search;
    const lam_cell cell = lam_cells_at(&map->cells, point);
    if (start_search(&search, map, query) && lam_cells_contain(&map->cells, cell)) {
        consider(&search, nearest_copy(&search.x, cell.column), nearest_copy(&search.y, cell.row));
    }
    return search.best;
}
