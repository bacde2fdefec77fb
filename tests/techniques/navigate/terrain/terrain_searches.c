/* Every search of a terrain against plain Dijkstra, with edits between the queries. */
#include "land.h"

#include <stdlib.h>

static lam_traveller any_traveller(land *world) {
    const float radius = land_any_radius(world);
    return (lam_traveller){radius, world->danger ? (float)land_below(world, 4) : 0};
}

static lam_path_query between(const land *world, lam_cell from, lam_cell to, lam_traveller who) {
    return (lam_path_query){land_center(world, from, who.radius),
                            land_center(world, to, who.radius), who};
}

static int32_t place_index(const land *world, lam_vec2 point, const lam_traveller *who) {
    return land_index(world, land_place(world, point, who->radius));
}

/* Goes along a leg a cell at a time. Returns its cost, or NaN if it breaks a rule. */
static double walk_leg(const land *world, lam_vec2 from, lam_vec2 to, const lam_traveller *who) {
    const lam_vec2 offset = lam_plane_offset(&world->plane, from, to),
                   size = world->cells.cell_size;
    const int32_t x = (int32_t)lroundf(offset.x / size.x), y = (int32_t)lroundf(offset.y / size.y);
    const int32_t count = abs(x) > abs(y) ? abs(x) : abs(y);
    if (count == 0 || (x != 0 && y != 0 && abs(x) != abs(y))) {
        return (double)NAN;
    }
    const double length = hypot(x * (double)size.x, y * (double)size.y) / count;
    lam_cell here = land_place(world, from, who->radius);
    double cost = 0;
    for (int32_t i = 0; i < count; i++) {
        const lam_cell next = {here.column + x / count, here.row + y / count};
        if (land_price(world, next, who) < 0 ||
            land_price(world, (lam_cell){next.column, here.row}, who) < 0 ||
            land_price(world, (lam_cell){here.column, next.row}, who) < 0) {
            return (double)NAN;
        }
        cost += length * (land_price(world, here, who) + land_price(world, next, who)) / 2;
        here = next;
    }
    return cost;
}

/* The path must be lawful, start where it was asked to, and cost what it says. */
static void check_walk(const land *world, const lam_path_query *query, lam_path path) {
    REQUIRE(path.count > 0);
    double cost = 0;
    for (uint32_t i = 1; i < path.count; i++) {
        cost += walk_leg(world, path.points[i - 1].position, path.points[i].position, &query->who);
    }
    CHECK_NEAR(path.cost, cost, 1e-5 * cost);
    CHECK_INT(place_index(world, path.points[0].position, &query->who),
              place_index(world, query->from, &query->who));
}

static int32_t end_of(const land *world, const lam_path_query *query, lam_path path) {
    return place_index(world, path.points[path.count - 1].position, &query->who);
}

/* Returns how many it found. A place that only the body's circle fits is left to another test. */
static int32_t check_from_one_start(land *world, lam_pathfinder *finder, int32_t goals) {
    const lam_traveller who = any_traveller(world);
    const lam_cell start = land_open_place(world, &who);
    double *least = land_dijkstra(world, start, &who);
    int32_t found = 0;
    for (; goals > 0 && land_price(world, start, &who) > 0; goals--) {
        const lam_cell goal = goals == 1 ? start : land_open_place(world, &who);
        const lam_path_query query = between(world, start, goal, who);
        const double best = least[land_index(world, goal)];
        const lam_path path = lam_pathfinder_find(finder, &query, NULL);
        if (best < HUGE_VAL && CHECK_INT(path.status, LAM_PATH_FOUND)) {
            CHECK_NEAR(path.cost, best, (world->danger ? 1e-5 : 3e-7) * best);
            check_walk(world, &query, path);
            CHECK_INT(end_of(world, &query, path), land_index(world, goal));
            found++;
        } else if (land_price(world, goal, &who) > 0) {
            CHECK_INT(path.status, LAM_PATH_UNREACHABLE);
            CHECK_INT(path.steps, 0);
        }
    }
    free(least);
    return found;
}

