/* Paths on seeded waypoint networks that keep changing, against their rules by brute force. */
#include "town.h"

#include <string.h>

static const double CLOSE_ENOUGH = 2e-3;

static bool is_at(const seeded_town *town, lam_waypoint point, lam_vec2 place) {
    return lam_plane_distance(&town->def.plane, point.position, place) == 0;
}

/* Returns how many special links it takes. */
static uint32_t check_path(const seeded_town *town, const lam_path_query *query,
                           const lam_path *path) {
    double nearest = 0;
    const double least = town_cheapest(town, query, &nearest);
    const lam_path_status failing = query->partial ? LAM_PATH_PARTIAL : LAM_PATH_UNREACHABLE;
    CHECK_INT(path->status, isinf(least) ? failing : LAM_PATH_FOUND);
    if (path->count == 0) {
        return 0;
    }
    const lam_vec2 end = path->points[path->count - 1].position;
    CHECK(is_at(town, path->points[0], query->from));
    CHECK_NEAR(lam_plane_distance(&town->def.plane, end, query->to), nearest, 0);
    if (!isinf(least)) {
        CHECK_NEAR(path->cost, least, CLOSE_ENOUGH);
    }
    uint32_t specials = 0;
    for (const lam_waypoint *to = path->points + 1; to < path->points + path->count; to++) {
        CHECK(lam_pathfinder_leg(town->finder, &query->who, to[-1].position, *to) !=
              LAM_LEG_BLOCKED);
        CHECK(to->link.id == 0 || town_has_link(town, &query->who, to[-1].position, *to));
        specials += to->link.id != 0;
    }
    return specials;
}

static void paths_cost_what_brute_force_says(void) {
    uint32_t specials = 0;
    uint32_t short_of_goal = 0;
    for (uint64_t seed = 0; seed < 96; seed++) {
        seeded_town town;
        town_open(&town, seed, NULL);
        for (uint32_t round = 0; round < 50; round++) {
            lam_path_query query = town_query(&town);
            query.partial = round % 2 == 0;
            const lam_path path = lam_pathfinder_find(town.finder, &query, NULL);
            specials += check_path(&town, &query, &path);
            short_of_goal += path.status != LAM_PATH_FOUND;
            town_edit(&town);
        }
        town_close(&town);
    }
    CHECK(specials > 2000 && short_of_goal > 200);
}

static void no_path_is_cheaper_than_a_leg_that_is_called_best(void) {
    uint32_t told[LAM_LEG_BEST + 1] = {0};
    for (uint64_t seed = 0; seed < 48; seed++) {
        seeded_town town;
        town_open(&town, seed, NULL);
        for (uint32_t round = 0; round < 150; round++) {
            const lam_path_query query = town_query(&town);
            const lam_leg leg =
                lam_pathfinder_leg(town.finder, &query.who, query.from, (lam_waypoint){query.to});
            told[leg]++;
            if (leg == LAM_LEG_BEST) {
                const float straight = lam_plane_distance(&town.def.plane, query.from, query.to);
                CHECK(town_cheapest(&town, &query, NULL) >= (double)straight - CLOSE_ENOUGH);
            }
        }
        town_close(&town);
    }
    CHECK(told[LAM_LEG_BLOCKED] > 200 && told[LAM_LEG_OPEN] > 200 && told[LAM_LEG_BEST] > 200);
}

static void an_edit_that_blocks_a_leg_touches_it(void) {
    uint32_t blocked = 0;
    uint32_t untouched = 0;
    for (uint64_t seed = 1; seed < 160; seed += 2) {
        seeded_town town;
        town_open(&town, seed, NULL);
        for (uint32_t round = 0; round < 30; round++) {
            const lam_path_query query = town_query(&town);
            const lam_path path = lam_pathfinder_find(town.finder, &query, NULL);
            const uint32_t since = lam_pathfinder_revision(town.finder);
            for (uint32_t edits = 0; edits < 4; edits++) {
                town_edit(&town);
            }
            for (uint32_t i = 1; i < path.count; i++) {
                const lam_vec2 from = path.points[i - 1].position;
                const lam_vec2 to = lam_vec2_add(
                    from, lam_plane_offset(&town.def.plane, from, path.points[i].position));
                const bool touched = lam_pathfinder_touched(
                    town.finder, since, (lam_vec2){lam_min(from.x, to.x), lam_min(from.y, to.y)},
                    (lam_vec2){lam_max(from.x, to.x), lam_max(from.y, to.y)});
                const lam_leg leg =
                    lam_pathfinder_leg(town.finder, &query.who, from, path.points[i]);
                CHECK(touched || leg != LAM_LEG_BLOCKED);
                blocked += leg == LAM_LEG_BLOCKED;
                untouched += !touched;
            }
        }
        town_close(&town);
    }
    CHECK(blocked > 100 && untouched > 1000);
}

