/* "Go there" on a navigation mesh. */
#include "support/heap.h"
#include "yard.h"

#include <lamina/techniques/navigate/mesh.h>

enum {
    ACROSS = 16, /* cells of a seeded yard */
};

/* A near gap one cell wide, a far one three wide, and a vault with no door. */
static const char keep[] = "..........#....#####\n"
                           "..........#....#...#\n"
                           "...............#...#\n"
                           "..........#....#####\n"
                           "..........#.........\n"
                           "..........#.........\n"
                           "..........#.........\n"
                           "..........#.........\n"
                           "....................\n"
                           "....................\n"
                           "....................\n";

/* Of a radius: what swinging round a corner may cost a body that does not avoid walls. */
static const float GRAZE = 0.25f;

static lam_mesh *mesh_of(const walled_yard *yard, float radius) {
    lam_mesh *mesh = lam_mesh_from_terrain(yard->terrain, radius * yard->cell_size, NULL);
    REQUIRE(mesh);
    return mesh;
}

static void open_meshed(walled_yard *yard, const char *picture, float radius) {
    yard_prepare(yard, picture);
    yard->navigation.mesh = mesh_of(yard, radius);
    yard_populate(yard);
}

static void check_home(const walled_yard *yard, const yard_walker *walker, lam_vec2 goal) {
    CHECK_INT(walker->arrivals, 1);
    CHECK_INT(walker->stalls + walker->refusals, 0);
    CHECK_BETWEEN(yard_distance(yard, walker, goal.x, goal.y), 0, 0.5);
    CHECK_BETWEEN(walker->deepest, 0, GRAZE);
}

static void a_soldier_takes_a_gap_of_its_own_width_and_a_tank_goes_round(void) {
    const float radii[] = {0.3f, 0.5f, 0.9f};
    for (uint32_t i = 0; i < 2 * LAM_COUNT(radii); i++) {
        const float radius = radii[i / 2];
        walled_yard yard = {.cell_size = i % 2 ? 32 : 1};
        open_meshed(&yard, keep, radius);
        const yard_walker *walker = yard_spawn(&yard, 3, 4, radius);
        yard_go(&yard, walker, 17, 5);
        yard_settle(&yard, 30);
        check_home(&yard, walker, (lam_vec2){17, 5});
        CHECK_NEAR(walker->walked, radius < 0.6f ? 14.5 : 17, 0.8);
        yard_close(&yard);
    }
}

static void walkers_in_seeded_yards_go_the_shortest_way_and_keep_out_of_walls(void) {
    for (uint32_t seed = 0; seed < 24; seed++) {
        lam_random dice = lam_random_make(seed, 1);
        char picture[ACROSS * (ACROSS + 1) + 1] = "";
        for (uint32_t i = 0; i + 1 < sizeof picture; i++) {
            picture[i] = ".#\n"[i % (ACROSS + 1) == ACROSS ? 2 : lam_random_chance(&dice, 0.2f)];
        }
        const float radius = seed % 2 ? 0.45f : 0.25f;
        walled_yard yard = {.navigation.walls = seed % 4 < 2};
        open_meshed(&yard, picture, radius);
        lam_pathfinder *finder = lam_mesh_pathfinder(yard.navigation.mesh, NULL);
        lam_path_query query = {
            {0, lam_random_range(&dice, 0, ACROSS)}, .snap = ACROSS, .partial = true};
        query.to = (lam_vec2){ACROSS, lam_random_range(&dice, 0, ACROSS)};
        const lam_path path = lam_pathfinder_find(finder, &query, NULL);
        REQUIRE(path.count > 0);
        const lam_vec2 start = path.points[0].position;
        const lam_vec2 goal = path.points[path.count - 1].position;
        const yard_walker *walker = yard_spawn(&yard, start.x, start.y, radius);
        yard_go(&yard, walker, goal.x, goal.y);
        yard_settle(&yard, 60);
        check_home(&yard, walker, goal);
        CHECK_BETWEEN(walker->walked, 0.9f * path.length - radius, 1.08f * path.length);
        lam_pathfinder_destroy(finder);
        yard_close(&yard);
    }
}

static void a_goal_in_a_vault_is_neared_and_called_unreachable_once(void) {
    walled_yard yard = {0};
    open_meshed(&yard, keep, 0.4f);
    const yard_walker *walker = yard_spawn(&yard, 3, 4, 0.4f);
    yard_go(&yard, walker, 17.5f, 2.5f);
    yard_run(&yard, 20);
    CHECK_INT(walker->refusals, 1);
    CHECK_INT(walker->arrivals + walker->stalls, 0);
    CHECK(yard_flag(&yard, walker, "unreachable"));
    CHECK_BETWEEN(yard_distance(&yard, walker, 17.5f, 4.4f), 0, 0.4);
    yard_close(&yard);
}

static void a_walker_pressed_against_a_wall_and_off_the_mesh_sets_out(void) {
    walled_yard yard = {0};
    open_meshed(&yard, keep, 0.9f);
    const yard_walker *walker = yard_spawn(&yard, 9.8f, 5, 0.2f);
    yard_go(&yard, walker, 11.5f, 5);
    yard_settle(&yard, 60);
    check_home(&yard, walker, (lam_vec2){11.5f, 5});
    yard_close(&yard);
}