static void check_lands(land_def def, lam_terrain_method method, uint32_t seeds, int32_t goals) {
    int32_t found = 0;
    for (uint32_t seed = 0; seed < seeds; seed++) {
        land world = land_make(seed, def);
        lam_pathfinder *finder = lam_terrain_pathfinder(
            world.terrain, &(lam_terrain_search_def){world.danger, method, .frugal = seed % 2},
            NULL);
        for (int32_t round = 0; round < 3; round++) {
            found += check_from_one_start(&world, finder, goals);
            land_edit(&world);
            land_edit(&world);
        }
        lam_pathfinder_destroy(finder);
        land_release(&world);
    }
    CHECK(found > (int32_t)seeds * goals);
}

static void jumps_cost_what_dijkstra_does(void) {
    check_lands((land_def){0}, LAM_TERRAIN_FASTEST, 160, 25);
}

static void jumps_do_so_across_many_words_of_bits(void) {
    check_lands((land_def){.most_across = 200}, LAM_TERRAIN_FASTEST, 12, 40);
}

static void a_star_does_so_on_plain_ground(void) {
    check_lands((land_def){0}, LAM_TERRAIN_A_STAR, 30, 8);
}

static void a_star_does_so_with_costs(void) {
    check_lands((land_def){.weighted = true}, LAM_TERRAIN_FASTEST, 60, 8);
}

static void a_star_does_so_with_danger(void) {
    check_lands((land_def){.dangerous = true}, LAM_TERRAIN_FASTEST, 25, 8);
    check_lands((land_def){.weighted = true, .dangerous = true}, LAM_TERRAIN_FASTEST, 25, 8);
}

static void danger_that_is_off_the_shortest_path_costs_no_steps(void) {
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){60, 60}, NULL);
    lam_influence *danger = lam_influence_create(&(lam_influence_def){.size = {60, 60}, 1}, NULL);
    lam_terrain_fill_rectangle(terrain, lam_vec2_make(30, 0), lam_vec2_make(31, 40),
                               LAM_TERRAIN_BLOCKED, NULL);
    lam_pathfinder *finder =
        lam_terrain_pathfinder(terrain, &(lam_terrain_search_def){danger}, NULL);
    lam_path_query query = {{5, 5}, {55, 5}};
    const lam_path bold = lam_pathfinder_find(finder, &query, NULL);
    query.who.caution = 1;
    lam_influence_stamp(danger, &(lam_stamp){{5, 55}, .radius = 4}, NULL);
    CHECK_INT(lam_pathfinder_find(finder, &query, NULL).steps, bold.steps);
    lam_influence_stamp(danger, &(lam_stamp){{30, 40}, .radius = 4}, NULL);
    CHECK(lam_pathfinder_find(finder, &query, NULL).steps > 10 * bold.steps);
    lam_pathfinder_destroy(finder);
    lam_influence_destroy(danger);
    lam_terrain_destroy(terrain);
}

static void a_star_does_so_across_seams(void) {
    check_lands((land_def){.wraps = true}, LAM_TERRAIN_FASTEST, 30, 8);
    check_lands((land_def){0, true, true, true}, LAM_TERRAIN_FASTEST, 30, 8);
}

/* ---- Learning ---- */

static lam_pathfinder *learner(const land *world, bool frugal) {
    return lam_terrain_pathfinder(
        world->terrain, &(lam_terrain_search_def){.learns = true, .frugal = frugal}, NULL);
}