static void slices_and_saves_between_them_change_nothing(void) {
    for (uint64_t seed = 0; seed < 32; seed++) {
        seeded_town town;
        town_open(&town, seed, NULL);
        lam_waypoints *copy = lam_waypoints_create(&town.def, NULL);
        lam_pathfinder *finders[] = {lam_waypoints_pathfinder(town.network, NULL),
                                     lam_waypoints_pathfinder(copy, NULL)};
        for (uint32_t round = 0; round < 8; round++) {
            for (uint32_t edits = 0; edits < 10; edits++) {
                town_edit(&town);
            }
            pair_copy((saved_pair){.network = town.network}, (saved_pair){.network = copy});
            lam_path_query query = town_query(&town);
            query.step_limit = round % 4 == 0 ? 9 : 0;
            const lam_path whole = lam_pathfinder_find(town.finder, &query, NULL);
            lam_pathfinder_begin(finders[0], &query, NULL);
            lam_path path = {LAM_PATH_PENDING};
            for (uint32_t side = 0; path.status == LAM_PATH_PENDING; side = !side) {
                uint32_t budget = lam_random_below(&town.random, 8);
                path = lam_pathfinder_run(finders[side], &budget, NULL);
                pair_copy((saved_pair){.finder = finders[side]},
                          (saved_pair){.finder = finders[!side]});
            }
            CHECK(path.status == whole.status && path.cost == whole.cost &&
                  path.steps == whole.steps && path.cut_short == whole.cut_short);
            REQUIRE(path.count == whole.count);
            for (uint32_t i = 0; i < path.count; i++) {
                CHECK(is_at(&town, path.points[i], whole.points[i].position));
            }
        }
        lam_pathfinder_destroy(finders[0]);
        lam_pathfinder_destroy(finders[1]);
        lam_waypoints_destroy(copy);
        town_close(&town);
    }
}

static void an_edit_between_slices_counts(void) {
    for (uint64_t seed = 0; seed < 16; seed++) {
        seeded_town town;
        town_open(&town, seed, NULL);
        for (uint32_t round = 0; round < 20; round++) {
            const lam_path_query query = town_query(&town);
            lam_pathfinder_begin(town.finder, &query, NULL);
            lam_path path = lam_pathfinder_run(town.finder, &(uint32_t){5}, NULL);
            for (uint32_t edits = 0; edits < 10 && path.status == LAM_PATH_PENDING; edits++) {
                town_edit(&town);
            }
            path = lam_pathfinder_run(town.finder, NULL, NULL);
            check_path(&town, &query, &path);
        }
        town_close(&town);
    }
}

static void running_out_of_memory_changes_nothing_and_leaks_nothing(void) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        test_heap heap = {0};
        seeded_town town;
        town_open(&town, seed, &heap);
        while (town.link_count > 0) {
            const lam_waypoint_link *link = &town.links[--town.link_count];
            lam_waypoints_remove_link(town.network, link->from, link->to, link->kind, NULL);
        }
        lam_pathfinder_destroy(town.finder);
        lam_waypoints_destroy(town.network);
        CHECK_INT(heap.bytes, 0);
        /* Afresh, so that every list has yet to grow. */
        town.network = lam_waypoints_create(&town.def, NULL);
        memset(town.present, 0, sizeof town.present);
        town.heap = &heap;
        for (uint32_t i = 0; i < 600; i++) {
            town_edit(&town);
        }
        CHECK(heap.refused > 20);
        const lam_path_query query = town_query(&town);
        for (uint64_t spared = 0, refused = 0; refused != heap.refused; spared++) {
            refused = heap.refused;
            heap.fail_at = heap.requests + 1 + spared;
            lam_error error = {0};
            town.finder = lam_waypoints_pathfinder(town.network, &error);
            lam_path path = {LAM_PATH_FAILED};
            path = town.finder ? lam_pathfinder_find(town.finder, &query, &error) : path;
            CHECK_INT(error.status, refused != heap.refused ? LAM_NO_MEMORY : LAM_OK);
            CHECK_INT(path.status == LAM_PATH_FAILED, refused != heap.refused);
            if (town.finder) {
                heap.fail_at = 0;
                path = lam_pathfinder_find(town.finder, &query, NULL);
                check_path(&town, &query, &path);
            }
            lam_pathfinder_destroy(town.finder);
        }
        lam_waypoints_destroy(town.network);
        CHECK_INT(heap.bytes, 0);
    }
}

