#include "maze.h"

static lam_cell any_cell(lam_random *random) {
    const int32_t column = (int32_t)lam_random_below(random, MAZE_COLUMNS);
    return (lam_cell){column, (int32_t)lam_random_below(random, MAZE_ROWS)};
}

static lam_cell cell_under(lam_vec2 point) {
    return (lam_cell){(int32_t)point.x, (int32_t)point.y};
}

static bool is_open(const lam_terrain *terrain, int32_t column, int32_t row) {
    return lam_terrain_cost(terrain, (lam_cell){column, row}) != LAM_TERRAIN_BLOCKED;
}

typedef struct maze_plan {
    lam_random *random;
    bool weighted;
} maze_plan;

static float random_cost(void *user, lam_cell cell) {
    (void)cell;
    const maze_plan *plan = user;
    const uint32_t roll = lam_random_below(plan->random, 8);
    return roll < 2 ? LAM_TERRAIN_BLOCKED : roll < 4 && plan->weighted ? (float)roll : 1;
}

lam_terrain *maze_create(lam_random *random, bool weighted, lam_allocator allocator) {
    lam_terrain *terrain = lam_terrain_create(
        &(lam_terrain_def){MAZE_COLUMNS, MAZE_ROWS, .allocator = allocator}, NULL);
    if (terrain && lam_terrain_fill(terrain, (lam_cell){0, 0}, (lam_cell){MAZE_COLUMNS, MAZE_ROWS},
                                    random_cost, &(maze_plan){random, weighted}, NULL) != LAM_OK) {
        lam_terrain_destroy(terrain);
        return NULL;
    }
    return terrain;
}

void maze_edit(lam_terrain *terrain, lam_random *random, const lam_vec2 *kept,
               uint32_t kept_count) {
    /* Picking a blocked cell three times as readily keeps a quarter of them blocked. */
    lam_cell cell = any_cell(random);
    while (is_open(terrain, cell.column, cell.row) && lam_random_below(random, 3) > 0) {
        cell = any_cell(random);
    }
    for (uint32_t i = 0; i < kept_count; i++) {
        if (cell_under(kept[i]).column == cell.column && cell_under(kept[i]).row == cell.row) {
            return;
        }
    }
    const float cost = is_open(terrain, cell.column, cell.row) ? LAM_TERRAIN_BLOCKED : 1;
    REQUIRE(lam_terrain_set(terrain, cell, cost, NULL) == LAM_OK);
}

lam_vec2 maze_place(const lam_terrain *terrain, lam_random *random) {
    lam_cell cell = any_cell(random);
    while (!is_open(terrain, cell.column, cell.row)) {
        cell = any_cell(random);
    }
    return lam_vec2_make((float)cell.column + 0.5f, (float)cell.row + 0.5f);
}

static bool may_move(const lam_terrain *terrain, lam_cell from, lam_cell to) {
    return is_open(terrain, to.column, to.row) && is_open(terrain, from.column, to.row) &&
           is_open(terrain, to.column, from.row);
}

double maze_cost(const lam_terrain *terrain, lam_vec2 from, lam_vec2 to) {
    double costs[MAZE_COLUMNS * MAZE_ROWS];
    bool settled[MAZE_COLUMNS * MAZE_ROWS] = {false};
    for (size_t i = 0; i < LAM_COUNT(costs); i++) {
        costs[i] = HUGE_VAL;
    }
    costs[cell_under(from).row * MAZE_COLUMNS + cell_under(from).column] = 0;
    for (;;) {
        int32_t best = -1;
        for (int32_t i = 0; i < MAZE_COLUMNS * MAZE_ROWS; i++) {
            best = !settled[i] && costs[i] < (best < 0 ? HUGE_VAL : costs[best]) ? i : best;
        }
        if (best < 0 || best == cell_under(to).row * MAZE_COLUMNS + cell_under(to).column) {
            return best < 0 ? -1 : costs[best];
        }
        settled[best] = true;
        const lam_cell here = {best % MAZE_COLUMNS, best / MAZE_COLUMNS};
        for (int32_t way = 0; way < 9; way++) {
            const lam_cell next = {here.column + way % 3 - 1, here.row + way / 3 - 1};
            if (may_move(terrain, here, next)) {
                const float both =
                    lam_terrain_cost(terrain, here) + lam_terrain_cost(terrain, next);
                const double length = hypot(next.column - here.column, next.row - here.row);
                double *known = &costs[next.row * MAZE_COLUMNS + next.column];
                *known = fmin(*known, costs[best] + length * (double)both / 2);
            }
        }
    }
}

bool maze_allows(const lam_terrain *terrain, const lam_path *path) {
    for (uint32_t i = 1; i < path->count; i++) {
        lam_cell at = cell_under(path->points[i - 1].position);
        const lam_cell end = cell_under(path->points[i].position);
        while (at.column != end.column || at.row != end.row) {
            const lam_cell next = {at.column + (end.column > at.column) - (end.column < at.column),
                                   at.row + (end.row > at.row) - (end.row < at.row)};
            if (!may_move(terrain, at, next)) {
                return false;
            }
            at = next;
        }
    }
    return true;
}
