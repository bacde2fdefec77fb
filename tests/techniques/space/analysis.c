/* The terrain analysis: clearance, regions, chokes, distances and sight. */
#include "lands.h"
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/core/snapshot.h>
#include <lamina/core/world.h>
#include <lamina/layers/location/analyses.h>

enum {
    SEEDS = 45
};

static const char *const TWO_ROOMS[] = {
    "..........#######..........", "..........#######..........", "..........#######..........",
    "..........#######..........", "...........................", "...........................",
    "...........................", "..........#######..........", "..........#######....#.....",
    "..........#######..........", "..........#######..........", NULL,
};

static float distance_to_cell(const land *ground, lam_vec2 point, lam_cell cell) {
    const lam_vec2 offset = lam_vec2_subtract(point, lam_cells_center(&ground->cells, cell));
    const float half = ground->cells.cell_size.x / 2;
    return hypotf(lam_max(fabsf(offset.x) - half, 0), lam_max(fabsf(offset.y) - half, 0));
}

static void clearance_is_the_distance_to_the_nearest_wall(void) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        land ground = land_seeded(seed);
        for (int32_t i = 0; i < ground.count; i += 13) {
            const lam_vec2 point = land_center(&ground, i);
            float nearest = INFINITY;
            for (lam_cell cell = {0, -1}; cell.row <= ground.cells.rows; cell.row++) {
                for (cell.column = -1; cell.column <= ground.cells.columns; cell.column++) {
                    nearest = land_is_open(&ground, cell)
                                  ? nearest
                                  : lam_min(nearest, distance_to_cell(&ground, point, cell));
                }
            }
            CHECK_NEAR(lam_analysis_clearance(ground.analysis, point), nearest, 1e-3);
        }
        land_close(&ground);
    }
}

static void a_corridor_has_one_choke_half_way_and_a_boulder_has_none(void) {
    land ground = land_drawn(TWO_ROOMS);
    CHECK_INT(lam_analysis_region_count(ground.analysis), 2);
    REQUIRE(lam_analysis_choke_count(ground.analysis) == 1);
    const lam_choke *choke = lam_analysis_choke(ground.analysis, 0);
    CHECK_NEAR(choke->width, 3, 1e-6);
    CHECK_NEAR(choke->center.x, 13.5, 1.5);
    CHECK_NEAR(choke->center.y, 5.5, 1e-6);
    CHECK_NEAR(lam_min(choke->ends[0].y, choke->ends[1].y), 4, 0);
    CHECK_NEAR(lam_max(choke->ends[0].y, choke->ends[1].y), 7, 0);
    for (uint32_t side = 0; side < 2; side++) {
        const lam_vec2 within = lam_vec2_advance(choke->center, choke->across, side ? 6 : -6);
        CHECK_INT(lam_analysis_region_at(ground.analysis, within), choke->regions[side]);
    }
    CHECK(!lam_analysis_choke(ground.analysis, 1) && !lam_analysis_region(ground.analysis, 2));
    land_close(&ground);
}

static bool is_house_wall(void *user, lam_cell cell) {
    (void)user;
    const lam_cell room = {cell.column / 10, cell.row / 10};
    return (cell.column % 10 == 9 && cell.row % 10 != (room.column * 3 + room.row) % 9) ||
           (cell.row % 10 == 9 && cell.column % 10 != (room.column + room.row * 5) % 9);
}

static lam_analysis *analyse_house(int32_t rooms) {
    lam_error error;
    lam_grid *grid = lam_grid_create(&(lam_grid_def){10 * rooms - 1, 10 * rooms - 1}, &error);
    lam_grid_fill(grid, (lam_cell){0, 0}, (lam_cell){10 * rooms, 10 * rooms}, is_house_wall, NULL);
    lam_analysis *analysis = lam_analysis_create(&(lam_analysis_def){grid}, &error);
    lam_grid_destroy(grid);
    REQUIRE(analysis);
    return analysis;
}