/* Now and then a twin is loaded in the middle of the search, and must end it alike. */
static lam_path find_with_twin(land *world, lam_pathfinder *finder, lam_pathfinder *twin,
                               const lam_path_query *query) {
    if (land_below(world, 6) > 0) {
        return lam_pathfinder_find(finder, query, NULL);
    }
    lam_pathfinder_begin(finder, query, NULL);
    const bool pending =
        lam_pathfinder_run(finder, &(uint32_t){(uint32_t)land_below(world, 8)}, NULL).status ==
        LAM_PATH_PENDING;
    lam_writer save = land_save(NULL, finder);
    CHECK_TEXT(land_load(NULL, twin, &save).message, "");
    lam_writer_release(&save);
    const lam_path path = lam_pathfinder_run(finder, NULL, NULL);
    const lam_path copy = lam_pathfinder_run(twin, NULL, NULL);
    CHECK(!pending || path_hash(copy) == path_hash(path));
    CHECK(land_hash(NULL, twin) == land_hash(NULL, finder));
    return path;
}

static void searches_to_one_goal_learn_from_each_other_and_cost_what_dijkstra_does(void) {
    uint32_t taught = 0, untaught = 0;
    for (uint32_t seed = 0; seed < 24; seed++) {
        land world = land_make(seed, (land_def){.most_across = 70});
        lam_pathfinder *finder = learner(&world, seed % 2), *twin = learner(&world, seed % 2 == 0);
        lam_traveller who = {0};
        const lam_cell goal = land_open_place(&world, &who);
        for (int32_t round = 0; round < 3; round++) {
            who.radius = round == 2 ? land_any_radius(&world) : 0;
            double *least = land_dijkstra(&world, goal, &who);
            for (int32_t i = 0; i < 60 && land_price(&world, goal, &who) > 0; i++) {
                const lam_cell start = land_open_place(&world, &who);
                const double best = least[land_index(&world, start)];
                const lam_path_query query = between(&world, start, goal, who);
                const lam_path path = find_with_twin(&world, finder, twin, &query);
                if (best < HUGE_VAL && CHECK_INT(path.status, LAM_PATH_FOUND)) {
                    CHECK_NEAR(path.cost, best, 3e-7 * best);
                    check_walk(&world, &query, path);
                    CHECK_INT(end_of(&world, &query, path), land_index(&world, goal));
                    taught += path.steps;
                    untaught += lam_pathfinder_find(world.finder, &query, NULL).steps;
                }
            }
            free(least);
            for (int32_t i = 0; round == 0 && i < 4; i++) {
                land_edit(&world);
            }
        }
        lam_pathfinder_destroy(finder);
        lam_pathfinder_destroy(twin);
        land_release(&world);
    }
    CHECK(taught < untaught); /* rubble has more jump points than there is room to learn */
}

static float street_cost(void *user, lam_cell cell) {
    (void)user;
    return cell.column % 16 >= 6 && cell.row % 16 >= 6 ? LAM_TERRAIN_BLOCKED : 1;
}

static void in_streets_a_throng_takes_a_fifth_of_the_steps_though_others_search_between(void) {
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){256, 256}, NULL);
    lam_terrain_fill(terrain, (lam_cell){0, 0}, (lam_cell){255, 255}, street_cost, NULL, NULL);
    uint32_t steps[2] = {0};
    for (uint32_t learns = 0; learns < 2; learns++) {
        lam_pathfinder *finder =
            lam_terrain_pathfinder(terrain, &(lam_terrain_search_def){.learns = learns}, NULL);
        lam_random random = lam_random_make(1, 0);
        for (uint32_t i = 0; i < 300; i++) {
            const lam_vec2 from = {lam_random_range(&random, 0, 255),
                                   lam_random_range(&random, 0, 255)};
            steps[learns] +=
                lam_pathfinder_find(finder, &(lam_path_query){from, {35, 51}, .snap = 8}, NULL)
                    .steps;
            lam_pathfinder_find(finder, &(lam_path_query){from, {from.y, from.x}, .snap = 8}, NULL);
        }
        lam_pathfinder_destroy(finder);
    }
    CHECK_BETWEEN(steps[1], 1, 0.2 * steps[0]);
    lam_terrain_destroy(terrain);
}

