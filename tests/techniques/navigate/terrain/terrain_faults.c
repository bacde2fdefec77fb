/* Terrains and their searches with too little memory, bad input and damaged saves. */
#include "../graph/reference.h"
#include "land.h"

#include <string.h>

static float stripes(void *user, lam_cell cell) {
    if (cell.column % 8 == 4 && cell.row % 20 > 3 && cell.row != cell.column) {
        return LAM_TERRAIN_BLOCKED;
    }
    return user ? (float)(1 + cell.row % 3) : 1;
}

/* ---- Memory ---- */

typedef struct errand {
    test_heap heap;
    lam_terrain *terrain;
    lam_pathfinder *finder;
    uint64_t results;
} errand;

static bool search(errand *run, float radius, lam_error *error) {
    const lam_path_query query = {{1.2f, 12.2f}, {38, 35}, {radius}, .smooth = true};
    const lam_path path = lam_pathfinder_find(run->finder, &query, error);
    if (path.status == LAM_PATH_FOUND) {
        run->results = lam_hash_uint64(run->results, path_hash(path));
    }
    return path.status == LAM_PATH_FOUND;
}

static bool fill(errand *run, bool weighted, lam_error *error) {
    const uint64_t before = land_hash(run->terrain, NULL);
    const lam_status status = lam_terrain_fill(run->terrain, (lam_cell){0, 0}, (lam_cell){39, 39},
                                               stripes, weighted ? run : NULL, error);
    CHECK((land_hash(run->terrain, NULL) == before) == (status != LAM_OK));
    return status == LAM_OK;
}

enum {
    STAGES = 9
};

static bool do_stage(errand *run, int32_t stage, lam_error *error) {
    switch (stage) {
    case 0:
        run->terrain = lam_terrain_create(
            &(lam_terrain_def){40, 40, .allocator = test_heap_allocator(&run->heap)}, error);
        return run->terrain != NULL;
    case 1:
        run->finder = lam_terrain_pathfinder(run->terrain, NULL, error);
        return run->finder != NULL;
    case 2:
    case 5:
        return fill(run, stage == 5, error);
    default:
        return search(run, (float)(stage % 3) * (stage < 5 ? 0.7f : 0.6f), error);
    }
}

static void end_errand(errand *run) {
    lam_pathfinder_destroy(run->finder);
    lam_terrain_destroy(run->terrain);
    CHECK_INT(run->heap.bytes, 0);
}

static void any_allocation_may_fail_and_the_call_be_made_again(void) {
    uint64_t expected = 0;
    for (uint64_t failing = 0, refused = 1; refused > 0; failing++) {
        errand run = {{.fail_at = failing}};
        for (int32_t stage = 0; stage < STAGES; stage++) {
            lam_error error = {0};
            if (!do_stage(&run, stage, &error)) {
                CHECK_INT(error.status, LAM_NO_MEMORY);
                CHECK_CONTAINS(error.message, "out of memory");
                REQUIRE(do_stage(&run, stage, &error));
            }
        }
        expected = failing == 0 ? run.results : expected;
        refused = failing == 0 || run.heap.refused;
        CHECK(run.results == expected);
        end_errand(&run);
    }
}

static void warm_searches_edits_and_loads_allocate_nothing(void) {
    errand run = {0};
    for (int32_t lap = 0; lap < 2; lap++) {
        run.heap.exhausted = lap > 0;
        for (int32_t stage = 2 * lap; stage < STAGES; stage++) {
            REQUIRE(do_stage(&run, stage, NULL));
        }
    }
    uint32_t budget = 50;
    lam_pathfinder_begin(run.finder, &(lam_path_query){{1.2f, 12.2f}, {38, 35}}, NULL);
    CHECK_INT(lam_pathfinder_run(run.finder, &budget, NULL).status, LAM_PATH_PENDING);
    lam_writer save = land_save(run.terrain, run.finder);
    CHECK_INT(land_load(run.terrain, run.finder, &save).status, LAM_OK);
    CHECK_INT(run.heap.refused, 0);
    lam_writer_release(&save);
    end_errand(&run);
}

