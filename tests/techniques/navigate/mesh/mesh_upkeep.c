/* A mesh's definitions good and bad, its saves, and its memory. */
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/random.h>
#include <lamina/techniques/navigate/mesh.h>

#define POLYGON(...)                                                                               \
    ((lam_polygon){(const lam_vec2[]){__VA_ARGS__},                                                \
                   sizeof(const lam_vec2[]){__VA_ARGS__} / sizeof(lam_vec2)})

enum {
    ACROSS = 12, /* cells */
    CHECKSUM_AT = 8,
    CHECKED_FROM = 16,
};

static const lam_path_query across = {{0.5f, 0.5f}, {ACROSS - 0.5f, ACROSS - 1.5f}};

static lam_terrain *make_pillars(const lam_allocator *allocator) {
    lam_terrain *terrain =
        lam_terrain_create(&(lam_terrain_def){ACROSS, ACROSS, .allocator = *allocator}, NULL);
    REQUIRE(terrain);
    for (int32_t i = 0; i < 9; i++) {
        lam_terrain_set(terrain, (lam_cell){2 + i % 3 * 3, 2 + i / 3 * 3}, LAM_TERRAIN_BLOCKED,
                        NULL);
    }
    return terrain;
}

static lam_mesh *mesh_pillars(float radius) {
    lam_terrain *terrain = make_pillars(&(lam_allocator){0});
    lam_mesh *mesh = lam_mesh_from_terrain(terrain, radius, NULL);
    lam_terrain_destroy(terrain);
    REQUIRE(mesh);
    return mesh;
}

/* Negative unless a path is found. */
static float measure(const lam_mesh *mesh, const lam_path_query *query) {
    lam_pathfinder *finder = lam_mesh_pathfinder(mesh, NULL);
    const lam_path path = lam_pathfinder_find(finder, query, NULL);
    lam_pathfinder_destroy(finder);
    return path.status == LAM_PATH_FOUND ? path.length : -1;
}

static void polygons_join_along_any_part_of_an_edge_but_not_at_a_point(void) {
    const lam_polygon polygons[] = {
        POLYGON({0, 0}, {4, 0}, {4, 8}, {0, 8}),
        POLYGON({4, 3}, {4, 5}, {4, 5}, {12, 5}, {12, 3}, {4, 3}), /* backward, with repeats */
        POLYGON({12, 5}, {14, 5}, {14, 7}),
    };
    lam_mesh *mesh = lam_mesh_create(&(lam_mesh_def){polygons, LAM_COUNT(polygons)}, NULL);
    REQUIRE(mesh);
    CHECK_NEAR(measure(mesh, &(lam_path_query){{0, 0}, {12, 3}}), 5 + 8, 1e-5);
    CHECK(measure(mesh, &(lam_path_query){{11, 4}, {13, 6}}) < 0);
    CHECK(!lam_mesh_is_clear(mesh, (lam_vec2){11, 4}, (lam_vec2){13, 6}));
    lam_hit hit;
    const lam_walls walls = lam_mesh_walls(mesh);
    CHECK(walls.cast(walls.user, (lam_vec2){2, 1}, (lam_vec2){10, 1}, &hit));
    CHECK_NEAR(hit.share, 0.25, 1e-6);
    CHECK(!walls.cast(walls.user, (lam_vec2){2, 4}, (lam_vec2){10, 4}, &hit));
    lam_mesh_destroy(mesh);
}

