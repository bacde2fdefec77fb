#include "land.h"

#include "support/harness.h"

#include <string.h>

static int32_t below(land *made, int32_t bound) {
    return (int32_t)lam_random_below(&made->dice, (uint32_t)bound);
}

static bool one_in(land *made, int32_t count) {
    return below(made, count) == 0;
}

lam_vec2 land_point(land *made) {
    const lam_cells *cells = lam_terrain_cells(made->terrain);
    const float x = lam_random_range(&made->dice, 0, (float)cells->columns);
    const float y = lam_random_range(&made->dice, 0, (float)cells->rows);
    return lam_vec2_make(cells->origin.x + x * cells->cell_size.x,
                         cells->origin.y + y * cells->cell_size.y);
}

const lam_passage *land_passage(const land *made) {
    return lam_terrain_passage(made->terrain, made->def.radius, NULL);
}

static void paint(land *made) {
    const lam_vec2 size = lam_terrain_cells(made->terrain)->cell_size;
    const lam_vec2 least = land_point(made);
    const bool lying = one_in(made, 2);
    const float length = one_in(made, 2) ? 0.01f : lam_random_range(&made->dice, 0, 9);
    const float width = one_in(made, 3) ? 1.5f : 0.01f;
    const lam_vec2 most = {least.x + (lying ? length : width) * size.x,
                           least.y + (lying ? width : length) * size.y};
    const float open = made->weighted ? lam_random_range(&made->dice, 0.3f, 6) : 1;
    const float cost = one_in(made, 2) ? LAM_TERRAIN_BLOCKED : open;
    REQUIRE(lam_terrain_fill_rectangle(made->terrain, least, most, cost, NULL) == LAM_OK);
}

static void imperil(land *made) {
    const float size = lam_terrain_cells(made->terrain)->cell_size.x;
    lam_stamp stamp = {.position = land_point(made), .radius = size, .reach = 2 * size};
    stamp.strength = lam_random_range(&made->dice, -3, 4);
    REQUIRE((one_in(made, 2) ? lam_influence_stamp : lam_influence_deposit)(made->danger, &stamp,
                                                                            NULL) == LAM_OK);
}

void land_edit(land *made) {
    if (made->def.caution > 0 && one_in(made, 2)) {
        imperil(made);
    } else {
        paint(made);
    }
}

static void make_maps(land *made, lam_allocator allocator) {
    lam_terrain_def def = {.cell_size = {1, 1}, .allocator = allocator};
    def.columns = 1 + below(made, LAND_MOST_SIDE);
    def.rows = one_in(made, 4) ? 1 + below(made, LAND_MOST_SIDE) : 16 + below(made, 12);
    def.wrap_x = one_in(made, 4);
    def.wrap_y = one_in(made, 4);
    if (one_in(made, 2)) {
        def.cell_size = lam_vec2_make(16, one_in(made, 2) ? 16 : 12);
        def.origin = lam_vec2_make(-100, 36);
    }
    made->terrain = lam_terrain_create(&def, NULL);
    const lam_vec2 size = {(float)def.columns * def.cell_size.x, (float)def.rows * def.cell_size.y};
    made->plane = (lam_plane){def.origin, {def.wrap_x ? size.x : 0, def.wrap_y ? size.y : 0}};
    const float grain = lam_random_range(&made->dice, 0.6f, 3);
    made->danger = lam_influence_create(
        &(lam_influence_def){LAM_INFLUENCE_CONTROL, def.origin, size, grain * def.cell_size.x,
                             def.wrap_x, def.wrap_y, .allocator = allocator},
        NULL);
    REQUIRE(made->terrain && made->danger);
}

void land_make(land *made, uint32_t seed, bool flee, lam_allocator allocator) {
    *made = (land){lam_random_make(seed, 0)};
    make_maps(made, allocator);
    const lam_cells *cells = lam_terrain_cells(made->terrain);
    const float size = cells->cell_size.y;
    made->weighted = one_in(made, 2);
    made->def = (lam_flow_def){made->goals, (uint32_t)(1 + below(made, LAND_MOST_GOALS))};
    made->def.radius = size * lam_random_range(&made->dice, 0.05f, one_in(made, 3) ? 1.5f : 0.5f);
    made->def.caution = one_in(made, 3) ? 2 : 0;
    made->def.snap = one_in(made, 2) ? 3 * size : 0;
    made->def.range = one_in(made, 4) ? size * lam_random_range(&made->dice, 3, 20) : 0;
    made->def.flee = flee;
    for (uint32_t i = 0; i < made->def.goal_count; i++) {
        made->goals[i].position = land_point(made);
        made->goals[i].cost = one_in(made, 2) ? size * lam_random_range(&made->dice, 0, 8) : 0;
    }
    for (int32_t i = below(made, 1 + cells->columns * cells->rows / 6); i > 0; i--) {
        land_edit(made);
    }
    made->flow = lam_flow_create(made->terrain, made->danger, NULL);
    REQUIRE(lam_flow_aim(made->flow, &made->def, NULL) == LAM_OK);
}

void land_release(land *made) {
    lam_flow_destroy(made->flow);
    lam_influence_destroy(made->danger);
    lam_terrain_destroy(made->terrain);
}

/* ---- The plain search ---- */

static lam_cell shifted(const lam_cells *cells, lam_cell cell, int32_t columns, int32_t rows) {
    cell = (lam_cell){cell.column + columns, cell.row + rows};
    return (lam_cell){cells->wrap_x ? (cell.column + cells->columns) % cells->columns : cell.column,
                      cells->wrap_y ? (cell.row + cells->rows) % cells->rows : cell.row};
}

