/* Baking particular shapes, whose answers are known; and bad input, and a lack of memory. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the C library asks for this name */

#include "level.h"
#include "support/harness.h"
#include "support/heap.h"

#include <stdio.h>
#include <unistd.h>

#define POINTS(...)                                                                                \
    (const lam_vec2[]){__VA_ARGS__}, sizeof(const lam_vec2[]){__VA_ARGS__} / sizeof(lam_vec2)

static const lam_vec2 room_points[] = {{0, 0}, {20, 0}, {20, 10}, {0, 10}};
static const lam_bake_shape room = {room_points, 4};

static lam_mesh *bake(const lam_bake_def *def) {
    lam_error error = {0};
    lam_mesh *mesh = lam_bake_mesh(def, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(mesh);
    return mesh;
}

/* Negative unless a path is found. */
static float measure(const lam_bake_def *def, lam_vec2 from, lam_vec2 to) {
    lam_mesh *mesh = bake(def);
    lam_pathfinder *finder = lam_mesh_pathfinder(mesh, NULL);
    const lam_path path =
        lam_pathfinder_find(finder, &(lam_path_query){from, to, {def->radius}}, NULL);
    lam_pathfinder_destroy(finder);
    lam_mesh_destroy(mesh);
    return path.status == LAM_PATH_FOUND ? path.length : -1;
}

static double area_of(const lam_bake_def *def) {
    lam_mesh *mesh = bake(def);
    const lam_mesh_def *baked = lam_mesh_definition(mesh);
    double area = 0;
    for (uint32_t i = 0; i < baked->polygon_count; i++) {
        const lam_vec2 *points = baked->polygons[i].points;
        for (uint32_t j = 2; j < baked->polygons[i].point_count; j++) {
            area += (double)lam_vec2_cross(lam_vec2_subtract(points[j - 1], points[0]),
                                           lam_vec2_subtract(points[j], points[0])) /
                    2;
        }
    }
    lam_mesh_destroy(mesh);
    return area;
}

/* Two tangents and the arc between them. */
static void the_way_round_a_walls_end_nears_the_true_one_as_the_tolerance_falls(void) {
    const lam_bake_wall wall = {POINTS({10, -3}, {10, 6})};
    const double angle = 2 * (atan2(4, 3) + asin(1 / 5.0));
    const double truth = 2 * sqrt(25 - 1) + angle;
    const float tolerances[] = {0, 0.01f, 1e-4f, 1e-30f};
    const double excesses[] = {0.1, 0.01, 1e-4, 1e-5};
    for (size_t i = 0; i < LAM_COUNT(tolerances); i++) {
        const lam_bake_def def = {&room, 1, .walls = &wall, 1, 1, tolerances[i]};
        CHECK_BETWEEN(measure(&def, (lam_vec2){7, 2}, (lam_vec2){13, 2}), truth - 2e-5,
                      truth + angle * excesses[i]);
    }
}

static void a_body_takes_a_door_of_just_its_width_and_no_narrower(void) {
    const lam_bake_shape posts[] = {{POINTS({9, 0}, {11, 0}, {11, 4}, {9, 4})},
                                    {POINTS({9, 5}, {11, 5}, {11, 10}, {9, 10})}};
    const lam_bake_wall walls[] = {{POINTS({15, 0}, {15, 4})}, {POINTS({15, 5}, {15, 10})}};
    lam_bake_def def = {&room, 1, posts, 2, walls, 2, 0.5f};
    CHECK_NEAR(measure(&def, (lam_vec2){2, 4.5f}, (lam_vec2){18, 4.5f}), 16, 1e-5);
    def.radius = 0.5001f;
    CHECK(measure(&def, (lam_vec2){2, 4.5f}, (lam_vec2){13, 4.5f}) < 0);
    CHECK(measure(&def, (lam_vec2){13, 4.5f}, (lam_vec2){18, 4.5f}) < 0);
}

static void nothing_slips_where_shapes_touch_or_have_no_thickness(void) {
    const lam_bake_shape pairs[][2] = {
        {{POINTS({9, 0}, {11, 0}, {10, 5})}, {POINTS({10, 5}, {9, 10}, {11, 10})}},
        {{POINTS({9, 0}, {12, 0}, {9, 7})}, {POINTS({10, 7 * 2 / 3.0f}, {14, 10}, {12, 10})}},
        {{POINTS({10, 0}, {10, 3}, {10, 6})}, {POINTS({10, 6}, {10, 10}, {10, 10})}},
        {{POINTS({9, 0}, {10, 1}, {10, 9}, {10, 1}, {11, 0})},
         {POINTS({9, 10}, {10, 9}, {11, 10})}},
        {{POINTS({9, 0}, {11, 0}, {9, 10}, {11, 10})}, {POINTS({30, 0}, {31, 0}, {30, 1})}},
    };
    for (size_t i = 0; i < LAM_COUNT(pairs); i++) {
        CHECK(measure(&(lam_bake_def){&room, 1, pairs[i], 2}, (lam_vec2){2, 5}, (lam_vec2){18, 5}) <
              0);
        CHECK(measure(&(lam_bake_def){&room, 1, pairs[i] + 1, 1}, (lam_vec2){2, 5},
                      (lam_vec2){18, 5}) > 0);
    }
}

/* Where other edges cross a spike its two sides are rounded apart, and enclose next to nothing. */
static void a_spike_that_crosses_its_own_outline_is_solid_to_its_tip(void) {
    const lam_bake_shape shapes[] = {{POINTS({6, 2}, {3, 3}, {6, 2}, {2, 2}, {6, 5}, {4, 2})},
                                     {POINTS({5, 6}, {7, 7}, {6, 5}, {7, 7}, {3, 5}, {8, 6})}};
    for (size_t i = 0; i < LAM_COUNT(shapes); i++) {
        lam_mesh *mesh = bake(&(lam_bake_def){&room, 1, &shapes[i], 1, .radius = 0.5f});
        for (uint32_t j = 0; j < shapes[i].point_count; j++) {
            CHECK(!lam_mesh_nearest(mesh, shapes[i].points[j], 0.499f, NULL));
        }
        lam_mesh_destroy(mesh);
    }
}

static void an_end_deep_in_a_corner_snaps_to_its_own_side_of_a_thin_wall(void) {
    const lam_bake_wall walls[] = {{POINTS({10, 0}, {10, 10})}, {POINTS({0, 5}, {10, 5})}};
    lam_mesh *mesh = bake(&(lam_bake_def){&room, 1, .walls = walls, 2, 1});
    lam_pathfinder *finder = lam_mesh_pathfinder(mesh, NULL);
    const lam_vec2 nook = {9.95f, 4.95f};
    const lam_path path =
        lam_pathfinder_find(finder, &(lam_path_query){nook, {5, 4}, .snap = 2}, NULL);
    CHECK_INT(path.status, LAM_PATH_FOUND);
    CHECK_NEAR(path.length, 4, 1e-4);
    CHECK_INT(lam_pathfinder_leg(finder, NULL, nook, (lam_waypoint){{5, 3}}), LAM_LEG_BEST);
    CHECK_INT(lam_pathfinder_leg(finder, NULL, nook, (lam_waypoint){{15, 3}}), LAM_LEG_BLOCKED);
    CHECK_INT(lam_pathfinder_leg(finder, NULL, (lam_vec2){5, 3}, (lam_waypoint){{15, 3}}),
              LAM_LEG_BLOCKED);
    lam_pathfinder_destroy(finder);
    lam_mesh_destroy(mesh);
}

static void an_outline_holds_all_that_it_winds_round_less_its_holes(void) {
    const lam_polygon holes[] = {{POINTS({2, 2}, {6, 2}, {6, 6}, {2, 6})},
                                 {POINTS({4, 4}, {4, 12}, {8, 12}, {8, 4})}};
    const struct {
        lam_bake_shape shape;
        double area;
    } cases[] = {
        {{POINTS({1, 1}, {5, 5}, {5, 1}, {1, 5})}, 8},                 /* a bow tie */
        {{POINTS({1, 1}, {5, 1}, {1, 5}, {1, 1}, {5, 1}, {1, 5})}, 8}, /* twice round */
        {{POINTS({1, 1}, {9, 1}, {9, 9}, {1, 9}, {1, 1}, {3, 3}, {3, 7}, {7, 7}, {7, 3}, {3, 3})},
         64 - 16}, /* a hole by way of a slit */
        {{POINTS({0, 0}, {10, 0}, {10, 10}, {0, 10}), holes, 2}, 100 - 16 - 24 + 4},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK_NEAR(area_of(&(lam_bake_def){&cases[i].shape, 1}), cases[i].area, 1e-3);
        CHECK_NEAR(area_of(&(lam_bake_def){&room, 1, &cases[i].shape, 1}), 200 - cases[i].area,
                   1e-3);
    }
}

static void rows_of_pillars_leave_just_their_own_margins(void) {
    static lam_vec2 points[36][4];
    lam_bake_shape pillars[LAM_COUNT(points)];
    for (uint32_t i = 0; i < LAM_COUNT(points); i++) {
        const uint32_t row = i / 9;
        const lam_vec2 middle = {(float)(2 + i % 9 * 2), (float)(2 + row * 2)};
        for (uint32_t j = 0; j < 4; j++) {
            points[i][j] =
                lam_vec2_add(middle, (lam_vec2){j < 2 ? -0.5f : 0.5f, j % 3 ? -0.5f : 0.5f});
        }
        pillars[i] = (lam_bake_shape){points[i], 4};
    }
    const double octagon = 8 * (sqrt(2) - 1) * 0.25 * 0.25;
    CHECK_NEAR(area_of(&(lam_bake_def){&room, 1, pillars, LAM_COUNT(pillars), .radius = 0.25f}),
               19.5 * 9.5 - 36 * (1 + 4 * 0.25 + octagon), 2e-3);
}

static void an_obstacle_may_reach_far_beyond_the_floors(void) {
    const lam_bake_shape half = {POINTS({10, -1e12f}, {1e12f, 0}, {10, 1e12f})};
    CHECK_NEAR(area_of(&(lam_bake_def){&room, 1, &half, 1, .radius = 1}), 8 * 8, 1e-3);
}

static uint64_t hash_scaled(const lam_bake_def *def, float scale) {
    lam_mesh *mesh = bake(def);
    const lam_mesh_def *baked = lam_mesh_definition(mesh);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < baked->polygon_count; i++) {
        for (uint32_t j = 0; j < baked->polygons[i].point_count; j++) {
            const lam_vec2 point = lam_vec2_scale(baked->polygons[i].points[j], scale);
            hash = lam_hash_bytes(hash, &point, sizeof point);
        }
    }
    lam_mesh_destroy(mesh);
    return hash;
}

