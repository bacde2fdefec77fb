/* The nearest open cell to a point. Rows are tried outward from it, a run of open cells at a time.
 */
#include "terrain_map.h"

typedef struct nearest_hunt {
    const lam_passage *passage;
    uint32_t region;
    double x, y;  /* in cells, such that centres are whole numbers */
    double limit; /* the squared distance to match, or once a cell is found, to beat */
    bool found;
    lam_cell cell;
} nearest_hunt;

static bool is_wanted(const nearest_hunt *hunt, lam_cell cell) {
    return hunt->region == 0 || lami_region_at(hunt->passage, cell) == hunt->region;
}

static void offer(nearest_hunt *hunt, lam_cell cell, double x, double rise_squared) {
    const double run = (cell.column - x) * (double)hunt->passage->cells.cell_size.x;
    const double squared = run * run + rise_squared;
    if (squared < hunt->limit || (squared == hunt->limit && !hunt->found)) {
        hunt->limit = squared;
        hunt->found = true;
        hunt->cell = cell;
    }
}

/* The nearest cell on each side of `x`, which may lie outside the row. */
static void try_row(nearest_hunt *hunt, int32_t row, double x, double rise_squared) {
    const lam_cells *cells = &hunt->passage->cells;
    const uint64_t *line = lines_at(&hunt->passage->rows, row);
    const double reach = sqrt(fmax(hunt->limit - rise_squared, 0)) / (double)cells->cell_size.x + 1;
    const int32_t first = frame_floor(x - reach, 0, cells->columns);
    const int32_t last = frame_ceiling(x + reach, -1, cells->columns - 1);
    const int32_t middle = frame_floor(x, -1, cells->columns - 1);

    int32_t column = line_find_back(line, first, middle, false);
    while (column >= first && !is_wanted(hunt, (lam_cell){column, row})) {
        column = line_find_back(line, first, line_find_back(line, first, column, true), false);
    }
    if (column >= first) {
        offer(hunt, (lam_cell){column, row}, x, rise_squared);
    }
    column = line_find(line, middle + 1, last, false);
    while (column <= last && !is_wanted(hunt, (lam_cell){column, row})) {
        column = line_find(line, line_find(line, column, last, true), last, false);
    }
    if (column <= last) {
        offer(hunt, (lam_cell){column, row}, x, rise_squared);
    }
}

/* Returns whether the row exists, and is near enough to matter. */
static bool visit_row(nearest_hunt *hunt, int32_t row) {
    const lam_cells *cells = &hunt->passage->cells;
    const double rise = (row - hunt->y) * (double)cells->cell_size.y;
    row = cell_wrapped(cells, (lam_cell){0, row}).row;
    if (row < 0 || row >= cells->rows || rise * rise > hunt->limit) {
        return false;
    }
    try_row(hunt, row, hunt->x, rise * rise);
    if (cells->wrap_x) {
        try_row(hunt, row, hunt->x - cells->columns, rise * rise);
        try_row(hunt, row, hunt->x + cells->columns, rise * rise);
    }
    return true;
}

bool lami_passage_nearest(const lam_passage *passage, lam_vec2 point, double range, uint32_t region,
                          lam_cell *found) {
    const lam_cells *cells = &passage->cells;
    const double x = frame_measure(point.x, cells->origin.x, cells->cell_size.x) - 0.5;
    const double y = frame_measure(point.y, cells->origin.y, cells->cell_size.y) - 0.5;
    nearest_hunt hunt = {passage, region, cells->wrap_x ? frame_lap(x, cells->columns) : x,
                         cells->wrap_y ? frame_lap(y, cells->rows) : y, range * range};
    const int32_t middle = frame_floor(hunt.y, -1, cells->rows - 1);
    bool more = true;
    for (int32_t i = 0; more && i < cells->rows; i++) {
        more = visit_row(&hunt, middle - i);
        more = visit_row(&hunt, middle + 1 + i) || more;
    }
    if (hunt.found) {
        *found = hunt.cell;
    }
    return hunt.found;
}

bool lam_passage_nearest(const lam_passage *passage, lam_vec2 point, float range, lam_cell *found) {
    if (!lam_vec2_is_finite(point)) {
        return false;
    }
    const lam_cell own = lam_cells_at(&passage->cells, point);
    if (!passage_is_blocked(passage, own)) {
        *found = own;
        return true;
    }
    return range > 0 && lami_passage_nearest(passage, point, (double)range, 0, found);
}