static void each_room_of_a_house_is_a_region_and_each_door_a_choke(void) {
    lam_analysis *analysis = analyse_house(6);
    CHECK_INT(lam_analysis_region_count(analysis), 36);
    CHECK_INT(lam_analysis_choke_count(analysis), 2 * 6 * 5);
    for (uint32_t i = 0; i < lam_analysis_choke_count(analysis); i++) {
        CHECK_NEAR(lam_analysis_choke(analysis, i)->width, 1, 0);
    }
    CHECK(lam_analysis_has_distances(analysis));
    lam_analysis_destroy(analysis);
}

static void too_many_chokes_leave_the_tables_out(void) {
    lam_analysis *analysis = analyse_house(33);
    CHECK_INT(lam_analysis_region_count(analysis), 33 * 33);
    CHECK(!lam_analysis_has_distances(analysis));
    CHECK_NEAR(lam_analysis_distance(analysis, lam_vec2_make(4, 4), lam_vec2_make(304, 4)), 300,
               0.01);
    lam_analysis_destroy(analysis);
}

static float distance_to_line(lam_vec2 point, const lam_vec2 ends[2]) {
    const lam_vec2 line = lam_vec2_subtract(ends[1], ends[0]);
    const float share =
        lam_vec2_dot(lam_vec2_subtract(point, ends[0]), line) / lam_vec2_dot(line, line);
    return lam_vec2_length(
        lam_vec2_subtract(point, lam_vec2_advance(ends[0], line, lam_clamp(share, 0, 1))));
}

static bool is_at_a_choke(const land *ground, lam_vec2 from, lam_vec2 to) {
    const uint32_t own = lam_analysis_region_at(ground->analysis, from);
    const uint32_t other = lam_analysis_region_at(ground->analysis, to);
    const lam_map_region *region = lam_analysis_region(ground->analysis, own);
    bool is_found = !region || other == own || other == LAM_ANALYSIS_NOWHERE;
    for (uint32_t i = 0; !is_found && i < region->choke_count; i++) {
        const lam_choke *choke = lam_analysis_choke(ground->analysis, region->chokes[i]);
        is_found = lam_choke_beyond(choke, own) == other &&
                   distance_to_line(from, choke->ends) < 2 * ground->cells.cell_size.x;
    }
    return is_found;
}

static float area_reached(const land *ground, uint32_t region, int32_t cell) {
    bool seen[LAND_MAX_CELLS] = {false};
    int32_t queue[LAND_MAX_CELLS] = {cell};
    const float unit = ground->cells.cell_size.x;
    const lam_vec2 steps[] = {{unit, 0}, {0, unit}, {-unit, 0}, {0, -unit}};
    int32_t count = 1;
    seen[cell] = true;
    for (int32_t i = 0; i < 4 * count; i++) {
        const lam_vec2 next = lam_vec2_add(land_center(ground, queue[i / 4]), steps[i % 4]);
        if (lam_analysis_region_at(ground->analysis, next) == region &&
            !seen[land_index(ground, next)]) {
            seen[land_index(ground, next)] = true;
            queue[count++] = land_index(ground, next);
        }
    }
    return (float)count * unit * unit;
}