/* ---- In slices ---- */

static land any_land(uint32_t seed) {
    return land_make(seed, (land_def){36, seed % 4 == 1, seed % 7 == 2, seed % 11 == 3});
}

static lam_path_query any_query(land *world) {
    const lam_traveller who = any_traveller(world);
    const lam_cell from = land_open_place(world, &who);
    lam_path_query query = between(world, from, land_open_place(world, &who), who);
    query.partial = true;
    query.smooth = land_below(world, 4) == 0;
    query.step_limit = land_below(world, 3) == 0 ? 1 + (uint32_t)land_below(world, 40) : 0;
    return query;
}

static void slices_spend_their_budgets_and_change_nothing(void) {
    uint32_t pauses = 0;
    for (uint32_t seed = 0; seed < 150; seed++) {
        land world = any_land(seed);
        const lam_path_query query = any_query(&world);
        const uint64_t whole = path_hash(lam_pathfinder_find(world.finder, &query, NULL));
        REQUIRE(lam_pathfinder_begin(world.finder, &query, NULL) == LAM_OK);
        lam_path path = {LAM_PATH_PENDING};
        for (uint32_t spent = 0; path.status == LAM_PATH_PENDING; pauses++) {
            uint32_t budget = (uint32_t)land_below(&world, 7);
            spent += budget;
            path = lam_pathfinder_run(world.finder, &budget, NULL);
            CHECK_INT(path.steps, spent - budget);
        }
        CHECK(path_hash(path) == whole);
        land_release(&world);
    }
    CHECK(pauses > 1000);
}

/* At each pause the search moves to a twin, by way of a save, and the danger changes in both. */
static void a_search_restored_midway_ends_as_it_would_have(void) {
    uint32_t moves = 0;
    for (uint32_t seed = 0; seed < 100; seed++) {
        land world = any_land(seed), twin = any_land(seed);
        land_edit(&twin);
        const lam_path_query query = any_query(&world);
        REQUIRE(lam_pathfinder_begin(world.finder, &query, NULL) == LAM_OK);
        for (lam_path path = {LAM_PATH_PENDING}; path.status == LAM_PATH_PENDING; moves++) {
            lam_writer save = land_save(world.terrain, world.finder);
            lam_pathfinder_find(twin.finder, &(lam_path_query){query.to, query.from}, NULL);
            CHECK_INT(land_load(twin.terrain, twin.finder, &save).status, LAM_OK);
            lam_writer_release(&save);
            const lam_stamp stamp = {land_any_point(&world)};
            if (world.danger) {
                lam_influence_stamp(world.danger, &stamp, NULL);
                lam_influence_stamp(twin.danger, &stamp, NULL);
            }
            uint32_t budget = 3 + path.steps, twins_budget = budget;
            path = lam_pathfinder_run(world.finder, &budget, NULL);
            CHECK(path_hash(lam_pathfinder_run(twin.finder, &twins_budget, NULL)) ==
                  path_hash(path));
            CHECK(land_hash(twin.terrain, twin.finder) == land_hash(world.terrain, world.finder));
        }
        land_release(&world);
        land_release(&twin);
    }
    CHECK(moves > 200);
}

static void an_edit_between_slices_counts_at_once(void) {
    uint32_t interrupted = 0;
    for (uint32_t seed = 0; seed < 100; seed++) {
        land world = any_land(seed);
        const lam_path_query query = any_query(&world);
        uint32_t budget = 3;
        REQUIRE(lam_pathfinder_begin(world.finder, &query, NULL) == LAM_OK);
        if (lam_pathfinder_run(world.finder, &budget, NULL).status == LAM_PATH_PENDING) {
            for (int32_t i = 0; i < 5; i++) {
                land_edit(&world);
            }
            lam_path resumed = lam_pathfinder_run(world.finder, NULL, NULL);
            resumed.steps = 0;
            const uint64_t hash = path_hash(resumed);
            lam_path afresh = lam_pathfinder_find(world.finder, &query, NULL);
            afresh.steps = 0;
            CHECK(path_hash(afresh) == hash);
            interrupted++;
        }
        land_release(&world);
    }
    CHECK(interrupted > 50);
}

