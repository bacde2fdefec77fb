/* What cells and straight legs cost a traveller. */
#include "search.h"

static float danger_at(const tariff *rates, const lam_cells *cells, lam_cell cell) {
    const lam_vec2 center = lam_cells_center(cells, cell);
    return rates->caution * lam_max(lam_influence_sample(rates->danger, center, NULL), 0);
}

float lami_tariff_cell(const tariff *rates, lam_cell cell) {
    const lam_passage *passage = rates->passage;
    const float ground = passage->costs ? passage->costs[frame_index(&passage->cells, cell)] : 1;
    return fabsf(ground) + (rates->danger ? danger_at(rates, &passage->cells, cell) : 0);
}

/* One axis of a walk through the cells under a leg. Time runs from 0 to 1. */
typedef struct walk_axis {
    double start, change;
    int32_t cell, step;
    double next, period; /* when it leaves the cell, and how long it takes to cross one */
} walk_axis;

static walk_axis begin_walk(double place, double change, int32_t count, bool wraps) {
    place = wraps ? frame_lap(place, count) : place;
    const int32_t cell = frame_floor(place, -count - 1, 2 * count);
    if (change == 0) {
        return (walk_axis){place, change, cell, 0, HUGE_VAL, 0};
    }
    return (walk_axis){
        place,           change, cell, change > 0 ? 1 : -1, (cell + (change > 0) - place) / change,
        1 / fabs(change)};
}

/* A leg may skim a cell that its traveller could not stand in the middle of. There it pays as in
 * the nearest that it could. `x` and `y` say where, in cells from this one's centre. */
static float skimming_cost(const tariff *rates, lam_cell cell, double x, double y) {
    lam_cell nearest = cell;
    double least = HUGE_VAL;
    for (uint32_t heading = 0; heading < HEADINGS; heading++) {
        const lam_cell step = heading_step(heading);
        const lam_cell next = {cell.column + step.column, cell.row + step.row};
        const double squared =
            (x - step.column) * (x - step.column) + (y - step.row) * (y - step.row);
        if (squared < least && lam_passage_cost(rates->passage, next) != LAM_TERRAIN_BLOCKED) {
            least = squared;
            nearest = next;
        }
    }
    return least < HUGE_VAL ? lami_tariff_cell(rates, cell_wrapped(&rates->passage->cells, nearest))
                            : rates->terrain->range.most;
}

/* Where the walk is at a time, from its cell's centre. */
static double off_center(const walk_axis *axis, double time) {
    return axis->start + axis->change * time - axis->cell - 0.5;
}

static double mean_cost(const tariff *rates, lam_vec2 from, lam_vec2 offset, float *dearest) {
    const lam_cells *cells = &rates->passage->cells;
    const lam_vec2 size = cells->cell_size;
    walk_axis x = begin_walk(frame_measure(from.x, cells->origin.x, size.x),
                             (double)offset.x / (double)size.x, cells->columns, cells->wrap_x);
    walk_axis y = begin_walk(frame_measure(from.y, cells->origin.y, size.y),
                             (double)offset.y / (double)size.y, cells->rows, cells->wrap_y);
    /* A diagonal that misses a corner by a rounding does not enter the cell beside it. */
    const double sliver = 0x1p-10 * smaller(smaller(x.period, y.period), 1);
    double sum = 0, paid = 0, time = 0;
    float cost = 0;
    while (time < 1) {
        walk_axis *first = x.next < y.next ? &x : &y;
        const double until = smaller(first->next, 1), middle = (time + until) / 2;
        if (until - time > sliver) {
            const lam_cell cell = cell_wrapped(cells, (lam_cell){x.cell, y.cell});
            cost = lam_cells_contain(cells, cell) && !passage_is_blocked(rates->passage, cell)
                       ? lami_tariff_cell(rates, cell)
                       : skimming_cost(rates, cell, off_center(&x, middle), off_center(&y, middle));
            *dearest = lam_max(*dearest, cost);
            sum += (double)cost * (until - paid);
            paid = until;
        }
        time = until;
        first->cell += first->step;
        first->next += first->period;
    }
    return sum + (double)cost * (1 - paid);
}

double lami_tariff_leg(const tariff *rates, lam_vec2 from, lam_vec2 to, float *dearest) {
    const lam_terrain *terrain = rates->terrain;
    const lam_vec2 offset = lam_plane_offset(&terrain->plane, from, to);
    const double x = (double)offset.x, y = (double)offset.y;
    float most = 0;
    double mean = (double)terrain->range.most;
    if (tariff_varies(rates)) {
        mean = mean_cost(rates, from, offset, &most);
    }
    if (dearest) {
        *dearest = most;
    }
    return mean * sqrt(x * x + y * y);
}