static void regions_are_whole_and_meet_only_at_chokes(void) {
    uint32_t chokes = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        land ground = land_seeded(seed);
        const float unit = ground.cells.cell_size.x;
        float area = 0;
        uint32_t wrong = 0;
        for (int32_t i = 0; i < ground.count; i++) {
            const lam_vec2 at = land_center(&ground, i);
            const lam_map_region *region =
                lam_analysis_region(ground.analysis, lam_analysis_region_at(ground.analysis, at));
            wrong += land_is_open(&ground, land_cell(&ground, i)) != (region != NULL);
            wrong += !is_at_a_choke(&ground, at, lam_vec2_make(at.x + unit, at.y));
            wrong += !is_at_a_choke(&ground, at, lam_vec2_make(at.x, at.y + unit));
            wrong += region && (lam_analysis_clearance(ground.analysis, at) > region->clearance ||
                                at.x < region->least.x || at.y < region->least.y ||
                                at.x > region->most.x || at.y > region->most.y);
            area += region ? unit * unit : 0;
        }
        for (uint32_t i = 0; i < lam_analysis_region_count(ground.analysis); i++) {
            const lam_map_region *region = lam_analysis_region(ground.analysis, i);
            CHECK_NEAR(area_reached(&ground, i, land_index(&ground, region->center)), region->area,
                       0);
            area -= region->area;
        }
        for (uint32_t i = 0; i < lam_analysis_choke_count(ground.analysis); i++, chokes++) {
            const lam_choke *choke = lam_analysis_choke(ground.analysis, i);
            const uint32_t region = lam_analysis_region_at(ground.analysis, choke->center);
            CHECK(choke->regions[0] != choke->regions[1] && choke->width > 0);
            CHECK(region == choke->regions[0] || region == choke->regions[1]);
        }
        CHECK_INT(wrong, 0);
        CHECK_NEAR(area, 0, 0);
        land_close(&ground);
    }
    CHECK(chokes > 200);
}

static void distances_are_exact_by_search_and_near_by_table(void) {
    double excess = 0;
    uint32_t pairs = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        land ground = land_seeded(seed);
        const int32_t start = land_open_from(&ground, (uint32_t)seed * 977);
        const lam_vec2 from = land_center(&ground, start);
        float expected[LAND_MAX_CELLS];
        float found[LAND_MAX_CELLS];
        land_walks(&ground, &start, 1, expected);
        lam_analyst_distances(ground.analyst, &from, 1, found);
        for (int32_t i = 0; i < ground.count; i += 5) {
            const lam_vec2 to = land_center(&ground, i);
            const float looked_up = lam_analysis_distance(ground.analysis, from, to);
            if (isinf(expected[i])) {
                CHECK(isinf(found[i]) && isinf(looked_up));
                continue;
            }
            CHECK_NEAR(found[i], expected[i], expected[i] / 1000);
            CHECK(looked_up >= 0.999f * lam_vec2_length(lam_vec2_subtract(from, to)));
            if (lam_analysis_region_at(ground.analysis, from) !=
                lam_analysis_region_at(ground.analysis, to)) {
                CHECK_BETWEEN(looked_up, 0.999f * expected[i],
                              1.3f * expected[i] + 8 * ground.cells.cell_size.x);
                excess += (double)(looked_up / expected[i]) - 1;
                pairs++;
            }
        }
        land_close(&ground);
    }
    CHECK(pairs > 1000);
    CHECK_BETWEEN(excess / pairs, 0, 0.06);
}

static void the_nearest_open_cell_is_found(void) {
    land ground = land_seeded(5);
    for (int32_t i = 0; i < ground.count; i += 11) {
        const lam_vec2 point = lam_vec2_add(land_center(&ground, i), lam_vec2_make(-70, 3));
        float nearest = land_is_open(&ground, lam_cells_at(&ground.cells, point)) ? 0 : INFINITY;
        for (int32_t k = 0; k < ground.count; k++) {
            const float distance =
                lam_vec2_length(lam_vec2_subtract(point, land_center(&ground, k)));
            nearest =
                land_is_open(&ground, land_cell(&ground, k)) ? lam_min(nearest, distance) : nearest;
        }
        lam_vec2 open = {0};
        if (CHECK_INT(lam_analysis_nearest_open(ground.analysis, point, 50, &open),
                      nearest <= 50) &&
            nearest <= 50) {
            CHECK_NEAR(lam_vec2_length(lam_vec2_subtract(open, point)), nearest, 1e-3);
        }
    }
    land_close(&ground);
}

