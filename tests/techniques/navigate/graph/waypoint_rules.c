/* Waypoint networks small enough to work out by hand, one that is large, and bad input. */
#include "reference.h"

#include <lamina/techniques/navigate/terrain.h>
#include <lamina/techniques/navigate/waypoints.h>

#include <string.h>

typedef struct searched_network {
    lam_waypoints *network;
    lam_pathfinder *finder;
} searched_network;

static searched_network open_network(const lam_waypoints_def *def) {
    lam_waypoints *network = lam_waypoints_create(def, NULL);
    REQUIRE(network);
    return (searched_network){network, lam_waypoints_pathfinder(network, NULL)};
}

static void close_network(searched_network map) {
    lam_pathfinder_destroy(map.finder);
    lam_waypoints_destroy(map.network);
}

static lam_path go(searched_network map, lam_vec2 from, lam_vec2 to, const char *ability,
                   float radius) {
    const lam_path_query query = {from, to, {radius, .abilities = {lam_name_of(ability)}}};
    return lam_pathfinder_find(map.finder, &query, NULL);
}

/* Twenty by ten, with a wall down the middle that has a gap of one at y 2 and of three at y 7. */
static lam_terrain *two_rooms(void) {
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){20, 10}, NULL);
    for (int32_t row = 0; row < 10; row++) {
        if (row != 2 && (row < 6 || row > 8)) {
            lam_terrain_set(terrain, (lam_cell){10, row}, LAM_TERRAIN_BLOCKED, NULL);
        }
    }
    return terrain;
}

static const lam_vec2 gaps[] = {{8.5f, 2.5f}, {12.5f, 2.5f}, {8.5f, 7.5f}, {12.5f, 7.5f}};

static void a_chain_of_teleporters_that_leads_away_from_the_goal_is_found(void) {
    enum {
        HOPS = 40 /* more than the estimate keeps apart */
    };
    const lam_vec2 ends[] = {{0, 0}, {100, 0}};
    const searched_network map =
        open_network(&(lam_waypoints_def){ends, 2, &(lam_waypoint_link){0, 1}, 1});
    for (uint32_t hop = 0; hop <= HOPS; hop++) {
        const uint32_t to = hop < HOPS ? 2 + hop : 1;
        if (hop < HOPS) {
            lam_waypoints_set_point(map.network, to, (lam_vec2){-500, 100 * (float)hop}, NULL);
        }
        const lam_waypoint_link link = {hop > 0 ? 1 + hop : 0, to, "warp", .cost = 1,
                                        .one_way = true};
        CHECK_INT(lam_waypoints_set_link(map.network, &link, NULL), LAM_OK);
    }
    const lam_path path = go(map, (lam_vec2){10, 0}, ends[1], "warp", 0);
    CHECK(path.cost == 10 + HOPS + 1 && path.count == HOPS + 3);
    CHECK_NEAR(go(map, (lam_vec2){10, 0}, ends[1], "jump", 0).cost, 90, 1e-4);
    CHECK_NEAR(go(map, ends[1], ends[0], "warp", 0).cost, 100, 0);
    close_network(map);
}

static void measured_widths_send_a_wide_body_round(void) {
    lam_terrain *terrain = two_rooms();
    const searched_network map =
        open_network(&(lam_waypoints_def){gaps, 4, .walls = lam_terrain_walls(terrain)});
    CHECK_INT(lam_waypoints_link_by_sight(map.network, 0, 2.5f, NULL), LAM_OK);
    lam_waypoint_link link;
    CHECK(lam_waypoints_find_link(map.network, 1, 0, NULL, &link));
    CHECK_BETWEEN(link.width, 0.98, 1.002);
    CHECK(lam_waypoints_find_link(map.network, 2, 3, NULL, &link) && link.width == 2.5f);
    CHECK_NEAR(go(map, gaps[0], gaps[1], NULL, 0.4f).length, 4, 0);
    CHECK_NEAR(go(map, gaps[0], gaps[1], NULL, 1).length, 14, 0);
    CHECK_INT(go(map, gaps[0], gaps[1], NULL, 1.3f).status, LAM_PATH_UNREACHABLE);

    /* A link that was closed stays closed, and one that the game made stays as it is. */
    lam_waypoints_set_open(map.network, 0, 1, NULL, false, NULL);
    lam_waypoints_set_link(map.network, &(lam_waypoint_link){2, 3, .cost = 9}, NULL);
    lam_waypoints_link_by_sight(map.network, 0, 2.5f, NULL);
    CHECK_NEAR(go(map, gaps[0], gaps[1], NULL, 0.4f).cost, 19, 0);
    close_network(map);
    lam_terrain_destroy(terrain);
}