/* A hall's long side has a door's two points in it, which a rounding puts in or out of line. */
static void a_door_in_a_slanting_wall_is_open_at_any_angle(void) {
    static const lam_vec2 plan[] = {{0, 0}, {4, 0}, {4, 3},  {4, 5},  {4, 8}, {0, 8},
                                    {4, 3}, {4, 5}, {12, 5}, {12, 3}, {1, 1}, {11, 4}};
    for (uint32_t i = 0; i < 200; i++) {
        lam_vec2 points[LAM_COUNT(plan)];
        for (size_t j = 0; j < LAM_COUNT(plan); j++) {
            points[j] = lam_vec2_rotate(plan[j], lam_vec2_from_angle((float)i));
        }
        const lam_polygon polygons[] = {{points, 6}, {points + 6, 4}};
        lam_mesh *mesh = lam_mesh_create(&(lam_mesh_def){polygons, 2}, NULL);
        REQUIRE(mesh);
        CHECK_NEAR(measure(mesh, &(lam_path_query){points[10], points[11]}), sqrt(13) + sqrt(50),
                   1e-4);
        uint32_t polygon = 9;
        CHECK(lam_mesh_locate(mesh, points[4], &polygon) && polygon == 0);
        lam_mesh_destroy(mesh);
    }
}

static void check_refused(const lam_mesh_def *def, const char *reason) {
    lam_error error = {0};
    CHECK(!lam_mesh_create(def, &error));
    CHECK_INT(error.status, LAM_INVALID);
    CHECK_CONTAINS(error.message, reason);
}

