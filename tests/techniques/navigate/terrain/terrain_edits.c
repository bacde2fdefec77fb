/* What a terrain and its passages hold after any edits, against a plain array. */
#include "land.h"

#include <stdlib.h>
#include <string.h>

static land any_land(uint32_t seed, int32_t most_across) {
    return land_make(seed, (land_def){most_across, seed % 2 == 1, false, seed % 5 < 2});
}

static int32_t area_of(const land *world) {
    return world->cells.columns * world->cells.rows;
}

static lam_cell cell_of(const land *world, int32_t index) {
    return (lam_cell){index % world->cells.columns, index / world->cells.columns};
}

static int32_t wrong_blocks(const land *world, float radius) {
    const lam_passage *passage = lam_terrain_passage(world->terrain, radius, NULL);
    int32_t wrong = 0;
    for (int32_t i = 0; i < area_of(world); i++) {
        const lam_cell cell = cell_of(world, i);
        const double price = land_price(world, cell, &(lam_traveller){radius});
        const uint64_t word = lam_passage_row(passage, cell.row)[cell.column / 64];
        wrong += (double)lam_passage_cost(passage, cell) != price ||
                 (word >> cell.column % 64 & 1) != (price < 0);
    }
    return wrong;
}

static void cells_and_clearance_follow_every_edit(void) {
    for (uint32_t seed = 0; seed < 60; seed++) {
        land world = any_land(seed, seed < 5 ? 140 : 24);
        const float radii[] = {0, land_any_radius(&world), 1.31f * world.cells.cell_size.x};
        for (int32_t round = 0; round < 6; round++) {
            CHECK_INT(wrong_blocks(&world, radii[round % 3]), 0);
            const lam_cell any = land_any_cell(&world);
            const lam_cell beyond = {any.column - world.cells.columns, any.row};
            CHECK_NEAR(lam_terrain_cost(world.terrain, beyond), land_cost(&world, beyond), 0);
            CHECK(lam_grid_is_solid(lam_terrain_grid(world.terrain), any) ==
                  (land_cost(&world, any) < 0));
            for (int32_t i = 0; i < 4; i++) {
                land_edit(&world);
            }
        }
        land_release(&world);
    }
}

/* ---- Regions ---- */

/* Marks all that is joined to a place, and returns how many of them the passage says are not. */
static int32_t flood_fill(const land *world, float radius, int32_t first, bool *seen,
                          int32_t *pending) {
    const lam_passage *passage = lam_terrain_passage(world->terrain, radius, NULL);
    const lam_cell steps[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    int32_t wrong = 0;
    pending[0] = first;
    seen[first] = true;
    for (int32_t count = 1; count > 0;) {
        const lam_cell here = cell_of(world, pending[--count]);
        wrong += !lam_passage_connects(passage, cell_of(world, first), here);
        for (uint32_t i = 0; i < LAM_COUNT(steps); i++) {
            const lam_cell next = {here.column + steps[i].column, here.row + steps[i].row};
            const int32_t index = land_index(world, next);
            if (index >= 0 && !seen[index] &&
                land_price(world, next, &(lam_traveller){radius}) > 0) {
                seen[index] = true;
                pending[count++] = index;
            }
        }
    }
    return wrong;
}

/* Returns how many regions there are. */
static int32_t check_regions(const land *world, float radius) {
    const lam_passage *passage = lam_terrain_passage(world->terrain, radius, NULL);
    const int32_t area = area_of(world);
    bool *seen = calloc((size_t)area, sizeof *seen);
    int32_t *pending = calloc((size_t)area, sizeof *pending);
    lam_cell *firsts = calloc((size_t)area, sizeof *firsts);
    REQUIRE(seen && pending && firsts);
    int32_t count = 0, wrong = 0;
    for (int32_t i = 0; i < area; i++) {
        const lam_cell cell = cell_of(world, i);
        if (!seen[i] && land_price(world, cell, &(lam_traveller){radius}) < 0) {
            wrong += lam_passage_connects(passage, cell, cell);
        } else if (!seen[i]) {
            wrong += flood_fill(world, radius, i, seen, pending);
            for (int32_t other = 0; other < count; other++) {
                wrong += lam_passage_connects(passage, firsts[other], cell);
            }
            firsts[count++] = cell;
        }
    }
    CHECK_INT(wrong, 0);
    free(seen);
    free(pending);
    free(firsts);
    return count;
}

static void regions_equal_a_flood_fill_after_any_edits(void) {
    int32_t changes = 0;
    for (uint32_t seed = 0; seed < 30; seed++) {
        land world = any_land(seed, 80);
        const float radius = land_any_radius(&world);
        for (int32_t round = 0, were = check_regions(&world, radius); round < 12; round++) {
            land_edit(&world);
            const int32_t count = check_regions(&world, radius);
            changes += count != were;
            were = count;
        }
        land_release(&world);
    }
    CHECK(changes > 30);
}

static float chequer(void *user, lam_cell cell) {
    (void)user;
    return (cell.column + cell.row) % 2 ? LAM_TERRAIN_BLOCKED : 1;
}

static void a_chequerboard_has_a_region_for_each_open_cell(void) {
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){64, 34}, NULL);
    lam_terrain_fill(terrain, (lam_cell){0, 0}, (lam_cell){63, 33}, chequer, NULL, NULL);
    const lam_passage *passage = lam_terrain_passage(terrain, 0, NULL);
    int32_t joined = 0;
    for (int32_t i = 0; i < 64 * 34; i++) {
        for (int32_t other = i % 2; other <= i; other += 2) {
            joined += lam_passage_connects(passage, (lam_cell){i % 64, i / 64},
                                           (lam_cell){other % 64, other / 64});
        }
    }
    CHECK_INT(joined, 64 * 34 / 2);
    lam_terrain_destroy(terrain);
}