static void warm_searches_edits_and_loads_allocate_nothing(void) {
    test_heap heap = {0};
    seeded_town town;
    town_open(&town, 5, &heap);
    const saved_pair pair = {.network = town.network, .finder = town.finder};
    lam_path_query query = town_query(&town);
    lam_pathfinder_begin(town.finder, &query, NULL);
    lam_pathfinder_run(town.finder, &(uint32_t){3}, NULL);
    lam_writer save = pair_save(pair);
    const seeded_town began = town;
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t round = 0; round < 100; round++) {
            query = town_query(&town);
            lam_pathfinder_find(town.finder, &query, NULL);
            town_edit(&town);
        }
        town = began;
        CHECK_INT(pair_load(pair, &save, NULL), LAM_OK);
        heap.exhausted = true;
    }
    CHECK_INT(heap.refused, 0);
    lam_writer_release(&save);
    town_close(&town);
}

static void a_damaged_save_is_refused_or_harmless(void) {
    uint32_t refused = 0;
    for (uint64_t seed = 0; seed < 16; seed++) {
        seeded_town town;
        town_open(&town, seed, NULL);
        const bool whole = seed % 3 == 0;
        const saved_pair pair = {.network = whole ? town.network : NULL, .finder = town.finder};
        const lam_path_query query = town_query(&town);
        lam_pathfinder_begin(town.finder, &query, NULL);
        lam_pathfinder_run(town.finder, &(uint32_t){3}, NULL);
        lam_writer save = pair_save(pair);
        for (uint32_t round = 0; round < 150; round++) {
            lam_writer damaged = damaged_copy(&save, &town.random);
            refused += pair_load(pair, &damaged, NULL) != LAM_OK;
            CHECK(lam_pathfinder_run(town.finder, &(uint32_t){10000}, NULL).status !=
                  LAM_PATH_PENDING);
            CHECK(lam_pathfinder_find(town.finder, &query, NULL).status != LAM_PATH_FAILED);
            lam_writer_release(&damaged);
        }
        CHECK_INT(pair_load(pair, &save, NULL), LAM_OK);
        const lam_path path = lam_pathfinder_find(town.finder, &query, NULL);
        check_path(&town, &query, &path);
        lam_writer_release(&save);
        town_close(&town);
    }
    CHECK(refused > 400);
}

static void links_by_sight_join_just_the_points_that_see_each_other(void) {
    for (uint64_t seed = 1; seed < 16; seed += 2) {
        seeded_town town;
        town_open(&town, seed, NULL);
        lam_waypoints_def def = town.def;
        def.points = town.points;
        def.point_count = TOWN_POINTS;
        lam_waypoints *network = lam_waypoints_create(&def, NULL);
        for (uint32_t pass = 0; pass < 2; pass++) {
            town.towers[0] = town.towers[pass];
            const float range = pass == 0 ? 25 : 18;
            CHECK_INT(lam_waypoints_link_by_sight(network, range, 0, NULL), LAM_OK);
            for (uint32_t i = 0; i < TOWN_POINTS * TOWN_POINTS; i++) {
                const uint32_t from = i / TOWN_POINTS;
                const uint32_t to = i % TOWN_POINTS;
                const lam_vec2 way =
                    lam_plane_offset(&def.plane, town.points[from], town.points[to]);
                CHECK_INT(
                    lam_waypoints_find_link(network, from, to, NULL, NULL),
                    from != to && lam_vec2_length(way) <= range &&
                        !lam_walls_cast(&def.walls, &def.plane, town.points[from], way, NULL));
            }
        }
        lam_waypoints_destroy(network);
        town_close(&town);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(paths_cost_what_brute_force_says),
        TEST(no_path_is_cheaper_than_a_leg_that_is_called_best),
        TEST(an_edit_that_blocks_a_leg_touches_it),
        TEST(slices_and_saves_between_them_change_nothing),
        TEST(an_edit_between_slices_counts),
        TEST(running_out_of_memory_changes_nothing_and_leaks_nothing),
        TEST(warm_searches_edits_and_loads_allocate_nothing),
        TEST(a_damaged_save_is_refused_or_harmless),
        TEST(links_by_sight_join_just_the_points_that_see_each_other),
    };
    return test_run(cases, LAM_COUNT(cases));
}
