/* A navigation's life in its world: adding and replacing, saves, threads and memory. */
#include "support/heap.h"
#include "yard.h"

static const char rooms[] = "......#.............#.........\n"
                            "......#.............#.........\n"
                            "......#......#......#...3333..\n"
                            "......#......#......#...3333..\n"
                            "......#......#......#.........\n"
                            "......#......#......#.........\n"
                            ".............#................\n"
                            ".............#................\n";

static const char gap_above[] = "..........\n.....#....\n.....#....\n.....#....\n.....#....\n";
static const char gap_below[] = ".....#....\n.....#....\n.....#....\n.....#....\n..........\n";

static lam_terrain *terrain_of(const char *picture) {
    return yard_terrain(picture, &(lam_terrain_def){0});
}

static void check_refused(walled_yard *yard, const lam_navigation_def *def, const char *reason) {
    CHECK(lam_navigation_add(yard->world, def) != LAM_OK);
    CHECK_CONTAINS(lam_world_error(yard->world)->message, reason);
    CHECK_INT(yard->reports--, 1);
    CHECK(lam_navigation_terrain(yard->world, NULL) == yard->terrain);
}

static void a_bad_navigation_is_refused_with_its_reason_and_stays_the_games(void) {
    walled_yard yard = {0};
    yard_open(&yard, gap_above);
    lam_terrain *plain = terrain_of(gap_below);
    lam_terrain *ring = yard_terrain(gap_below, &(lam_terrain_def){.wrap_x = true});
    lam_pathfinder *finder = lam_terrain_pathfinder(plain, NULL, NULL);
    check_refused(&yard, NULL, "NULL");
    check_refused(&yard, &(lam_navigation_def){0}, "exactly one of");
    check_refused(&yard, &(lam_navigation_def){.terrain = plain, .finder = finder}, "exactly one");
    check_refused(&yard, &(lam_navigation_def){.terrain = plain, .danger = "fire"}, "'fire'");
    check_refused(&yard, &(lam_navigation_def){.finder = finder, .danger = "a"}, "only a terrain");
    check_refused(&yard, &(lam_navigation_def){.terrain = ring}, "wraps at 10 by 0");
    lam_pathfinder_destroy(finder);
    lam_terrain_destroy(ring);
    lam_terrain_destroy(plain);
    yard_close(&yard);
}

static void a_new_level_replaces_the_map_and_its_walls_under_those_on_their_way(void) {
    const lam_navigate_method methods[] = {LAM_NAVIGATE_PATH, LAM_NAVIGATE_FIELD};
    for (uint32_t i = 0; i < LAM_COUNT(methods); i++) {
        walled_yard yard = {.motion.navigate.method = methods[i], .navigation.walls = true};
        yard_open(&yard, gap_above);
        const yard_walker *walker = yard_spawn(&yard, 1, 2.5f, 0.3f);
        yard_go(&yard, walker, 9, 2.5f);
        yard_run(&yard, 0.5f);
        yard.terrain = terrain_of(gap_below);
        REQUIRE(lam_navigation_add(yard.world, &(lam_navigation_def){.terrain = yard.terrain}) ==
                LAM_OK);
        yard_settle(&yard, 20);
        CHECK_INT(walker->arrivals, 1);
        CHECK_BETWEEN(walker->deepest, 0, 0.25);
        CHECK(lam_walls_sweep(lam_world_walls(yard.world), lam_world_plane(yard.world),
                              lam_vec2_make(4, 0.5f), lam_vec2_make(3, 0), 0, NULL));
        yard_close(&yard);
    }
}

/* It is going straight, which asks nothing of the queue, and both maps have the same revision. */
static void a_new_level_with_a_wall_across_a_straight_way_is_heeded_at_once(void) {
    walled_yard yard = {0};
    yard_open(&yard, gap_above);
    const yard_walker *walker = yard_spawn(&yard, 1, 0.5f, 0.3f);
    yard_go(&yard, walker, 9, 0.5f);
    while (yard_place(&yard, walker).x < 4.1f) {
        yard_run(&yard, 1.0f / 60);
    }
    yard.terrain = terrain_of(gap_below);
    lam_navigation_add(yard.world, &(lam_navigation_def){.terrain = yard.terrain});
    yard_settle(&yard, 20);
    CHECK_INT(walker->arrivals, 1);
    CHECK_BETWEEN(walker->deepest, 0, 0.25);
    yard_close(&yard);
}