static void exposure_follows_the_share_that_is_seen(void) {
    double error = 0;
    uint32_t samples = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        land ground = land_seeded(seed);
        const float sight = lam_analysis_definition(ground.analysis)->sight;
        const float radius = sight / ground.cells.cell_size.x;
        for (uint32_t i = 0; i < 12; i++, samples++) {
            const lam_vec2 eye = land_center(&ground, land_open_from(&ground, i * 331));
            bool seen[LAND_MAX_CELLS] = {false};
            lam_analysis_view(ground.analysis, eye, sight, seen);
            float count = 0;
            uint32_t wrong = 0;
            for (int32_t k = 0; k < ground.count; k++) {
                const lam_vec2 to = land_center(&ground, k);
                wrong += seen[k] != (lam_vec2_length(lam_vec2_subtract(to, eye)) <= sight &&
                                     !lam_grid_cast(ground.screens, eye, to, NULL));
                count += seen[k] ? 1 : 0;
            }
            CHECK_INT(wrong, 0);
            error += fabs((double)(lam_analysis_exposure(ground.analysis, eye) -
                                   count / (LAM_TAU / 2 * radius * radius)));
        }
        land_close(&ground);
    }
    CHECK_BETWEEN(error / samples, 0, 0.05);
}

static void water_stops_feet_and_gives_no_cover(void) {
    land ground =
        land_drawn((const char *[]){"...~...#...", "...~...#...", "...~...#...", "...~...#...",
                                    "...~...#...", "...~...#...", "...~...#...", NULL});
    const lam_vec2 west = {2.5f, 3.5f};
    const lam_vec2 middle = {4.5f, 3.5f};
    const lam_vec2 east = {8.5f, 3.5f};
    CHECK(lam_analysis_sees(ground.analysis, west, middle));
    CHECK(!lam_analysis_sees(ground.analysis, middle, east));
    CHECK(isinf(lam_analysis_distance(ground.analysis, west, middle)));
    CHECK_NEAR(lam_analysis_cover(ground.analysis, lam_vec2_make(3.5f, 3.5f)), 0, 0);
    CHECK_BETWEEN(lam_analysis_cover(ground.analysis, east), 0.4, 0.6);
    land_close(&ground);
}

static void grids_with_nothing_in_them_and_points_that_are_nowhere_do_no_harm(void) {
    const char *const rows[] = {"#", ".", "#.#", "......"};
    for (uint32_t i = 0; i < LAM_COUNT(rows); i++) {
        land ground = land_drawn((const char *[]){rows[i], NULL});
        CHECK_INT(lam_analysis_region_count(ground.analysis), i > 0);
        const lam_vec2 points[] = {{NAN, 0}, {INFINITY, -INFINITY}, {-1e30f, 1e30f}};
        for (uint32_t k = 0; k < LAM_COUNT(points); k++) {
            bool seen[8] = {false};
            lam_vec2 open;
            lam_way way;
            lam_ambush spot;
            lam_analysis_view(ground.analysis, points[k], INFINITY, seen);
            CHECK_INT(lam_analysis_region_at(ground.analysis, points[k]), LAM_ANALYSIS_NOWHERE);
            CHECK(!lam_analysis_nearest_open(ground.analysis, points[k], 9, &open));
            CHECK(!lam_analyst_way(ground.analyst, &(lam_way_query){points[k]}, &way));
            CHECK_INT(
                lam_analyst_ambushes(ground.analyst, &(lam_ambush_query){points, 3}, &spot, 1), 0);
            CHECK_INT(lam_analyst_wall_area(ground.analyst, points[k], 1, &(lam_wall_query){0}),
                      -1);
        }
        land_close(&ground);
    }
}