/* ---- Falling short ---- */

static float nearest_reached(const land *world, const double *least, const lam_path_query *query) {
    float nearest = INFINITY;
    for (int32_t i = 0; i < world->cells.columns * world->cells.rows; i++) {
        const lam_cell place = {i % world->cells.columns, i / world->cells.columns};
        const lam_vec2 center = land_center(world, place, query->who.radius);
        if (least[i] < HUGE_VAL) {
            nearest = lam_min(nearest, lam_plane_distance(&world->plane, center, query->to));
        }
    }
    return nearest;
}

static void a_partial_path_ends_as_near_as_any_can(void) {
    uint32_t partial = 0;
    for (uint32_t seed = 0; seed < 200; seed++) {
        land world = land_make(seed, (land_def){0, seed % 4 == 1, false, seed % 5 == 2});
        const lam_traveller who = any_traveller(&world);
        const lam_cell start = land_open_place(&world, &who);
        double *least = land_dijkstra(&world, start, &who);
        for (int32_t i = 0; i < 6 && land_price(&world, start, &who) > 0; i++) {
            lam_path_query query = {land_center(&world, start, who.radius), land_any_point(&world),
                                    who, .partial = true};
            query.to.x += i == 0 ? 30 * world.cells.cell_size.x : 0;
            const lam_path path = lam_pathfinder_find(world.finder, &query, NULL);
            check_walk(&world, &query, path);
            CHECK_NEAR(path.cost, least[end_of(&world, &query, path)], 1e-6 * (double)path.cost);
            if (path.status == LAM_PATH_PARTIAL) {
                const lam_vec2 end = path.points[path.count - 1].position;
                CHECK_NEAR(lam_plane_distance(&world.plane, end, query.to),
                           nearest_reached(&world, least, &query), land_hair(&world));
                CHECK(!path.cut_short);
                partial++;
            }
        }
        free(least);
        land_release(&world);
    }
    CHECK(partial > 200);
}

static void a_step_limit_gives_a_lawful_start_of_a_path(void) {
    uint32_t cut = 0;
    for (uint32_t seed = 0; seed < 100; seed++) {
        land world = any_land(seed);
        lam_path_query query = any_query(&world);
        query.smooth = false;
        query.step_limit = 1 + seed % 20;
        const lam_path path = lam_pathfinder_find(world.finder, &query, NULL);
        CHECK(path.steps <= query.step_limit);
        if (path.cut_short) {
            CHECK_INT(path.status, LAM_PATH_PARTIAL);
            check_walk(&world, &query, path);
            cut++;
        }
        land_release(&world);
    }
    CHECK(cut > 30);
}

/* ---- Scenes ---- */

static void a_soldier_takes_the_gap_and_a_tank_goes_round(void) {
    const char *const rows[] = {"....#....", ".........", "....#....", "....#....",
                                "....#....", ".........", "........."};
    land world = land_draw(rows, LAM_COUNT(rows));
    lam_path_query query = {{1.4f, 1.4f}, {7.4f, 1.4f}, {0.5f}};
    CHECK_NEAR(lam_pathfinder_find(world.finder, &query, NULL).length, 6, 0);
    query.who.radius = 1;
    CHECK_NEAR(lam_pathfinder_find(world.finder, &query, NULL).length, 10 + 3 * sqrt(2), 1e-5);
    query.who.radius = 1.01f;
    CHECK_INT(lam_pathfinder_find(world.finder, &query, NULL).status, LAM_PATH_UNREACHABLE);
    land_release(&world);
}