static void a_level_bakes_to_the_same_bits_at_any_power_of_two(void) {
    static level made;
    for (uint32_t seed = 0; seed < 10; seed++) {
        level_make(&made, seed, 16);
        const uint64_t expected = hash_scaled(&made.def, 1024);
        for (uint32_t i = 0; i < made.point_count; i++) {
            made.points[i] = lam_vec2_scale(made.points[i], 1024);
        }
        made.def.radius *= 1024;
        CHECK(hash_scaled(&made.def, 1) == expected);
    }
}

static void a_bad_definition_is_refused_with_its_place(void) {
    const lam_bake_shape shapes[] = {
        room,
        {POINTS({1, 1}, {2, NAN}, {3, 1})},
        {POINTS({1, 1}, {2, 2})},
        {POINTS({1, 1}, {2, 2}, {4, 4})},
        {POINTS({1, 2}, {1, 2}, {1, 2})},
        {room_points, 4, &(lam_polygon){NULL, 3}, 1},
        {room_points, 4, NULL, 1},
        {room_points, LAM_BAKE_MAX_POINTS + 1},
    };
    const struct {
        lam_bake_def def;
        const char *reason;
    } cases[] = {
        {{0}, "at least one floor"},
        {{&room}, "floor_count"},
        {{&room, 1, .radius = -1}, "the radius is -1"},
        {{&room, 1, .tolerance = INFINITY}, "the tolerance is inf"},
        {{&room, 1, shapes, 2}, "point 1 of obstacle 1"},
        {{&room, 1, &shapes[2], 1}, "obstacle 0 needs at least 3 points"},
        {{&shapes[3], 1}, "floor 0 has no area"},
        {{&room, 1, &shapes[4], 1}, "every point of obstacle 0 is (1, 2)"},
        {{&shapes[5], 1}, "the points of hole 0 of floor 0 are NULL"},
        {{&shapes[6], 1}, "floor 0: hole_count"},
        {{&shapes[7], 1}, "more than 1048576 points"},
        {{&room, 1, .walls = &(lam_bake_wall){room_points, 1}, 1}, "wall 0 needs at least 2"},
        {{&room, 1, &room, 1}, "the obstacles cover all the floors"},
        {{&room, 1, .radius = 5.01f}, "no room for a radius of 5.01"},
        {{&room, 1, .radius = 1e15f}, "no room"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_error error = {0};
        CHECK(!lam_bake_mesh(&cases[i].def, &error));
        CHECK_CONTAINS(error.message, cases[i].reason);
    }
    CHECK(!lam_bake_mesh(NULL, NULL));
}

/* GEOS has a notice for each outline that crosses itself. */
static void geos_prints_nothing(void) {
    const lam_bake_shape tie = {POINTS({1, 1}, {5, 5}, {5, 1}, {1, 5})};
    FILE *heard = tmpfile();
    REQUIRE(heard);
    fflush(NULL);
    const int kept[] = {dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    dup2(fileno(heard), STDOUT_FILENO);
    dup2(fileno(heard), STDERR_FILENO);
    lam_mesh *mesh = lam_bake_mesh(&(lam_bake_def){&room, 1, &tie, 1}, NULL);
    fflush(NULL);
    dup2(kept[0], STDOUT_FILENO);
    dup2(kept[1], STDERR_FILENO);
    CHECK(mesh);
    CHECK_INT(lseek(fileno(heard), 0, SEEK_END), 0);
    close(kept[0]);
    close(kept[1]);
    fclose(heard);
    lam_mesh_destroy(mesh);
}

static void each_failed_allocation_is_reported_and_leaks_nothing(void) {
    const lam_bake_shape floors[] = {room, {POINTS({20, 2}, {25, 5}, {20, 8})}};
    const lam_bake_shape tie = {POINTS({1, 1}, {9, 9}, {9, 1}, {1, 9}),
                                &(lam_polygon){POINTS({2, 4}, {4, 5}, {2, 6})}, 1};
    const lam_bake_wall wall = {POINTS({12, 3}, {15, 6})};
    test_heap heap = {0};
    const lam_bake_def def = {floors, 2, &tie, 1, &wall, 1, 0.2f, 0, test_heap_allocator(&heap)};
    lam_mesh *mesh = NULL;
    while (!mesh) {
        heap = (test_heap){.fail_at = heap.fail_at + 1};
        lam_error error = {0};
        mesh = lam_bake_mesh(&def, &error);
        CHECK(mesh ? heap.refused == 0 : error.status == LAM_NO_MEMORY && heap.bytes == 0);
    }
    lam_mesh_destroy(mesh);
    CHECK_INT(heap.bytes, 0);
    CHECK(heap.fail_at > 40);
}

int main(void) {
    const test_case cases[] = {
        TEST(the_way_round_a_walls_end_nears_the_true_one_as_the_tolerance_falls),
        TEST(a_body_takes_a_door_of_just_its_width_and_no_narrower),
        TEST(nothing_slips_where_shapes_touch_or_have_no_thickness),
        TEST(a_spike_that_crosses_its_own_outline_is_solid_to_its_tip),
        TEST(an_end_deep_in_a_corner_snaps_to_its_own_side_of_a_thin_wall),
        TEST(an_outline_holds_all_that_it_winds_round_less_its_holes),
        TEST(rows_of_pillars_leave_just_their_own_margins),
        TEST(an_obstacle_may_reach_far_beyond_the_floors),
        TEST(a_level_bakes_to_the_same_bits_at_any_power_of_two),
        TEST(a_bad_definition_is_refused_with_its_place),
        TEST(geos_prints_nothing),
        TEST(each_failed_allocation_is_reported_and_leaks_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