static void a_gate_is_the_only_way_through_its_doorway(void) {
    lam_terrain *terrain = two_rooms();
    const lam_waypoint_link door = {0, 1, "door", .width = 1, .gate = true};
    const searched_network map =
        open_network(&(lam_waypoints_def){gaps, 4, &door, 1, lam_terrain_walls(terrain)});
    lam_waypoints_link_by_sight(map.network, 0, 1, NULL);
    const lam_vec2 west = {2, 2.5f};
    const lam_vec2 east = {18, 2.5f};
    lam_path path = go(map, west, east, "door", 0.4f);
    CHECK(path.length == 16 && path.count == 4 &&
          lam_name_equal(path.points[2].link, lam_name_of("door")));
    CHECK(go(map, west, east, NULL, 0.4f).length > 19);

    /* Just past the door it has no more use for it, and on the very line it does. */
    path = go(map, (lam_vec2){11.5f, 2.8f}, gaps[3], "door", 0.2f);
    CHECK(path.count == 2 && path.points[1].link.id == 0);
    path = go(map, (lam_vec2){11.5f, 2.8f}, gaps[1], "door", 0.2f);
    CHECK(path.count == 2 && path.points[1].link.id == 0);
    CHECK_NEAR(go(map, (lam_vec2){10.5f, 2.5f}, east, "door", 0.4f).length, 7.5, 0);

    lam_waypoints_set_open(map.network, 1, 0, "door", false, NULL);
    CHECK(go(map, west, east, "door", 0.4f).length > 19);
    close_network(map);
    lam_terrain_destroy(terrain);
}

/* A door may close, or a key be lost, while someone stands in the doorway. */
static void nobody_is_trapped_on_the_line_of_a_gate(void) {
    lam_terrain *terrain = two_rooms();
    const lam_waypoint_link door = {0, 1, "door", .width = 1, .closed = true, .gate = true};
    const searched_network map =
        open_network(&(lam_waypoints_def){gaps, 4, &door, 1, lam_terrain_walls(terrain)});
    lam_waypoints_link_by_sight(map.network, 0, 1, NULL);
    const lam_path_query query = {{10.5f, 2.5f}, {18, 8}, {0.4f}, .snap = 1};
    CHECK_INT(lam_pathfinder_find(map.finder, &query, NULL).status, LAM_PATH_FOUND);
    close_network(map);
    lam_terrain_destroy(terrain);
}

static void an_end_in_a_wall_snaps_out_of_it(void) {
    lam_terrain *terrain = two_rooms();
    const searched_network map =
        open_network(&(lam_waypoints_def){gaps, 4, .walls = lam_terrain_walls(terrain)});
    lam_waypoints_link_by_sight(map.network, 0, 1, NULL);
    lam_path_query query = {{2, 2}, {10.8f, 4.5f}, {0.4f}};
    CHECK_INT(lam_pathfinder_find(map.finder, &query, NULL).status, LAM_PATH_UNREACHABLE);
    query.snap = 1;
    const lam_path path = lam_pathfinder_find(map.finder, &query, NULL);
    REQUIRE(path.status == LAM_PATH_FOUND);
    CHECK_NEAR(path.points[path.count - 1].position.x, 11.4, 0.01);
    close_network(map);
    lam_terrain_destroy(terrain);
}

static void a_one_way_street_across_a_seam_is_gone_round(void) {
    const lam_vec2 ring[] = {{10, 0}, {50, 0}, {90, 0}};
    const lam_waypoint_link links[] = {
        {0, 1, .one_way = true}, {1, 2, .one_way = true}, {2, 0, .one_way = true}};
    const searched_network map =
        open_network(&(lam_waypoints_def){ring, 3, links, 3, .plane.wrap.x = 100});
    CHECK_NEAR(go(map, (lam_vec2){80, 0}, (lam_vec2){120, 0}, NULL, 0).length, 40, 1e-4);
    CHECK_NEAR(go(map, (lam_vec2){12, 0}, (lam_vec2){-12, 0}, NULL, 0).length, 76, 1e-4);
    CHECK_NEAR(go(map, (lam_vec2){48, 0}, (lam_vec2){12, 0}, NULL, 0).length, 64, 1e-4);
    close_network(map);
}

static void an_empty_network_and_points_in_one_place_work(void) {
    const searched_network map = open_network(&(lam_waypoints_def){0});
    CHECK_NEAR(go(map, (lam_vec2){0, 0}, (lam_vec2){3, 4}, NULL, 0).length, 5, 0);
    for (uint32_t point = 0; point < 100; point++) {
        lam_waypoints_set_point(map.network, point, (lam_vec2){point < 99 ? 1 : 1e15f}, NULL);
    }
    lam_waypoints_set_link(map.network, &(lam_waypoint_link){57, 99, .cost = 2}, NULL);
    CHECK_NEAR(go(map, (lam_vec2){1, 0}, (lam_vec2){1e15f, 0}, NULL, 0).cost, 2, 0);
    CHECK_INT(go(map, (lam_vec2){1, 0}, (lam_vec2){1, 0}, NULL, 0).count, 1);
    lam_waypoints_remove_point(map.network, 99, NULL);
    CHECK_INT(lam_waypoints_point_count(map.network), 99);
    close_network(map);
}