static void each_kind_of_agent_uses_the_navigation_that_it_names(void) {
    walled_yard yard = {.motion.navigate.on = "water"};
    yard_prepare(&yard, gap_above);
    lam_navigation_add(yard.world, &(lam_navigation_def){"water", terrain_of(gap_below)});
    yard_populate(&yard);
    const yard_walker *boat = yard_spawn(&yard, 1, 2, 0.3f);
    yard_go(&yard, boat, 9, 2);
    yard_run(&yard, 1.5f);
    CHECK(yard_place(&yard, boat).y > 3);

    const lam_motion_def lost = {.navigate.on = "watr"};
    const lam_archetype_def def = {.name = "lost", .layers = {lam_motion_use(&lost)}};
    CHECK_INT(lam_archetype_create(yard.world, &def).id, 0);
    CHECK_CONTAINS(lam_world_error(yard.world)->message, "did you mean 'water'?");
    yard.reports--;
    yard_close(&yard);
}

static void a_removed_agent_gives_up_its_place_in_the_queue(void) {
    walled_yard yard = {.navigation.budget = 2};
    yard_open(&yard, rooms);
    for (int i = 0; i < 40; i++) {
        yard_go(&yard, yard_spawn(&yard, 1, 1, 0.3f), 22 + (float)(i % 8), 0.5f + 0.15f * (float)i);
    }
    yard_run(&yard, 0.05f);
    for (int i = 0; i < 39; i++) {
        lam_agent_remove(yard.world, yard.walkers[i].agent);
    }
    yard_run(&yard, 4);
    CHECK_INT(lam_navigation_path(yard.world, yard.walkers[39].agent).status, LAM_PATH_FOUND);
    yard_close(&yard);
}

/* Orders, flights, throngs and building, under a budget that leaves searches unfinished. */
static void bustle(walled_yard *yard, lam_random *random, int turns) {
    for (int turn = 0; turn < turns; turn++) {
        const float x = lam_random_range(random, 0, 30);
        const lam_vec2 place = {x, lam_random_range(random, 0, 8)};
        const uint32_t roll = lam_random_below(random, 12);
        const uint32_t first = lam_random_below(random, yard->count);
        for (uint32_t i = 0; i < (roll == 0 ? 24U : 2U); i++) {
            yard_send(yard, &yard->walkers[(first + i) % yard->count],
                      (lam_goal){roll == 1 ? LAM_GOAL_FLEE : LAM_GOAL_ARRIVE, .position = place});
        }
        if (roll > 9) {
            lam_terrain_set(yard->terrain, (lam_cell){13, roll == 10 ? 0 : 1},
                            lam_random_below(random, 2) ? LAM_TERRAIN_BLOCKED : 1, NULL);
        }
        yard_run(yard, 0.05f);
    }
}

static void open_busy(walled_yard *yard) {
    yard->navigation.budget = 60;
    yard_open(yard, rooms);
    for (int i = 0; i < YARD_MOST_WALKERS; i++) {
        yard_spawn(yard, 1 + (float)(i % 5), 1 + 0.1f * (float)i, i % 3 ? 0.3f : 0.7f);
    }
}

static void a_world_restored_in_the_middle_of_searches_carries_on_the_same(void) {
    walled_yard yard = {0};
    walled_yard twin = {0};
    open_busy(&yard);
    open_busy(&twin);
    lam_random random = lam_random_make(5, 0);
    for (int round = 0; round < 12; round++) {
        lam_writer bytes = {0};
        REQUIRE(lam_world_save(yard.world, &bytes) == LAM_OK);
        REQUIRE(lam_world_restore(twin.world, bytes.bytes, bytes.size) == LAM_OK);
        lam_writer_release(&bytes);
        lam_random same = random;
        bustle(&yard, &random, 8);
        bustle(&twin, &same, 8);
        REQUIRE(lam_world_hash(yard.world) == lam_world_hash(twin.world));
        bustle(&twin, &same, 2); /* so that the next restore has something to undo */
    }
    yard_close(&yard);
    yard_close(&twin);
}

