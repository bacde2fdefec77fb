#include "level_ground.h"

#include <string.h>

enum {
    WIDENINGS = 3,
};

static const float GOOD_WIDTH = 3.5f;
static const float WIDENING_REACH = 3.5f; /* from a choke's centre */

bool level_yard_open(level_yard *yard, level_plan *plan, const char *path) {
    const size_t tiles = (size_t)level_tiles(plan);
    *yard = (level_yard){plan,
                         {path, 1, 1},
                         lam_draft_allocate(plan->draft, tiles, sizeof *yard->wanted),
                         lam_draft_allocate(plan->draft, tiles, sizeof *yard->queue),
                         lam_draft_allocate(plan->draft, tiles, sizeof *yard->labels)};
    return yard->wanted && yard->queue && yard->labels;
}

void level_yard_close(level_yard *yard) {
    lam_analyst_destroy(yard->analyst);
    lam_analysis_destroy(yard->analysis);
    yard->analyst = NULL;
    yard->analysis = NULL;
}

static bool is_not_free(void *plan, lam_cell cell) {
    return !level_is_free(plan, cell);
}

bool level_survey(level_yard *yard) {
    level_plan *plan = yard->plan;
    const lam_allocator allocator = plan->draft->arena.allocator;
    const lam_grid_def def = {plan->cells.columns, plan->cells.rows, .allocator = allocator};
    lam_error error;
    level_yard_close(yard);
    lam_grid *walls = lam_grid_create(&def, &error);
    if (walls) {
        lam_grid_fill(walls, (lam_cell){0, 0}, (lam_cell){def.columns - 1, def.rows - 1},
                      is_not_free, plan);
        yard->analysis = lam_analysis_create(
            &(lam_analysis_def){walls, .least_region = 3, .allocator = allocator}, &error);
    }
    yard->analyst = yard->analysis ? lam_analyst_create(yard->analysis, &error) : NULL;
    lam_grid_destroy(walls);
    if (!yard->analyst) {
        lam_draft_fault_at(plan->draft, yard->place, error.status, "%s", error.message);
    }
    return yard->analyst != NULL;
}

/* ---- Lanes ---- */

bool level_is_lane(const level_plan *plan, lam_cell cell) {
    for (int32_t i = 0; i < 4; i++) {
        if (!level_is_free(plan, level_step(cell, (lam_cell){i % 2, i / 2}))) {
            return false;
        }
    }
    return true;
}

int32_t level_label_lanes(level_yard *yard) {
    const level_plan *plan = yard->plan;
    memset(yard->labels, 0, (size_t)level_tiles(plan) * sizeof *yard->labels);
    int32_t largest = -1;
    for (int32_t seed = 0, label = 0, most = 0; seed < level_tiles(plan); seed++) {
        if (yard->labels[seed] != 0 || !level_is_lane(plan, level_cell(plan, seed))) {
            continue;
        }
        int32_t count = 1;
        yard->queue[0] = seed;
        yard->labels[seed] = ++label;
        for (int32_t head = 0; head < count; head++) {
            for (uint32_t i = 0; i < LAM_COUNT(LEVEL_STEPS); i++) {
                const lam_cell next =
                    level_step(level_cell(plan, yard->queue[head]), LEVEL_STEPS[i]);
                if (level_is_lane(plan, next) && yard->labels[level_index(plan, next)] == 0) {
                    yard->labels[level_index(plan, next)] = label;
                    yard->queue[count++] = level_index(plan, next);
                }
            }
        }
        largest = count > most ? label : largest;
        most = count > most ? count : most;
    }
    return largest;
}

/* A filled tile takes after the wall beside it. */
static uint8_t filling_for(const level_plan *plan, lam_cell cell) {
    for (uint32_t i = 0; i < LAM_COUNT(LEVEL_STEPS); i++) {
        const model_ground ground =
            model_ground_at(&plan->level->map, level_step(cell, LEVEL_STEPS[i]));
        if (!model_ground_is_open(ground)) {
            return (uint8_t)ground;
        }
    }
    return MODEL_FOREST;
}

int32_t level_fill_pockets(level_yard *yard) {
    level_plan *plan = yard->plan;
    const int32_t largest = level_label_lanes(yard);
    int32_t left = 0;
    for (int32_t tile = 0; tile < level_tiles(plan); tile++) {
        const lam_cell cell = level_cell(plan, tile);
        bool is_kept = false;
        for (int32_t i = 0; i < 4; i++) {
            const lam_cell lane = level_step(cell, (lam_cell){-(i % 2), -(i / 2)});
            is_kept = is_kept || (lam_cells_contain(&plan->cells, lane) &&
                                  yard->labels[level_index(plan, lane)] == largest);
        }
        if (!is_kept && level_is_free(plan, cell)) {
            plan->ground[tile] = filling_for(plan, cell);
        }
        left += is_kept;
    }
    return left;
}