static void an_end_within_a_wall_snaps_only_as_far_as_allowed(void) {
    const char *const rows[] = {"..####"};
    land world = land_draw(rows, 1);
    lam_path_query query = {{0.5f, 0.5f}, {4.5f, 0.5f}, .snap = 2.9f};
    CHECK_INT(lam_pathfinder_find(world.finder, &query, NULL).status, LAM_PATH_UNREACHABLE);
    query.snap = 3;
    const lam_path path = lam_pathfinder_find(world.finder, &query, NULL);
    CHECK_INT(path.status, LAM_PATH_FOUND);
    CHECK_NEAR(path.length, 1, 0);
    land_release(&world);
}

static void a_building_is_reached_on_the_side_that_faces_the_start(void) {
    const char *const rows[] = {".......", ".......", "..###..", "..###..",
                                "..###..", ".......", "......."};
    land world = land_draw(rows, LAM_COUNT(rows));
    const lam_vec2 starts[] = {{3.5f, 0.5f}, {0.5f, 3.5f}, {6.5f, 3.5f}, {3.5f, 6.5f}};
    for (uint32_t i = 0; i < 2 * LAM_COUNT(starts); i++) {
        const bool snaps = i % 2;
        const lam_path_query query = {
            starts[i / 2], {3.5f, 3.5f}, .snap = snaps ? 2 : 0, .partial = !snaps};
        const lam_path path = lam_pathfinder_find(world.finder, &query, NULL);
        CHECK_INT(path.status, snaps ? LAM_PATH_FOUND : LAM_PATH_PARTIAL);
        CHECK_NEAR(path.length, 1, 0);
    }
    land_release(&world);
}

static void the_longest_row_is_one_jump(void) {
    for (int32_t upright = 0; upright < 2; upright++) {
        const int32_t sides[] = {LAM_MAX_CELLS_ACROSS, 2};
        lam_terrain *terrain =
            lam_terrain_create(&(lam_terrain_def){sides[upright], sides[!upright]}, NULL);
        lam_pathfinder *finder = lam_terrain_pathfinder(terrain, NULL, NULL);
        const lam_vec2 ends[] = {{0.5f, 0.5f},
                                 {(float)sides[upright] - 0.5f, (float)sides[!upright] - 0.5f}};
        for (int32_t back = 0; back < 2; back++) {
            const lam_path path =
                lam_pathfinder_find(finder, &(lam_path_query){ends[back], ends[!back]}, NULL);
            CHECK_NEAR(path.cost, LAM_MAX_CELLS_ACROSS - 2 + sqrt(2), 0.01);
            CHECK_INT(path.steps, 1);
        }
        lam_pathfinder_destroy(finder);
        lam_terrain_destroy(terrain);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(jumps_cost_what_dijkstra_does),
        TEST(jumps_do_so_across_many_words_of_bits),
        TEST(a_star_does_so_on_plain_ground),
        TEST(a_star_does_so_with_costs),
        TEST(a_star_does_so_with_danger),
        TEST(danger_that_is_off_the_shortest_path_costs_no_steps),
        TEST(a_star_does_so_across_seams),
        TEST(searches_to_one_goal_learn_from_each_other_and_cost_what_dijkstra_does),
        TEST(in_streets_a_throng_takes_a_fifth_of_the_steps_though_others_search_between),
        TEST(slices_spend_their_budgets_and_change_nothing),
        TEST(a_search_restored_midway_ends_as_it_would_have),
        TEST(an_edit_between_slices_counts_at_once),
        TEST(a_partial_path_ends_as_near_as_any_can),
        TEST(a_step_limit_gives_a_lawful_start_of_a_path),
        TEST(a_soldier_takes_the_gap_and_a_tank_goes_round),
        TEST(an_end_within_a_wall_snaps_only_as_far_as_allowed),
        TEST(a_building_is_reached_on_the_side_that_faces_the_start),
        TEST(the_longest_row_is_one_jump),
    };
    return test_run(cases, LAM_COUNT(cases));
}