static void a_bad_definition_is_refused_with_its_reason(void) {
    lam_error error;
    lam_grid *plain = lam_grid_create(&(lam_grid_def){4, 4}, &error);
    lam_grid *wrapped = lam_grid_create(&(lam_grid_def){4, 5, .wrap_x = true}, &error);
    lam_grid *vast = lam_grid_create(&(lam_grid_def){5000, 1}, &error);
    const struct {
        lam_analysis_def def;
        const char *reason;
    } cases[] = {
        {{NULL}, "needs a grid"},
        {{wrapped}, "must not wrap"},
        {{vast}, "4096 at most"},
        {{plain, wrapped}, "same size"},
        {{plain, .sight = -1}, "sight is -1"},
        {{plain, .narrowing = 2}, "narrowing is 2"},
        {{plain, .grain = INFINITY}, "grain is"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK(!lam_analysis_create(&cases[i].def, &error));
        CHECK_CONTAINS(error.message, cases[i].reason);
    }
    lam_grid_destroy(plain);
    lam_grid_destroy(wrapped);
    lam_grid_destroy(vast);
}

static void running_out_of_memory_leaks_nothing_and_questions_take_none(void) {
    land ground = land_drawn(TWO_ROOMS);
    for (uint64_t fail_at = 1, refused = 1; refused > 0; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        lam_error error = {0};
        lam_analysis *analysis = lam_analysis_create(
            &(lam_analysis_def){ground.walls, .allocator = test_heap_allocator(&heap)}, &error);
        lam_analyst *analyst = analysis ? lam_analyst_create(analysis, &error) : NULL;
        refused = heap.refused;
        CHECK_INT(error.status, refused > 0 ? LAM_NO_MEMORY : LAM_OK);
        if (analyst) {
            const uint64_t requests = heap.requests;
            lam_way way;
            lam_cell cells[8];
            CHECK(lam_analyst_way(analyst, &(lam_way_query){{1, 1}, {25, 1}}, &way));
            CHECK_INT(
                lam_analyst_wall_choke(analyst, 0, 0, &(lam_wall_query){.cells = cells, .most = 8}),
                3);
            CHECK_INT(heap.requests, requests);
        }
        lam_analyst_destroy(analyst);
        lam_analysis_destroy(analysis);
        CHECK_INT(heap.bytes, 0);
    }
    land_close(&ground);
}

static void a_snapshot_is_refused_by_a_world_with_other_ground(void) {
    land ground = land_drawn(TWO_ROOMS);
    lam_world *worlds[3];
    lam_error error;
    for (uint32_t i = 0; i < LAM_COUNT(worlds); i++) {
        worlds[i] = lam_world_create(&(lam_world_def){0}, &error);
        REQUIRE(worlds[i]);
        lam_grid_set(ground.walls, (lam_cell){0, 0}, i == 2);
        const lam_analysis *added =
            lam_location_add_analysis(worlds[i], "land", &(lam_analysis_def){ground.walls});
        CHECK(added && added == lam_location_analysis(worlds[i], "land"));
    }
    CHECK(lam_location_analyst(worlds[0], "land") && !lam_location_analysis(worlds[0], "sea"));
    lam_writer saved = {0};
    CHECK_INT(lam_world_save(worlds[0], &saved), LAM_OK);
    CHECK_INT(lam_world_restore(worlds[1], saved.bytes, saved.size), LAM_OK);
    CHECK(lam_world_restore(worlds[2], saved.bytes, saved.size) != LAM_OK);
    CHECK(!lam_location_add_analysis(worlds[0], "land", &(lam_analysis_def){ground.walls}));
    lam_writer_release(&saved);
    for (uint32_t i = 0; i < LAM_COUNT(worlds); i++) {
        lam_world_destroy(worlds[i]);
    }
    land_close(&ground);
}

int main(void) {
    const test_case cases[] = {
        TEST(clearance_is_the_distance_to_the_nearest_wall),
        TEST(a_corridor_has_one_choke_half_way_and_a_boulder_has_none),
        TEST(each_room_of_a_house_is_a_region_and_each_door_a_choke),
        TEST(too_many_chokes_leave_the_tables_out),
        TEST(regions_are_whole_and_meet_only_at_chokes),
        TEST(distances_are_exact_by_search_and_near_by_table),
        TEST(the_nearest_open_cell_is_found),
        TEST(exposure_follows_the_share_that_is_seen),
        TEST(water_stops_feet_and_gives_no_cover),
        TEST(grids_with_nothing_in_them_and_points_that_are_nowhere_do_no_harm),
        TEST(a_bad_definition_is_refused_with_its_reason),
        TEST(running_out_of_memory_leaks_nothing_and_questions_take_none),
        TEST(a_snapshot_is_refused_by_a_world_with_other_ground),
    };
    return test_run(cases, LAM_COUNT(cases));
}