static void a_bad_definition_is_refused_with_its_place(void) {
    const lam_polygon good = POLYGON({-4, -4}, {0, -4}, {0, 0}, {-4, 0});
    const struct {
        lam_polygon polygon;
        const char *reason;
    } cases[] = {
        {{NULL, 3}, "the points of polygon 1 are NULL"},
        {POLYGON({0, 0}, {1, 1}), "polygon 1 has 2 points"},
        {POLYGON({0, 0}, {1, 0}, {NAN, 1}), "point 2 of polygon 1"},
        {POLYGON({0, 0}, {1, 1e16f}, {1, 0}), "point 1 of polygon 1"},
        {POLYGON({0, 0}, {1, 1}, {3, 3}), "polygon 1 has no area"},
        {POLYGON({1, 1}, {1, 1}, {1, 1}), "polygon 1 has no area"},
        {POLYGON({0, 0}, {4, 0}, {1, 1}, {0, 4}), "polygon 1 is not convex at point 2, (1, 1)"},
        {POLYGON({0, 0}, {4, 0}, {6, 0}, {4, 0}, {0, 4}), "polygon 1 is not convex"},
        {POLYGON({5, 9}, {2, 0}, {9, 6}, {1, 6}, {8, 0}), "the edges of polygon 1 cross"},
        {POLYGON({-1, -1}, {4, 0}, {0, 4}), "polygons 0 and 1 overlap"},
        {good, "polygons 0 and 1 overlap"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        check_refused(&(lam_mesh_def){(lam_polygon[]){good, cases[i].polygon}, 2}, cases[i].reason);
    }
    check_refused(NULL, "NULL");
    check_refused(&(lam_mesh_def){0}, "at least one polygon");
    check_refused(&(lam_mesh_def){&good}, "polygon_count");
    check_refused(&(lam_mesh_def){&good, 1, -1}, "the radius is -1");
    check_refused(&(lam_mesh_def){&good, 1, .wall_count = 1}, "wall_count");
    check_refused(&(lam_mesh_def){&good, 1, 0, &(lam_mesh_wall){{1, 1}, {1, 1}}, 1}, "wall 0");
}

static void a_terrain_that_cannot_be_meshed_says_why(void) {
    const struct {
        lam_terrain_def def;
        float radius;
        const char *reason;
    } cases[] = {
        {{4, 4, .wrap_x = true}, 0, "wraps"},
        {{4, 9}, 2.01f, "no room for a radius of 2.01"},
        {{4, 4}, 1e15f, "no room"},
        {{4, 4}, NAN, "the radius is"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_terrain *terrain = lam_terrain_create(&cases[i].def, NULL);
        lam_error error = {0};
        CHECK(!lam_mesh_from_terrain(terrain, cases[i].radius, &error));
        CHECK_CONTAINS(error.message, cases[i].reason);
        lam_terrain_destroy(terrain);
    }
    CHECK(!lam_mesh_from_terrain(NULL, 0, NULL) && !lam_mesh_pathfinder(NULL, NULL));
}

static void ends_snap_within_range_and_wide_or_wild_queries_fail(void) {
    lam_mesh *mesh = mesh_pillars(0.25f);
    lam_pathfinder *finder = lam_mesh_pathfinder(mesh, NULL);
    CHECK(measure(mesh, &(lam_path_query){{-1, 1}, {9, 1}, .snap = 1.2f}) < 0);
    CHECK_NEAR(measure(mesh, &(lam_path_query){{-1, 1}, {9, 1}, .snap = 1.3f}), 8.75, 1e-5);
    CHECK_NEAR(measure(mesh, &(lam_path_query){{1, 1}, {1, 1}}), 0, 0);
    CHECK_INT(
        lam_pathfinder_find(finder, &(lam_path_query){{1, 1}, {1e15f, 1}, .partial = true}, NULL)
            .status,
        LAM_PATH_PARTIAL);
    lam_error error;
    const lam_path_query wide = {{1, 1}, {9, 1}, {0.3f}};
    CHECK_INT(lam_pathfinder_find(finder, &wide, &error).status, LAM_PATH_FAILED);
    CHECK_CONTAINS(error.message, "radius is 0.3, but the mesh was made for 0.25");
    const lam_walls walls = lam_mesh_walls(mesh);
    const float wild[] = {NAN, INFINITY, -3e38f};
    for (size_t i = 0; i < LAM_COUNT(wild); i++) {
        const lam_vec2 point = {wild[i], 1};
        CHECK(!lam_mesh_locate(mesh, point, NULL) && !lam_mesh_nearest(mesh, point, 9, NULL));
        CHECK(!lam_mesh_connects(mesh, wide.from, point) &&
              !lam_mesh_is_clear(mesh, point, wide.to));
        CHECK_INT(walls.cast(walls.user, wide.from, point, NULL), isfinite(wild[i]) != 0);
    }
    lam_pathfinder_destroy(finder);
    lam_mesh_destroy(mesh);
}

static void a_leg_may_end_off_the_mesh_only_where_the_traveller_fits(void) {
    lam_mesh *mesh = mesh_pillars(0.25f);
    lam_pathfinder *finder = lam_mesh_pathfinder(mesh, NULL);
    const struct {
        lam_vec2 point;
        float radius;
        lam_leg leg;
    } cases[] = {
        {{2.5f, 1.95f}, 0.04f, LAM_LEG_BEST},
        {{2.5f, 1.95f}, 0.06f, LAM_LEG_BLOCKED},
        {{1.8f, 1.8f}, 0.25f, LAM_LEG_BEST}, /* the mesh goes squarely round a corner */
        {{2.5f, 2.1f}, 0, LAM_LEG_BLOCKED},
    };
    const lam_vec2 open = {1.5f, 0.5f};
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        const lam_traveller who = {cases[i].radius};
        CHECK_INT(lam_pathfinder_leg(finder, &who, cases[i].point, (lam_waypoint){open}),
                  cases[i].leg);
        CHECK_INT(lam_pathfinder_leg(finder, &who, open, (lam_waypoint){cases[i].point}),
                  cases[i].leg);
    }
    lam_pathfinder_destroy(finder);
    lam_mesh_destroy(mesh);
}

static void add_length(void *user, lam_vec2 from, lam_vec2 to, lam_color color) {
    *(float *)user += color.alpha == 255 ? lam_vec2_length(lam_vec2_subtract(to, from)) : 0;
}

static void drawing_shows_the_rim_and_the_walls_in_full_color(void) {
    lam_mesh *mesh = mesh_pillars(0.25f);
    float length = 0;
    lam_mesh_draw(mesh, &(lam_draw){add_length, .user = &length}, (lam_color){.alpha = 255});
    CHECK_NEAR(length, 4 * (ACROSS + 9) + 4 * (ACROSS - 0.5 + 9 * 1.5), 1e-3);
    lam_mesh_destroy(mesh);
}

/* Loads one mesh's fingerprint into another. */
static lam_status match(const lam_mesh *saved, const lam_mesh *other) {
    static const lam_archive_format format = {"TEST", 1, "test"};
    lam_writer writer = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &writer);
    lam_mesh_transfer(saved, &archive);
    lam_archive_end(&archive);
    lam_archive_begin_load(&archive, &format, writer.bytes, writer.size, NULL);
    lam_mesh_transfer(other, &archive);
    const lam_status status = lam_archive_end(&archive);
    lam_writer_release(&writer);
    return status;
}

