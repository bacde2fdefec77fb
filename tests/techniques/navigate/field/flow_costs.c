/* A flow field's costs and ways, against a plain search, however it is edited and sliced. */
#include "land.h"
#include "support/harness.h"

#ifndef SEEDS
#define SEEDS 150
#endif

static const lam_cells *cells_of(const land *made) {
    return lam_passage_cells(land_passage(made));
}

static lam_cell cell_number(const lam_cells *cells, int32_t index) {
    return (lam_cell){index % cells->columns, index / cells->columns};
}

static bool is_open(const land *made, lam_cell cell) {
    return lam_passage_cost(land_passage(made), cell) != LAM_TERRAIN_BLOCKED;
}

static bool is_close(double actual, double expected) {
    return fabs(actual - expected) <= 1e-5 * expected;
}

/* Whether some move from a cell to `next` costs just what the two differ by. */
static bool leads_well(const land *made, lam_cell cell, lam_vec2 next, const double *costs) {
    const lam_cells *cells = cells_of(made);
    const lam_cell to = lam_cells_at(cells, next);
    const lam_vec2 offset = lam_plane_offset(&made->plane, lam_cells_center(cells, cell), next);
    const int32_t columns = (int32_t)roundf(offset.x / cells->cell_size.x);
    const int32_t rows = (int32_t)roundf(offset.y / cells->cell_size.y);
    const double move = land_move(made, cell, columns, rows);
    return is_close(costs[to.row * cells->columns + to.column] + move,
                    costs[cell.row * cells->columns + cell.column]);
}

static bool matches_plain_search(const land *made) {
    double costs[LAND_MOST_CELLS];
    land_costs(made, costs);
    const lam_cells *cells = cells_of(made);
    const double range = made->def.range > 0 ? (double)made->def.range : 1e30;
    for (int32_t i = 0; i < cells->columns * cells->rows; i++) {
        const lam_cell cell = cell_number(cells, i);
        if (!is_open(made, cell) || is_close(costs[i], range)) {
            continue;
        }
        const lam_flow_reading reading = lam_flow_at(made->flow, lam_cells_center(cells, cell));
        if (costs[i] > range) {
            if (!CHECK_INT(reading.status, LAM_PATH_UNREACHABLE)) {
                return false;
            }
        } else if (reading.status != LAM_PATH_FOUND || !is_close((double)reading.cost, costs[i])) {
            CHECK_INT(reading.status, LAM_PATH_FOUND);
            return CHECK_NEAR(reading.cost, costs[i], 0) && false;
        } else if (!made->def.flee && lam_vec2_length(reading.direction) > 0 &&
                   !leads_well(made, cell, reading.next, costs)) {
            return CHECK_INT(i, -1);
        }
    }
    return true;
}

static bool reads_like_a_new_field(const land *made) {
    lam_flow *fresh = lam_flow_create(made->terrain, made->danger, NULL);
    bool same = lam_flow_aim(fresh, &made->def, NULL) == LAM_OK &&
                lam_flow_run(fresh, NULL, NULL) == LAM_OK;
    const lam_cells *cells = cells_of(made);
    for (int32_t i = 0; same && i < cells->columns * cells->rows; i++) {
        const lam_vec2 point = lam_cells_center(cells, cell_number(cells, i));
        const lam_flow_reading old = lam_flow_at(made->flow, point),
                               new = lam_flow_at(fresh, point);
        same = old.status == new.status &&old.cost == new.cost &&old.direction.x ==
               new.direction.x &&old.direction.y == new.direction.y;
    }
    lam_flow_destroy(fresh);
    return same;
}

static void run_a_slice(land *made) {
    uint32_t budget = lam_random_below(&made->dice, 400);
    REQUIRE(lam_flow_run(made->flow, &budget, NULL) == LAM_OK);
    REQUIRE(budget == 0 || lam_flow_is_ready(made->flow));
}