static void the_nearest_open_place_equals_a_look_at_all(void) {
    for (uint32_t seed = 0; seed < 200; seed++) {
        land world = any_land(seed, 24);
        const lam_traveller who = {land_any_radius(&world)};
        const lam_passage *passage = lam_terrain_passage(world.terrain, who.radius, NULL);
        const lam_vec2 point = lam_vec2_advance(land_any_point(&world), world.cells.cell_size, -3);
        float least = INFINITY;
        for (int32_t i = 0; i < area_of(&world); i++) {
            const lam_vec2 center = land_center(&world, cell_of(&world, i), who.radius);
            if (land_price(&world, cell_of(&world, i), &who) > 0) {
                least = lam_min(least, lam_plane_distance(&world.plane, center, point));
            }
        }
        lam_cell found;
        if (lam_passage_nearest(passage, point, INFINITY, &found)) {
            CHECK(land_price(&world, found, &who) > 0);
            CHECK_NEAR(
                lam_plane_distance(&world.plane, land_center(&world, found, who.radius), point),
                least, land_hair(&world));
            CHECK(lam_passage_nearest(passage, point, 0.99f * least, &found) ==
                  (land_price(&world, land_place(&world, point, who.radius), &who) > 0));
        } else {
            CHECK(isinf(least));
        }
        land_release(&world);
    }
}

/* ---- Tiles, and the record of edits ---- */

static void tiles_are_priced_by_a_list_or_else_all_but_zero_block(void) {
    const uint32_t tiles[] = {0, 7, 9, 1234, 9, 5, 0, 1234};
    const lam_tile_cost costs[] = {{7, LAM_TERRAIN_BLOCKED}, {9, 3}};
    const float listed[] = {1, LAM_TERRAIN_BLOCKED, 3, 3, 1, 1};
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){3, 2}, NULL);
    for (uint32_t count = 0; count <= 2; count += 2) {
        CHECK_INT(lam_terrain_fill_tiles(terrain, tiles, 4, costs, count, NULL), LAM_OK);
        for (int32_t i = 0; i < 6; i++) {
            const float unlisted = i % 5 == 0 ? 1 : LAM_TERRAIN_BLOCKED;
            CHECK_NEAR(lam_terrain_cost(terrain, (lam_cell){i % 3, i / 3}),
                       count ? listed[i] : unlisted, 0);
        }
    }
    lam_terrain_destroy(terrain);
}

static void an_endless_rectangle_covers_all_and_an_empty_one_nothing(void) {
    for (uint32_t seed = 0; seed < 5; seed++) {
        land world = any_land(seed, 24);
        const lam_vec2 point = land_any_point(&world);
        const uint64_t before = land_hash(world.terrain, NULL);
        CHECK_INT(lam_terrain_fill_rectangle(world.terrain, point, point, 7, NULL), LAM_OK);
        CHECK(land_hash(world.terrain, NULL) == before);
        lam_terrain_fill_rectangle(world.terrain, (lam_vec2){-INFINITY, -1e30f},
                                   (lam_vec2){INFINITY, 1e30f}, 7, NULL);
        for (int32_t i = 0; i < area_of(&world); i++) {
            world.costs[i] = 7;
        }
        CHECK_INT(wrong_blocks(&world, 0), 0);
        land_release(&world);
    }
}