static void threads_change_nothing(void) {
    uint64_t hashes[2];
    for (uint32_t i = 0; i < LAM_COUNT(hashes); i++) {
        walled_yard yard = {.world_def.threads = 1 + 3 * i};
        open_busy(&yard);
        lam_random random = lam_random_make(6, 0);
        for (int more = 0; more < 400; more++) {
            const yard_walker extra = {
                lam_agent_spawn(yard.world, yard.archetype, &(lam_body){{2, 2}, .radius = 0.3f})};
            yard_go(&yard, &extra, 22 + (float)(more % 7), 1 + (float)(more % 3));
        }
        bustle(&yard, &random, 30);
        hashes[i] = lam_world_hash(yard.world);
        yard_close(&yard);
    }
    CHECK(hashes[0] == hashes[1]);
}

static void going_over_old_ground_allocates_nothing(void) {
    test_heap heap = {0};
    walled_yard yard = {.world_def.allocator = test_heap_allocator(&heap)};
    open_busy(&yard);
    lam_writer bytes = {0};
    REQUIRE(lam_world_save(yard.world, &bytes) == LAM_OK);
    uint64_t requests = 0;
    for (int lap = 0; lap < 3; lap++) {
        REQUIRE(lam_world_restore(yard.world, bytes.bytes, bytes.size) == LAM_OK);
        lam_random random = lam_random_make(7, 0);
        requests = heap.requests;
        bustle(&yard, &random, 80);
    }
    CHECK_INT(heap.requests, requests);
    lam_writer_release(&bytes);
    yard_close(&yard);
    CHECK_INT(heap.bytes, 0);
}

static void a_failed_allocation_is_reported_and_the_walkers_still_get_there(void) {
    for (uint64_t failing = 1;; failing++) {
        test_heap heap = {0};
        walled_yard yard = {.world_def = {.allocator = test_heap_allocator(&heap), .tick_rate = 20},
                            .motion.navigate.method = LAM_NAVIGATE_FIELD,
                            .navigation.fields = 1};
        yard_open(&yard, gap_above);
        yard_go(&yard, yard_spawn(&yard, 1, 3, 0.3f), 9, 3);
        yard_go(&yard, yard_spawn(&yard, 1, 4, 0.3f), 8, 4);
        heap.fail_at = heap.requests + failing;
        lam_terrain *same = yard.terrain;
        lam_navigation_add(yard.world, &(lam_navigation_def){.terrain = same, .fields = 1});
        yard_run(&yard, 8);
        CHECK_BETWEEN(yard_distance(&yard, &yard.walkers[0], 9, 3), 0, 0.5);
        CHECK_BETWEEN(yard_distance(&yard, &yard.walkers[1], 8, 4), 0, 0.5);
        CHECK_INT(yard.reports > 0, heap.refused);
        yard.reports = 0;
        yard_close(&yard);
        CHECK_INT(heap.bytes, 0);
        if (heap.refused == 0) {
            break;
        }
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_bad_navigation_is_refused_with_its_reason_and_stays_the_games),
        TEST(a_new_level_replaces_the_map_and_its_walls_under_those_on_their_way),
        TEST(a_new_level_with_a_wall_across_a_straight_way_is_heeded_at_once),
        TEST(each_kind_of_agent_uses_the_navigation_that_it_names),
        TEST(a_removed_agent_gives_up_its_place_in_the_queue),
        TEST(a_world_restored_in_the_middle_of_searches_carries_on_the_same),
        TEST(threads_change_nothing),
        TEST(going_over_old_ground_allocates_nothing),
        TEST(a_failed_allocation_is_reported_and_the_walkers_still_get_there),
    };
    return test_run(cases, LAM_COUNT(cases));
}