static void a_new_mesh_sends_those_on_their_way_round_a_shut_door(void) {
    walled_yard yard = {.navigation.walls = true};
    open_meshed(&yard, keep, 0.4f);
    const yard_walker *walker = yard_spawn(&yard, 3, 4, 0.4f);
    yard_go(&yard, walker, 13, 4);
    yard_run(&yard, 1);
    const lam_vec2 before_door = {9, 2.5f};
    CHECK(!lam_walls_cast(lam_world_walls(yard.world), NULL, before_door, (lam_vec2){3, 0}, NULL));
    yard_build(&yard, 10, 2, LAM_TERRAIN_BLOCKED);
    yard.navigation.mesh = mesh_of(&yard, 0.4f);
    REQUIRE(lam_navigation_add(yard.world, &yard.navigation) == LAM_OK);
    CHECK(lam_walls_cast(lam_world_walls(yard.world), NULL, before_door, (lam_vec2){3, 0}, NULL));
    yard_settle(&yard, 30);
    check_home(&yard, walker, (lam_vec2){13, 4});
    CHECK(walker->walked > 14);
    yard_close(&yard);
}

static void a_body_too_wide_for_the_mesh_is_reported_once(void) {
    walled_yard yard = {0};
    open_meshed(&yard, keep, 0.3f);
    const yard_walker *walker = yard_spawn(&yard, 3, 4, 0.9f);
    yard_go(&yard, walker, 17, 5);
    yard_run(&yard, 10);
    CHECK_CONTAINS(lam_world_error(yard.world)->message, "the mesh was made for 0.3");
    CHECK_INT(yard.reports, 1);
    CHECK_INT(walker->refusals, 1);
    CHECK_BETWEEN(walker->deepest, 0, GRAZE);
    yard.reports = 0;
    yard_close(&yard);
}

static void opposed_crowds_pass_each_other_and_keep_out_of_walls(void) {
    walled_yard yard = {.motion.avoid = {LAM_AVOID_CROWD}};
    open_meshed(&yard, keep, 0.3f);
    for (uint32_t i = 0; i < 24; i++) {
        const uint32_t rank = i / 8;
        const float sides[] = {2 + (float)rank * 1.5f, 15 + (float)rank * 1.5f};
        const float y = 5 + (float)(i % 8 - i % 2) * 0.7f;
        yard_go(&yard, yard_spawn(&yard, sides[i % 2], y, 0.3f), sides[1 - i % 2], y);
    }
    yard_run(&yard, 30);
    for (uint32_t i = 0; i < yard.count; i++) {
        CHECK(yard.walkers[i].arrivals > 0 && yard.walkers[i].refusals == 0);
        CHECK_BETWEEN(yard.walkers[i].deepest, 0, GRAZE);
    }
    yard_close(&yard);
}

static void open_busy(walled_yard *yard) {
    yard->navigation.budget = 3; /* so that most ticks end in the middle of a search */
    open_meshed(yard, keep, 0.3f);
    for (uint32_t i = 0; i < 9; i++) {
        yard_go(yard, yard_spawn(yard, 2, (float)i + 1, 0.3f), (float)(11 + i % 3 + 1),
                4 + (float)i / 2);
    }
}

static void a_world_restored_in_mid_search_carries_on_alike_on_any_threads(void) {
    walled_yard yard = {0};
    walled_yard twin = {.world_def.threads = 3};
    open_busy(&yard);
    open_busy(&twin);
    for (uint32_t round = 0; round < 12; round++) {
        lam_writer bytes = {0};
        REQUIRE(lam_world_save(yard.world, &bytes) == LAM_OK);
        REQUIRE(lam_world_restore(twin.world, bytes.bytes, bytes.size) == LAM_OK);
        lam_writer_release(&bytes);
        yard_run(&yard, 0.05f);
        yard_run(&twin, 0.05f);
        REQUIRE(lam_world_hash(yard.world) == lam_world_hash(twin.world));
        yard_run(&twin, 0.1f);
    }
    yard_settle(&yard, 30);
    for (uint32_t i = 0; i < yard.count; i++) {
        CHECK_INT(yard.walkers[i].arrivals, 1);
    }
    yard_close(&yard);
    yard_close(&twin);
}

static void a_warm_tick_allocates_nothing_and_another_meshs_save_is_refused(void) {
    test_heap heap = {0};
    walled_yard yard = {.world_def.allocator = test_heap_allocator(&heap)};
    open_busy(&yard);
    lam_writer bytes = {0};
    REQUIRE(lam_world_save(yard.world, &bytes) == LAM_OK);
    uint64_t requests = 0;
    for (int lap = 0; lap < 3; lap++) {
        REQUIRE(lam_world_restore(yard.world, bytes.bytes, bytes.size) == LAM_OK);
        requests = heap.requests;
        yard_run(&yard, 3);
    }
    CHECK_INT(heap.requests, requests);
    yard.navigation.mesh = mesh_of(&yard, 0.35f);
    REQUIRE(lam_navigation_add(yard.world, &yard.navigation) == LAM_OK);
    CHECK(lam_world_restore(yard.world, bytes.bytes, bytes.size) != LAM_OK);
    CHECK_CONTAINS(lam_world_error(yard.world)->message, "another mesh");
    CHECK_INT(yard.reports--, 1);
    lam_writer_release(&bytes);
    yard_close(&yard);
    CHECK_INT(heap.bytes, 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_soldier_takes_a_gap_of_its_own_width_and_a_tank_goes_round),
        TEST(walkers_in_seeded_yards_go_the_shortest_way_and_keep_out_of_walls),
        TEST(a_goal_in_a_vault_is_neared_and_called_unreachable_once),
        TEST(a_walker_pressed_against_a_wall_and_off_the_mesh_sets_out),
        TEST(a_new_mesh_sends_those_on_their_way_round_a_shut_door),
        TEST(a_body_too_wide_for_the_mesh_is_reported_once),
        TEST(opposed_crowds_pass_each_other_and_keep_out_of_walls),
        TEST(a_world_restored_in_mid_search_carries_on_alike_on_any_threads),
        TEST(a_warm_tick_allocates_nothing_and_another_meshs_save_is_refused),
    };
    return test_run(cases, LAM_COUNT(cases));
}