static bool count_ray(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit) {
    ++*(uint32_t *)user;
    *hit = (lam_hit){0.5f};
    return lam_vec2_length(lam_vec2_subtract(to, from)) > 3;
}

static void the_work_of_a_short_path_does_not_grow_with_the_network(void) {
    uint32_t rays = 0;
    test_heap heap = {0};
    const searched_network map = open_network(
        &(lam_waypoints_def){.walls = {count_ray, &rays}, .allocator = test_heap_allocator(&heap)});
    for (uint32_t i = 0; i < 100 * 100; i++) {
        const uint32_t row = i / 100;
        lam_waypoints_set_point(map.network, i, (lam_vec2){2 * (float)(i % 100), 2 * (float)row},
                                NULL);
    }
    lam_waypoints_link_by_sight(map.network, 2, 0, NULL);
    CHECK_INT(rays, 2 * 100 * 99);
    rays = 0;
    const size_t bytes = heap.bytes;
    const lam_path path = go(map, (lam_vec2){100.5f, 100}, (lam_vec2){111.5f, 100}, NULL, 0);
    CHECK_NEAR(path.length, 11, 0);
    CHECK(path.steps < 60 && rays < 40 && heap.bytes - bytes < 40000);
    close_network(map);
}

static void setting_what_is_already_so_is_no_edit(void) {
    const lam_waypoint_link link = {0, 1, "jump", .cost = 3};
    const searched_network map = open_network(&(lam_waypoints_def){gaps, 4, &link, 1});
    const uint32_t revision = lam_pathfinder_revision(map.finder);
    lam_waypoints_set_point(map.network, 1, gaps[1], NULL);
    lam_waypoints_set_link(map.network, &link, NULL);
    lam_waypoints_set_open(map.network, 0, 1, "jump", true, NULL);
    CHECK_INT(lam_pathfinder_revision(map.finder), revision);
    close_network(map);
}

static lam_status build_and_link(test_heap *heap, lam_error *error) {
    const lam_waypoint_link links[] = {{0, 1, "door", 1, 2, .gate = true}, {2, 3}};
    lam_waypoints *network = lam_waypoints_create(
        &(lam_waypoints_def){gaps, 4, links, 2, .allocator = test_heap_allocator(heap)}, error);
    lam_status status = network ? LAM_OK : error->status;
    for (uint32_t pass = 0; pass < 2 && status == LAM_OK; pass++) {
        const uint64_t before = pair_hash((saved_pair){.network = network});
        status = lam_waypoints_link_by_sight(network, 0, 0, error);
        CHECK(status == LAM_OK || pair_hash((saved_pair){.network = network}) == before);
    }
    lam_waypoints_destroy(network);
    return status;
}

static void making_and_linking_survive_each_failed_allocation(void) {
    test_heap heap = {.refused = 1};
    for (uint64_t request = 1; heap.refused > 0; request++) {
        heap = (test_heap){.fail_at = request};
        lam_error error;
        const lam_status status = build_and_link(&heap, &error);
        CHECK_INT(status, heap.refused > 0 ? LAM_NO_MEMORY : LAM_OK);
        CHECK_INT(heap.bytes, 0);
    }
}