static double ground(const land *made, const lam_passage *passage, lam_cell cell) {
    const float cost = lam_passage_cost(passage, cell);
    if (cost == LAM_TERRAIN_BLOCKED || made->def.caution == 0 || made->def.flee) {
        return cost == LAM_TERRAIN_BLOCKED ? HUGE_VAL : (double)cost;
    }
    const lam_vec2 center = lam_cells_center(lam_passage_cells(passage), cell);
    const float danger = lam_influence_sample(made->danger, center, NULL);
    return (double)cost + (double)made->def.caution * fmax((double)danger, 0);
}

double land_move(const land *made, lam_cell from, int32_t columns, int32_t rows) {
    const lam_passage *passage = land_passage(made);
    const lam_cells *cells = lam_passage_cells(passage);
    if (lam_passage_cost(passage, shifted(cells, from, columns, 0)) == LAM_TERRAIN_BLOCKED ||
        lam_passage_cost(passage, shifted(cells, from, 0, rows)) == LAM_TERRAIN_BLOCKED) {
        return HUGE_VAL;
    }
    return hypot(columns * (double)cells->cell_size.x, rows * (double)cells->cell_size.y) *
           (ground(made, passage, from) +
            ground(made, passage, shifted(cells, from, columns, rows))) /
           2;
}

/* The goal's own cell, or the nearest if a body can stand there or `snap` allows it. */
static bool place(const land *made, lam_vec2 goal, lam_cell *cell) {
    const lam_passage *passage = land_passage(made);
    const float slack = made->def.radius + lam_vec2_length(lam_passage_cells(passage)->cell_size);
    return lam_passage_nearest(passage, goal, made->def.snap, cell) ||
           (lam_terrain_is_clear(made->terrain, goal, goal, made->def.radius) &&
            lam_passage_nearest(passage, goal, slack, cell));
}

void land_costs(const land *made, double *costs) {
    const lam_cells *cells = lam_passage_cells(land_passage(made));
    const int32_t count = cells->columns * cells->rows;
    int32_t open[LAND_MOST_CELLS + 1] = {0}, open_count = 0;
    for (int32_t i = 0; i < count; i++) {
        costs[i] = HUGE_VAL;
    }
    for (uint32_t i = 0; i < made->def.goal_count; i++) {
        lam_cell cell;
        if (place(made, made->goals[i].position, &cell)) {
            const int32_t index = cell.row * cells->columns + cell.column;
            open[open_count] = index;
            open_count += costs[index] == HUGE_VAL;
            costs[index] = fmin(costs[index], (double)made->goals[i].cost);
        }
    }
    while (open_count > 0) {
        int32_t best = 0;
        for (int32_t i = 1; i < open_count; i++) {
            best = costs[open[i]] < costs[open[best]] ? i : best;
        }
        const int32_t index = open[best];
        open[best] = open[--open_count];
        const lam_cell from = {index % cells->columns, index / cells->columns};
        for (int32_t way = 0; way < 9; way++) {
            const int32_t columns = way % 3 - 1, rows = way / 3 - 1;
            const double cost = costs[index] + land_move(made, from, columns, rows);
            const lam_cell to = shifted(cells, from, columns, rows);
            const int32_t other = to.row * cells->columns + to.column;
            if (cost < HUGE_VAL && cost < costs[other]) {
                if (costs[other] == HUGE_VAL) {
                    open[open_count++] = other;
                }
                costs[other] = cost;
            }
        }
    }
}

lam_terrain *land_drawn(const char *const *rows, uint32_t row_count) {
    const int32_t columns = (int32_t)strlen(rows[0]);
    lam_terrain *terrain =
        lam_terrain_create(&(lam_terrain_def){columns, (int32_t)row_count}, NULL);
    REQUIRE(terrain);
    for (lam_cell cell = {0, 0}; cell.row < (int32_t)row_count; cell.row++) {
        for (cell.column = 0; cell.column < columns; cell.column++) {
            lam_terrain_set(terrain, cell,
                            rows[cell.row][cell.column] == '#' ? LAM_TERRAIN_BLOCKED : 1, NULL);
        }
    }
    return terrain;
}

float land_room(const lam_terrain *terrain, lam_vec2 point, float radius) {
    const lam_cells *cells = lam_terrain_cells(terrain);
    const lam_vec2 size = cells->cell_size;
    const int32_t column = (int32_t)floorf((point.x - cells->origin.x) / size.x);
    const int32_t row = (int32_t)floorf((point.y - cells->origin.y) / size.y);
    const int32_t reach = 1 + (int32_t)(radius / size.y);
    float least = 2 * radius;
    for (lam_cell cell = {0, row - reach}; cell.row <= row + reach; cell.row++) {
        for (cell.column = column - reach; cell.column <= column + reach; cell.column++) {
            if (lam_terrain_cost(terrain, cell) == LAM_TERRAIN_BLOCKED) {
                const lam_vec2 gap = lam_vec2_subtract(lam_cells_center(cells, cell), point);
                least = lam_min(least, hypotf(lam_max(fabsf(gap.x) - size.x / 2, 0),
                                              lam_max(fabsf(gap.y) - size.y / 2, 0)));
            }
        }
    }
    return least - radius;
}

uint64_t land_hash(lam_flow *flow) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    lam_flow_transfer(flow, &archive);
    return archive.hash;
}