static void check_record(const land *world, const float *before, uint32_t revision) {
    lam_cell least = {INT32_MAX, INT32_MAX}, most = {-1, -1};
    for (int32_t i = 0; i < area_of(world); i++) {
        const lam_cell cell = cell_of(world, i);
        const lam_vec2 center = lam_cells_center(&world->cells, cell);
        if (before[i] != world->costs[i]) {
            least.column = cell.column < least.column ? cell.column : least.column;
            least.row = cell.row < least.row ? cell.row : least.row;
            most = (lam_cell){cell.column > most.column ? cell.column : most.column, cell.row};
            const lam_vec2 lapped = lam_vec2_add(center, world->plane.wrap);
            CHECK(lam_pathfinder_touched(world->finder, revision, lapped, lapped));
        }
    }
    CHECK_INT(lam_terrain_revision(world->terrain), revision + (most.row >= 0));
    lam_cell first, last;
    if (most.row >= 0 && CHECK(lam_terrain_edit(world->terrain, revision + 1, &first, &last))) {
        CHECK(lam_cell_equal(first, least) && lam_cell_equal(last, most));
        const lam_vec2 aside =
            lam_cells_center(&world->cells, (lam_cell){last.column + 1, last.row});
        CHECK(last.column + 1 == world->cells.columns ||
              !lam_pathfinder_touched(world->finder, revision, aside, aside));
    }
}

static void each_edit_is_recorded_by_the_box_round_what_changed(void) {
    for (uint32_t seed = 0; seed < 10; seed++) {
        land world = any_land(seed, 24);
        float before[24 * 24];
        for (int32_t round = 0; round < 40; round++) {
            const uint32_t revision = lam_terrain_revision(world.terrain);
            memcpy(before, world.costs, (size_t)area_of(&world) * sizeof(float));
            land_edit(&world);
            check_record(&world, before, revision);
        }
        land_release(&world);
    }
}

static void an_edit_too_long_ago_may_have_touched_anything(void) {
    const char *const rows[] = {"........"};
    land world = land_draw(rows, 1);
    const lam_vec2 far = {6.5f, 0.5f};
    lam_cell first, last;
    for (uint32_t edits = 1; edits <= 300; edits++) {
        lam_terrain_set(world.terrain, (lam_cell){0, 0}, edits % 2 ? LAM_TERRAIN_BLOCKED : 1, NULL);
        CHECK(lam_terrain_edit(world.terrain, 1, &first, &last) == (edits <= 256));
        CHECK(lam_pathfinder_touched(world.finder, 0, far, far) == (edits > 256));
    }
    CHECK(!lam_terrain_edit(world.terrain, 301, &first, &last));
    land_release(&world);
}

static void loading_brings_back_cells_passages_and_regions(void) {
    for (uint32_t seed = 0; seed < 20; seed++) {
        land world = any_land(seed, 50), later = any_land(seed, 50);
        const float radius = land_any_radius(&world);
        lam_terrain_passage(later.terrain, radius, NULL);
        later.def.weighted = true;
        for (int32_t i = 0; i < 20; i++) {
            land_edit(&later);
        }
        lam_writer save = land_save(world.terrain, NULL);
        CHECK(land_hash(later.terrain, NULL) != land_hash(world.terrain, NULL));
        CHECK_INT(land_load(later.terrain, NULL, &save).status, LAM_OK);
        CHECK(land_hash(later.terrain, NULL) == land_hash(world.terrain, NULL));
        memcpy(later.costs, world.costs, (size_t)area_of(&world) * sizeof(float));
        CHECK_INT(wrong_blocks(&later, radius), 0);
        check_regions(&later, radius);
        lam_writer_release(&save);
        land_release(&world);
        land_release(&later);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(cells_and_clearance_follow_every_edit),
        TEST(regions_equal_a_flood_fill_after_any_edits),
        TEST(a_chequerboard_has_a_region_for_each_open_cell),
        TEST(the_nearest_open_place_equals_a_look_at_all),
        TEST(tiles_are_priced_by_a_list_or_else_all_but_zero_block),
        TEST(an_endless_rectangle_covers_all_and_an_empty_one_nothing),
        TEST(each_edit_is_recorded_by_the_box_round_what_changed),
        TEST(an_edit_too_long_ago_may_have_touched_anything),
        TEST(loading_brings_back_cells_passages_and_regions),
    };
    return test_run(cases, LAM_COUNT(cases));
}