static void bad_input_is_named_and_changes_nothing(void) {
    const struct {
        lam_waypoint_link link;
        const char *says;
    } faults[] = {
        {{9, 1}, "from 9 to 1 starts at a point that does not exist"},
        {{1, UINT32_MAX}, "ends at a point that does not exist"},
        {{1, 1}, "must join two points"},
        {{0, 1, .gate = true}, "needs the doorway's `width`"},
        {{0, 1, .width = -2}, "`width` of -2"},
        {{0, 1, .cost = NAN}, "`cost`"},
        {{0, 1, .cost = INFINITY}, "`cost`"},
    };
    const searched_network map =
        open_network(&(lam_waypoints_def){gaps, 4, &(lam_waypoint_link){0, 1, "door"}, 1});
    const uint64_t before = pair_hash((saved_pair){.network = map.network});
    lam_error error;
    for (uint32_t i = 0; i < LAM_COUNT(faults); i++) {
        CHECK(!lam_waypoints_create(&(lam_waypoints_def){gaps, 4, &faults[i].link, 1}, NULL));
        CHECK_INT(lam_waypoints_set_link(map.network, &faults[i].link, &error), LAM_INVALID);
        CHECK_CONTAINS(error.message, faults[i].says);
    }
    CHECK_INT(lam_waypoints_set_point(map.network, 2, (lam_vec2){NAN}, &error), LAM_INVALID);
    CHECK_CONTAINS(error.message, "point 2");
    CHECK_INT(lam_waypoints_set_point(map.network, UINT32_MAX, gaps[0], NULL), LAM_LIMIT);
    CHECK_INT(lam_waypoints_remove_point(map.network, 4, NULL), LAM_NOT_FOUND);
    CHECK_INT(lam_waypoints_set_open(map.network, 0, 1, "dor", false, &error), LAM_NOT_FOUND);
    CHECK_CONTAINS(error.message, "'door'");
    CHECK_INT(lam_waypoints_remove_link(map.network, 0, 1, NULL, &error), LAM_NOT_FOUND);
    CHECK_CONTAINS(error.message, "no walking link leads from 0 to 1");
    CHECK_INT(lam_waypoints_link_by_sight(map.network, -1, NAN, NULL), LAM_INVALID);
    CHECK(pair_hash((saved_pair){.network = map.network}) == before);

    CHECK(!lam_waypoints_create(NULL, NULL) && !lam_waypoints_pathfinder(NULL, NULL));
    CHECK(!lam_waypoints_create(&(lam_waypoints_def){.reach = -1}, &error));
    CHECK_CONTAINS(error.message, "`reach`");
    CHECK(!lam_waypoints_create(&(lam_waypoints_def){NULL, 3}, &error));
    CHECK_CONTAINS(error.message, "point_count");
    CHECK_INT(go(map, gaps[0], (lam_vec2){INFINITY}, NULL, 0).status, LAM_PATH_FAILED);

    const searched_network other = open_network(&(lam_waypoints_def){.plane.wrap.x = 50});
    lam_writer save = pair_save((saved_pair){.network = other.network});
    CHECK_INT(pair_load((saved_pair){.network = map.network}, &save, &error), LAM_BAD_DATA);
    CHECK_CONTAINS(error.message, "another plane");
    CHECK_INT(lam_waypoints_point_count(map.network), 4);
    lam_writer_release(&save);
    close_network(other);
    close_network(map);
}

typedef struct sketch {
    int lines, faint, circles, doors;
} sketch;

static void sketch_line(void *user, lam_vec2 from, lam_vec2 to, lam_color color) {
    sketch *seen = user;
    seen->lines += lam_vec2_length(lam_vec2_subtract(to, from)) < 6;
    seen->faint += color.alpha < 255;
}

static void sketch_circle(void *user, lam_vec2 center, float radius, lam_color color) {
    ((sketch *)user)->circles += radius > 0 && center.x < 13 && color.alpha == 255;
}

static void sketch_text(void *user, lam_vec2 position, const char *text, lam_color color) {
    (void)color;
    ((sketch *)user)->doors += strcmp(text, "door") == 0 && position.x == 10.5f;
}

static void a_drawing_shows_points_links_gates_and_kinds(void) {
    const lam_waypoint_link links[] = {{0, 1, "door", 1, .gate = true}, {0, 2, .closed = true}};
    const searched_network map =
        open_network(&(lam_waypoints_def){gaps, 4, links, 2, .plane.wrap.y = 9});
    sketch seen = {0};
    lam_waypoints_draw(map.network,
                       &(lam_draw){sketch_line, sketch_circle, NULL, sketch_text, &seen},
                       (lam_color){.alpha = 255});
    /* The closed link crosses the seam, so it is drawn from each end. */
    CHECK(seen.lines == 4 && seen.faint == 2 && seen.circles == 4 && seen.doors == 1);
    close_network(map);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_chain_of_teleporters_that_leads_away_from_the_goal_is_found),
        TEST(measured_widths_send_a_wide_body_round),
        TEST(a_gate_is_the_only_way_through_its_doorway),
        TEST(nobody_is_trapped_on_the_line_of_a_gate),
        TEST(an_end_in_a_wall_snaps_out_of_it),
        TEST(a_one_way_street_across_a_seam_is_gone_round),
        TEST(an_empty_network_and_points_in_one_place_work),
        TEST(the_work_of_a_short_path_does_not_grow_with_the_network),
        TEST(setting_what_is_already_so_is_no_edit),
        TEST(making_and_linking_survive_each_failed_allocation),
        TEST(bad_input_is_named_and_changes_nothing),
        TEST(a_drawing_shows_points_links_gates_and_kinds),
    };
    return test_run(cases, LAM_COUNT(cases));
}