/* ---- Wearing walls away ---- */

static void mark(level_yard *yard, lam_vec2 center, float radius, bool is_wanted) {
    const lam_cells *cells = &yard->plan->cells;
    const model_plot box = level_plot(2 * (int32_t)radius + 3, center);
    for (lam_cell cell = box.first; cell.row <= box.last.row; cell.row++) {
        for (cell.column = box.first.column; cell.column <= box.last.column; cell.column++) {
            const lam_vec2 offset = lam_vec2_subtract(lam_cells_center(cells, cell), center);
            if (lam_cells_contain(cells, cell) && lam_vec2_length(offset) <= radius) {
                yard->wanted[level_index(yard->plan, cell)] = is_wanted;
            }
        }
    }
}

void level_want(level_yard *yard, lam_vec2 center, float radius) {
    mark(yard, center, radius, true);
}

void level_spare_chokes(level_yard *yard) {
    for (uint32_t i = 0; i < lam_analysis_choke_count(yard->analysis); i++) {
        const lam_choke *choke = lam_analysis_choke(yard->analysis, i);
        mark(yard, choke->center, choke->width / 2 + WIDENING_REACH, false);
    }
}

/* Whether the open tiles round a wall are all in one run, so that opening it joins nothing. */
static bool is_facing(const level_plan *plan, lam_cell cell) {
    static const lam_cell RING[] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                    {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    bool open[LAM_COUNT(RING)];
    for (uint32_t i = 0; i < LAM_COUNT(RING); i++) {
        open[i] =
            model_ground_is_open(model_ground_at(&plan->level->map, level_step(cell, RING[i])));
    }
    uint32_t runs = 0;
    for (uint32_t i = 0; i < LAM_COUNT(RING); i++) {
        runs += open[i] && !open[(i + 1) % LAM_COUNT(RING)];
    }
    return runs <= 1 && (open[0] || open[2] || open[4] || open[6]);
}

int32_t level_wear(level_yard *yard, int32_t layers, bool breaks) {
    level_plan *plan = yard->plan;
    int32_t *walls = yard->queue;
    int32_t count = 0;
    for (int32_t tile = 0; tile < level_tiles(plan); tile++) {
        if (yard->wanted[tile] && !model_ground_is_open(plan->ground[tile])) {
            walls[count++] = tile;
        }
    }
    /* A tile must face the open before its layer is begun, and still do so when its turn comes. */
    for (int32_t layer = 0; layer < layers; layer++) {
        for (int32_t i = 0; i < count; i++) {
            yard->wanted[walls[i]] = is_facing(plan, level_cell(plan, walls[i]));
        }
        int32_t left = 0;
        for (int32_t i = 0; i < count; i++) {
            if (yard->wanted[walls[i]] && is_facing(plan, level_cell(plan, walls[i]))) {
                plan->ground[walls[i]] = MODEL_GRASS;
            } else {
                walls[left++] = walls[i];
            }
        }
        count = left;
    }
    for (int32_t i = 0; breaks && i < count; i++) {
        plan->ground[walls[i]] = MODEL_GRASS;
    }
    memset(yard->wanted, 0, (size_t)level_tiles(plan) * sizeof *yard->wanted);
    return count;
}

bool level_widen_chokes(level_yard *yard) {
    level_fill_pockets(yard);
    for (uint32_t round = 0, narrow = 1; round < WIDENINGS && narrow > 0; round++) {
        if (!level_survey(yard)) {
            return false;
        }
        narrow = 0;
        for (uint32_t i = 0; i < lam_analysis_choke_count(yard->analysis); i++) {
            const lam_choke *choke = lam_analysis_choke(yard->analysis, i);
            const uint32_t *regions = choke->regions;
            const float breadth =
                2 * lam_min(lam_analysis_region(yard->analysis, regions[0])->clearance,
                            lam_analysis_region(yard->analysis, regions[1])->clearance);
            /* A small room would lose its whole wall. */
            if (choke->width < lam_min(GOOD_WIDTH, breadth / 2)) {
                level_want(yard, choke->center, WIDENING_REACH);
                narrow++;
            }
        }
        level_wear(yard, 1, false);
    }
    return true;
}