/* Returns whether it is pending. */
static bool pause_a_search(land *world) {
    const lam_traveller who = {land_any_radius(world), 1};
    const lam_vec2 from = land_center(world, land_open_place(world, &who), who.radius);
    const lam_path_query query = {from, land_any_point(world), who, .partial = true,
                                  .smooth = true};
    uint32_t budget = 8;
    lam_pathfinder_begin(world->finder, &query, NULL);
    return lam_pathfinder_run(world->finder, &budget, NULL).status == LAM_PATH_PENDING;
}

static void a_load_may_lack_memory_and_be_made_again(void) {
    for (uint32_t seed = 0; seed < 8; seed++) {
        land world = land_make(seed, (land_def){.weighted = seed % 2});
        pause_a_search(&world);
        lam_writer save = land_save(world.terrain, world.finder);
        for (uint64_t failing = 1, refused = 1; refused > 0; failing++) {
            test_heap heap = {0};
            land twin = land_make(seed, (land_def){.heap = &heap});
            heap.fail_at = heap.requests + failing;
            const lam_status status = land_load(twin.terrain, twin.finder, &save).status;
            refused = heap.refused;
            CHECK_INT(status, refused ? LAM_NO_MEMORY : LAM_OK);
            heap.fail_at = 0;
            CHECK_INT(land_load(twin.terrain, twin.finder, &save).status, LAM_OK);
            CHECK(land_hash(twin.terrain, twin.finder) == land_hash(world.terrain, world.finder));
            land_release(&twin);
            CHECK_INT(heap.bytes, 0);
        }
        lam_writer_release(&save);
        land_release(&world);
    }
}

/* ---- Bad input ---- */

static void a_bad_definition_is_refused(void) {
    const lam_terrain_def defs[] = {
        {0, 4},
        {4, -1},
        {LAM_MAX_CELLS_ACROSS + 1, 1},
        {LAM_MAX_CELLS_ACROSS, LAM_MAX_CELLS_ACROSS},
        {4, 4, {NAN, 0}},
        {4, 4, .cell_size = {-1, 1}},
        {4, 4, .cell_size = {1, INFINITY}},
    };
    lam_error error;
    for (uint32_t i = 0; i <= LAM_COUNT(defs); i++) {
        error = (lam_error){0};
        CHECK(!lam_terrain_create(i < LAM_COUNT(defs) ? &defs[i] : NULL, &error));
        CHECK_CONTAINS(error.message, "terrain");
    }
    CHECK(!lam_terrain_pathfinder(NULL, NULL, &error));
    CHECK_CONTAINS(error.message, "the terrain is NULL");
}

static float bad_at_the_end(void *user, lam_cell cell) {
    return cell.column == 2 && cell.row == 1 ? *(const float *)user : 4;
}

static float meddle(void *user, lam_cell cell) {
    lam_error error;
    CHECK_INT(lam_terrain_set(user, cell, 2, &error), LAM_INVALID);
    CHECK_CONTAINS(error.message, "must not change it");
    return lam_terrain_cost(user, cell);
}