static void a_loaded_mesh_is_the_same_one_and_no_other_is(void) {
    lam_mesh *mesh = mesh_pillars(0.25f);
    lam_mesh *other = mesh_pillars(0.26f);
    lam_writer writer = {0};
    CHECK_INT(lam_mesh_save(mesh, &writer, NULL), LAM_OK);
    lam_mesh *loaded = lam_mesh_load(writer.bytes, writer.size, NULL, NULL);
    REQUIRE(loaded);
    CHECK(measure(loaded, &across) > 0);
    CHECK_NEAR(measure(loaded, &across), measure(mesh, &across), 0);
    CHECK_INT(match(mesh, loaded), LAM_OK);
    CHECK_INT(match(mesh, other), LAM_BAD_DATA);
    lam_writer_release(&writer);
    lam_mesh_destroy(loaded);
    lam_mesh_destroy(other);
    lam_mesh_destroy(mesh);
}

/* With its checksum put right, damage reaches the mesh's own checks, or makes another mesh. */
static void a_damaged_save_is_refused_or_makes_a_mesh_that_works(void) {
    lam_mesh *mesh = mesh_pillars(0.25f);
    lam_writer writer = {0};
    CHECK_INT(lam_mesh_save(mesh, &writer, NULL), LAM_OK);
    const size_t size = writer.size;
    lam_random dice = lam_random_make(1, 1);
    test_heap heap = {0};
    const lam_allocator allocator = test_heap_allocator(&heap);
    uint32_t survivors = 0;
    for (size_t at = CHECKED_FROM; at < size; at++) {
        const uint8_t change = (uint8_t)(1U << lam_random_below(&dice, 8));
        lam_error error = {0};
        CHECK(!lam_mesh_load(writer.bytes, at, &allocator, NULL));
        writer.bytes[at] ^= change;
        writer.size = CHECKSUM_AT;
        lam_write_uint64(&writer, lam_hash_bytes(lam_read_uint64(&(lam_reader){writer.bytes, size}),
                                                 writer.bytes + CHECKED_FROM, size - CHECKED_FROM));
        lam_mesh *loaded = lam_mesh_load(writer.bytes, size, &allocator, &error);
        CHECK(loaded || error.status == LAM_BAD_DATA);
        if (loaded) {
            survivors++;
            const float length = measure(loaded, &across);
            CHECK_INT(length > 0, lam_mesh_connects(loaded, across.from, across.to));
        }
        lam_mesh_destroy(loaded);
        writer.bytes[at] ^= change;
        CHECK(!lam_mesh_load(writer.bytes, size, &allocator, NULL));
    }
    CHECK_BETWEEN(survivors, 1, size - 100);
    CHECK_INT(heap.bytes, 0);
    lam_writer_release(&writer);
    lam_mesh_destroy(mesh);
}