static void edit_and_compare(bool flee) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        land made;
        land_make(&made, seed, flee, (lam_allocator){0});
        bool sound = true;
        for (uint32_t round = 0; round < 5 && sound; round++) {
            for (uint32_t i = lam_random_below(&made.dice, 6); i > 0; i--) {
                run_a_slice(&made);
                land_edit(&made);
            }
            while (!lam_flow_is_ready(made.flow)) {
                run_a_slice(&made);
            }
            sound = matches_plain_search(&made) && CHECK(reads_like_a_new_field(&made));
        }
        land_release(&made);
        CHECK_INT(sound ? 0 : seed + 1, 0);
    }
}

static void costs_equal_a_plain_search_after_any_edits_and_slices(void) {
    edit_and_compare(false);
}

static void a_repaired_flight_equals_a_new_one(void) {
    edit_and_compare(true);
}

static void slicing_does_not_change_the_state(void) {
    for (uint32_t seed = 0; seed < SEEDS / 3; seed++) {
        land whole, sliced;
        land_make(&whole, seed, seed % 2, (lam_allocator){0});
        land_make(&sliced, seed, seed % 2, (lam_allocator){0});
        for (uint32_t round = 0; round < 3; round++) {
            lam_flow_run(whole.flow, NULL, NULL);
            while (!lam_flow_is_ready(sliced.flow)) {
                lam_flow_run(sliced.flow, &(uint32_t){1 + seed % 7}, NULL);
            }
            CHECK(land_hash(whole.flow) == land_hash(sliced.flow));
            land_edit(&whole);
            land_edit(&sliced);
        }
        land_release(&whole);
        land_release(&sliced);
    }
}

/* From every cell, the ways come to an end or to a cell that is waiting. */
static bool has_no_loop(const land *made) {
    const lam_cells *cells = cells_of(made);
    int32_t walker[LAND_MOST_CELLS] = {0};
    for (int32_t start = 1; start <= cells->columns * cells->rows; start++) {
        for (lam_cell cell = cell_number(cells, start - 1); is_open(made, cell);) {
            int32_t *mark = &walker[cell.row * cells->columns + cell.column];
            if (*mark == start) {
                return false;
            }
            const lam_flow_reading reading = lam_flow_at(made->flow, lam_cells_center(cells, cell));
            if (*mark != 0 || lam_vec2_length(reading.direction) == 0) {
                break;
            }
            *mark = start;
            cell = lam_cells_at(cells, reading.next);
            if (!is_open(made, cell)) {
                return false;
            }
        }
    }
    return true;
}

static void ways_neither_loop_nor_enter_a_wall_during_a_repair(void) {
    for (uint32_t seed = 0; seed < SEEDS / 3; seed++) {
        land made;
        land_make(&made, seed, seed % 2, (lam_allocator){0});
        bool sound = true;
        for (uint32_t i = 0; i < 40; i++) {
            run_a_slice(&made);
            if (i % 3 == 0) {
                land_edit(&made);
            }
            sound = sound && has_no_loop(&made);
        }
        land_release(&made);
        CHECK_INT(sound ? 0 : seed + 1, 0);
    }
}

static void more_edits_than_the_terrain_remembers_are_all_seen(void) {
    land made;
    land_make(&made, 5, false, (lam_allocator){0});
    lam_flow_run(made.flow, NULL, NULL);
    const uint32_t revision = lam_terrain_revision(made.terrain) + 1;
    lam_cell first, last;
    do {
        land_edit(&made);
    } while (lam_terrain_revision(made.terrain) < revision ||
             lam_terrain_edit(made.terrain, revision, &first, &last));
    lam_flow_run(made.flow, NULL, NULL);
    CHECK(matches_plain_search(&made));
    land_release(&made);
}

/* ---- How much work it takes, in steps ---- */

enum {
    SIDE = 160
};

typedef struct plain {
    lam_terrain *terrain;
    lam_influence *danger;
    lam_flow *flow;
} plain;