static void a_bad_edit_is_named_and_changes_nothing(void) {
    const char *const rows[] = {".#.", "..."};
    const uint32_t tiles[6] = {0};
    const lam_cell first = {0, 0}, last = {2, 1};
    const lam_vec2 least = {0, 0}, most = {2, 2};
    land world = land_draw(rows, LAM_COUNT(rows));
    lam_terrain *terrain = world.terrain;
    const uint64_t before = land_hash(terrain, NULL);
    float costs[] = {0, -2, NAN, INFINITY, 1e-9f, 2e9f};
    lam_error error;
    for (uint32_t i = 0; i < LAM_COUNT(costs); i++) {
        CHECK_INT(lam_terrain_set(terrain, first, costs[i], &error), LAM_INVALID);
        CHECK_INT(lam_terrain_set(terrain, (lam_cell){9, 9}, costs[i], &error), LAM_INVALID);
        lam_terrain_fill(terrain, first, last, bad_at_the_end, &costs[i], &error);
        CHECK_CONTAINS(error.message, "the cost of cell (2, 1)");
        lam_terrain_fill_rectangle(terrain, least, most, costs[i], &error);
        CHECK_CONTAINS(error.message, "the rectangle's cost");
        lam_terrain_fill_tiles(terrain, tiles, 3, &(lam_tile_cost){8, costs[i]}, 1, &error);
        CHECK_CONTAINS(error.message, "the cost of tile 8");
    }
    lam_terrain_fill_rectangle(terrain, (lam_vec2){2, 0}, (lam_vec2){1, 1}, 2, &error);
    CHECK_CONTAINS(error.message, "give its least corner");
    CHECK_INT(lam_terrain_fill_rectangle(terrain, least, (lam_vec2){NAN, 1}, 2, NULL), LAM_INVALID);
    lam_terrain_fill_tiles(terrain, tiles, 2, NULL, 0, &error);
    CHECK_CONTAINS(error.message, "a stride of 2");
    CHECK_INT(lam_terrain_fill_tiles(terrain, NULL, 3, NULL, 0, NULL), LAM_INVALID);
    CHECK_INT(lam_terrain_fill(terrain, first, last, NULL, NULL, NULL), LAM_INVALID);
    CHECK_INT(lam_terrain_set(NULL, first, 1, NULL), LAM_INVALID);
    CHECK_INT(lam_terrain_fill(terrain, (lam_cell){INT32_MIN, INT32_MIN},
                               (lam_cell){INT32_MAX, INT32_MAX}, meddle, terrain, NULL),
              LAM_OK);
    CHECK(!lam_terrain_passage(terrain, NAN, &error));
    CHECK_CONTAINS(error.message, "the radius is");
    CHECK(land_hash(terrain, NULL) == before);
    land_release(&world);
}

static void extreme_queries_get_finite_answers(void) {
    const float sizes[] = {0, 1e-30f, 0.3f, 1000, 1e15f};
    for (uint32_t seed = 0; seed < 12; seed++) {
        land world = land_make(seed, (land_def){10, seed % 2, seed % 4 < 2, seed >= 6});
        for (int32_t i = 0; i < 40; i++) {
            lam_path_query query = {land_any_point(&world), .partial = true, .smooth = i % 2};
            query.to = land_any_point(&world);
            float *numbers[] = {&query.from.x,     &query.to.y,        &query.to.x,
                                &query.who.radius, &query.who.caution, &query.snap};
            for (int32_t changes = 0; changes < 3; changes++) {
                const float size = sizes[land_below(&world, LAM_COUNT(sizes))];
                *numbers[land_below(&world, LAM_COUNT(numbers))] = size;
            }
            const lam_path path = lam_pathfinder_find(world.finder, &query, NULL);
            CHECK(path.status != LAM_PATH_FAILED && isfinite(path.cost) && isfinite(path.length));
            lam_pathfinder_leg(world.finder, &query.who, query.from, (lam_waypoint){query.to});
        }
        land_release(&world);
    }
}

/* ---- Saves ---- */

static void a_save_of_another_terrain_is_refused(void) {
    land world = land_make(1, (land_def){0}), other = land_make(2, (land_def){0});
    lam_writer save = land_save(other.terrain, NULL);
    const uint64_t before = land_hash(world.terrain, NULL);
    CHECK_CONTAINS(land_load(world.terrain, NULL, &save).message, "terrain");
    CHECK(land_hash(world.terrain, NULL) == before);
    lam_writer_release(&save);
    land_release(&world);
    land_release(&other);
}

/* Whatever was loaded, the path must end, and keep to the terrain as it now is. */
static void check_harmless(const land *world) {
    const lam_path path = lam_pathfinder_run(world->finder, NULL, NULL);
    CHECK(path.status != LAM_PATH_FAILED);
    for (uint32_t i = 1; i < path.count; i++) {
        CHECK(lam_terrain_is_clear(world->terrain, path.points[i - 1].position,
                                   path.points[i].position, 0));
    }
}