/* From a terrain, through a save, and again with only its rim for walls. */
static lam_path_status live_a_life(const lam_terrain *terrain, lam_error *error) {
    const lam_allocator *allocator = lam_terrain_allocator(terrain);
    lam_mesh *first = lam_mesh_from_terrain(terrain, 0, error);
    lam_writer writer = {.allocator = *allocator};
    lam_mesh *second = first && lam_mesh_save(first, &writer, error) == LAM_OK
                           ? lam_mesh_load(writer.bytes, writer.size, allocator, error)
                           : NULL;
    const lam_mesh_def *def = second ? lam_mesh_definition(second) : NULL;
    lam_mesh *third = def ? lam_mesh_create(&(lam_mesh_def){def->polygons, def->polygon_count,
                                                            .allocator = *allocator},
                                            error)
                          : NULL;
    lam_pathfinder *finder = third ? lam_mesh_pathfinder(third, error) : NULL;
    const lam_path_status status =
        finder ? lam_pathfinder_find(finder, &across, error).status : LAM_PATH_FAILED;
    if (finder && status == LAM_PATH_FAILED) {
        CHECK_NEAR(lam_pathfinder_find(finder, &across, NULL).length, measure(first, &across),
                   1e-5);
    }
    lam_pathfinder_destroy(finder);
    lam_mesh_destroy(third);
    lam_mesh_destroy(second);
    lam_mesh_destroy(first);
    lam_writer_release(&writer);
    return status;
}

static void each_failed_allocation_is_reported_and_leaks_nothing(void) {
    test_heap heap = {0};
    const lam_allocator allocator = test_heap_allocator(&heap);
    lam_terrain *terrain = make_pillars(&allocator);
    const size_t held = heap.bytes;
    uint32_t failures = 0;
    for (;; failures++) {
        heap.fail_at = heap.requests + 1 + failures;
        lam_error error = {0};
        const lam_path_status status = live_a_life(terrain, &error);
        CHECK_INT(heap.bytes, held);
        if (status == LAM_PATH_FOUND) {
            break;
        }
        CHECK_INT(error.status, LAM_NO_MEMORY);
    }
    CHECK(failures > 40);
    lam_terrain_destroy(terrain);
}

static void a_warm_finder_allocates_nothing(void) {
    test_heap heap = {0};
    const lam_allocator allocator = test_heap_allocator(&heap);
    lam_terrain *terrain = make_pillars(&allocator);
    lam_mesh *mesh = lam_mesh_from_terrain(terrain, 0.3f, NULL);
    lam_pathfinder *finder = lam_mesh_pathfinder(mesh, NULL);
    for (uint32_t round = 0; round < 2; round++) {
        lam_random dice = lam_random_make(2, 1);
        for (uint32_t i = 0; i < 100; i++) {
            lam_path_query query = {across.from, {lam_random_range(&dice, 0, ACROSS)}, .snap = 1};
            query.to.y = lam_random_range(&dice, 0, ACROSS);
            CHECK_INT(lam_pathfinder_find(finder, &query, NULL).status, LAM_PATH_FOUND);
        }
        heap.exhausted = true;
    }
    CHECK_INT(heap.refused, 0);
    lam_pathfinder_destroy(finder);
    lam_mesh_destroy(mesh);
    lam_terrain_destroy(terrain);
}

int main(void) {
    const test_case cases[] = {
        TEST(polygons_join_along_any_part_of_an_edge_but_not_at_a_point),
        TEST(a_door_in_a_slanting_wall_is_open_at_any_angle),
        TEST(a_bad_definition_is_refused_with_its_place),
        TEST(a_terrain_that_cannot_be_meshed_says_why),
        TEST(ends_snap_within_range_and_wide_or_wild_queries_fail),
        TEST(a_leg_may_end_off_the_mesh_only_where_the_traveller_fits),
        TEST(drawing_shows_the_rim_and_the_walls_in_full_color),
        TEST(a_loaded_mesh_is_the_same_one_and_no_other_is),
        TEST(a_damaged_save_is_refused_or_makes_a_mesh_that_works),
        TEST(each_failed_allocation_is_reported_and_leaks_nothing),
        TEST(a_warm_finder_allocates_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