static plain make_plain(lam_flow_def def) {
    plain made = {lam_terrain_create(&(lam_terrain_def){SIDE, SIDE}, NULL),
                  lam_influence_create(&(lam_influence_def){.size = {SIDE, SIDE}}, NULL)};
    made.flow = lam_flow_create(made.terrain, made.danger, NULL);
    def.goals = &(lam_flow_goal){{10.5f, 10.5f}};
    def.goal_count = 1;
    REQUIRE(lam_flow_aim(made.flow, &def, NULL) == LAM_OK);
    return made;
}

static void release_plain(plain made) {
    lam_flow_destroy(made.flow);
    lam_influence_destroy(made.danger);
    lam_terrain_destroy(made.terrain);
}

static uint32_t steps_to_finish(lam_flow *flow) {
    uint32_t budget = UINT32_MAX;
    lam_flow_run(flow, &budget, NULL);
    return UINT32_MAX - budget;
}

static void a_repair_takes_steps_in_proportion_to_what_changed(void) {
    const plain made = make_plain((lam_flow_def){.caution = 1});
    CHECK_INT(steps_to_finish(made.flow), SIDE * SIDE);
    CHECK_INT(steps_to_finish(made.flow), 0);
    /* As cheap a way leads round this on either side, so no cost changes. */
    lam_terrain_set(made.terrain, (lam_cell){90, 50}, LAM_TERRAIN_BLOCKED, NULL);
    CHECK_BETWEEN(steps_to_finish(made.flow), 1, 100);
    /* This shades a strip. */
    lam_terrain_fill_rectangle(made.terrain, lam_vec2_make(100, 9), lam_vec2_make(101, 12),
                               LAM_TERRAIN_BLOCKED, NULL);
    CHECK_BETWEEN(steps_to_finish(made.flow), 60, 0.1 * SIDE * SIDE);
    lam_influence_stamp(made.danger, &(lam_stamp){{150, 150}, .radius = 3}, NULL);
    CHECK(!lam_flow_is_ready(made.flow));
    CHECK_BETWEEN(steps_to_finish(made.flow), 60, 0.1 * SIDE * SIDE);
    release_plain(made);
}

static void a_range_bounds_the_work(void) {
    const plain made = make_plain((lam_flow_def){.range = 10, .flee = true});
    CHECK_BETWEEN(steps_to_finish(made.flow), 300, 2000);
    lam_terrain_set(made.terrain, (lam_cell){90, 50}, LAM_TERRAIN_BLOCKED, NULL);
    CHECK_INT(steps_to_finish(made.flow), 0);
    release_plain(made);
}

static void ceaseless_edits_by_the_goal_neither_starve_nor_stop_far_cells(void) {
    const plain made = make_plain((lam_flow_def){0});
    const lam_vec2 far = {SIDE - 1, SIDE - 1};
    uint32_t found = 0;
    for (uint32_t i = 0; i < 300; i++) {
        lam_terrain_set(made.terrain, (lam_cell){10, 10}, (float)(1 + i), NULL);
        lam_flow_run(made.flow, &(uint32_t){SIDE * SIDE / 50}, NULL);
        const lam_flow_reading reading = lam_flow_at(made.flow, far);
        CHECK_INT(reading.status, i < 49 ? LAM_PATH_PENDING : LAM_PATH_FOUND);
        found += reading.cost > 230;
    }
    CHECK(found > 0); /* the dearer goal has come through */
    release_plain(made);
}

int main(void) {
    const test_case cases[] = {
        TEST(costs_equal_a_plain_search_after_any_edits_and_slices),
        TEST(a_repaired_flight_equals_a_new_one),
        TEST(slicing_does_not_change_the_state),
        TEST(ways_neither_loop_nor_enter_a_wall_during_a_repair),
        TEST(more_edits_than_the_terrain_remembers_are_all_seen),
        TEST(a_repair_takes_steps_in_proportion_to_what_changed),
        TEST(a_range_bounds_the_work),
        TEST(ceaseless_edits_by_the_goal_neither_starve_nor_stop_far_cells),
    };
    return test_run(cases, LAM_COUNT(cases));
}