static void a_damaged_save_is_refused_or_harmless(void) {
    uint32_t outcomes[2] = {0};
    for (uint32_t seed = 0; seed < 24; seed++) {
        land world = land_make(seed, (land_def){12, seed % 3 != 0, false, seed % 4 == 3});
        for (int32_t tries = 0; tries < 10 && !pause_a_search(&world); tries++) {
        }
        lam_terrain *terrain = seed % 2 ? world.terrain : NULL;
        lam_writer save = land_save(terrain, world.finder);
        for (int32_t i = 0; i < 150; i++) {
            lam_writer damaged = damaged_copy(&save, &world.random);
            const bool loaded = land_load(terrain, world.finder, &damaged).status == LAM_OK;
            check_harmless(&world);
            outcomes[loaded]++;
            lam_writer_release(&damaged);
        }
        CHECK_INT(land_load(terrain, world.finder, &save).status, LAM_OK);
        lam_writer_release(&save);
        land_release(&world);
    }
    CHECK(outcomes[0] > 500 && outcomes[1] > 500);
}

static void damage_to_what_was_learned_is_refused_or_harmless(void) {
    uint32_t outcomes[2] = {0};
    for (uint32_t seed = 0; seed < 12; seed++) {
        land world = land_make(seed, (land_def){60});
        lam_pathfinder *finder =
            lam_terrain_pathfinder(world.terrain, &(lam_terrain_search_def){.learns = true}, NULL);
        lam_path_query query = {.to = land_any_point(&world), .partial = true, .smooth = true};
        for (int32_t i = 0; i < 20; i++) {
            query.from = land_any_point(&world);
            lam_pathfinder_find(finder, &query, NULL);
        }
        lam_writer save = land_save(NULL, finder);
        for (int32_t i = 0; i < 100; i++) {
            lam_writer damaged = damaged_copy(&save, &world.random);
            outcomes[land_load(NULL, finder, &damaged).status == LAM_OK]++;
            query.from = land_any_point(&world);
            CHECK(lam_pathfinder_find(finder, &query, NULL).status != LAM_PATH_FAILED);
            lam_writer_release(&damaged);
        }
        lam_writer_release(&save);
        lam_pathfinder_destroy(finder);
        land_release(&world);
    }
    CHECK(outcomes[0] > 100 && outcomes[1] > 100);
}

/* Chance seldom makes a loop, which needs two fields of a node to be wrong together. */
static void saved_nodes_whose_parents_form_a_loop_are_refused(void) {
    const char *const rows[] = {"........2"};
    land world = land_draw(rows, 1);
    uint32_t budget = 5;
    lam_pathfinder_begin(world.finder, &(lam_path_query){{0.5f, 0.5f}, {8.5f, 0.5f}}, NULL);
    lam_pathfinder_run(world.finder, &budget, NULL);
    lam_writer save = land_save(NULL, world.finder);

    /* The third node: its parent, ground, column, row, heading, and that it is closed. */
    const uint8_t third[] = {2, 0, 0, 0, 0, 0, 0x80, 0x3f, 2, 0, 0, 0, 0, 1};
    size_t at = 0;
    for (; memcmp(&save.bytes[at], third, sizeof third) != 0; at++) {
        REQUIRE(at + sizeof third < save.size);
    }
    save.bytes[at] = 4;
    save.bytes[at + 12] = 4; /* westward */
    reseal(&save);
    CHECK_CONTAINS(land_load(NULL, world.finder, &save).message, "search of a terrain is damaged");
    lam_writer_release(&save);
    land_release(&world);
}

int main(void) {
    const test_case cases[] = {
        TEST(any_allocation_may_fail_and_the_call_be_made_again),
        TEST(warm_searches_edits_and_loads_allocate_nothing),
        TEST(a_load_may_lack_memory_and_be_made_again),
        TEST(a_bad_definition_is_refused),
        TEST(a_bad_edit_is_named_and_changes_nothing),
        TEST(extreme_queries_get_finite_answers),
        TEST(a_save_of_another_terrain_is_refused),
        TEST(a_damaged_save_is_refused_or_harmless),
        TEST(damage_to_what_was_learned_is_refused_or_harmless),
        TEST(saved_nodes_whose_parents_form_a_loop_are_refused),
    };
    return test_run(cases, LAM_COUNT(cases));
}
