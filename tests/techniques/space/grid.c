#include <lamina/techniques/navigate/terrain.h>
#include <lamina/techniques/space/grid.h>

#include "scatter.h"
#include "support/harness.h"
#include "support/heap.h"

static lam_grid *create(const lam_grid_def *def) {
    lam_grid *grid = lam_grid_create(def, NULL);
    REQUIRE(grid != NULL);
    return grid;
}

static bool now_and_then(void *user, lam_cell cell) {
    (void)cell;
    return lam_random_chance(user, 0.04f);
}

static int count_solid(const lam_grid *grid) {
    int count = 0;
    for (int32_t row = 0; row < lam_grid_cells(grid)->rows; row++) {
        for (int32_t column = 0; column < lam_grid_cells(grid)->columns; column++) {
            count += lam_grid_is_solid(grid, (lam_cell){column, row});
        }
    }
    return count;
}

static void clip(float from, float to, float least, float size, double *enter, double *leave) {
    const double first = ((double)least - (double)from) / ((double)to - (double)from);
    const double second = ((double)(least + size) - (double)from) / ((double)to - (double)from);
    *enter = fmax(*enter, fmin(first, second));
    *leave = fmin(*leave, fmax(first, second));
}

/* The share at which the segment first enters any solid cell's box, or 2. */
static double first_box(const lam_grid *grid, lam_vec2 from, lam_vec2 to) {
    const lam_cells *cells = lam_grid_cells(grid);
    double first = 2;
    for (int32_t i = 0; i < cells->columns * cells->rows; i++) {
        const lam_cell cell = {i % cells->columns, i / cells->columns};
        if (lam_grid_is_solid(grid, cell)) {
            const lam_vec2 corner = lam_cells_corner(cells, cell);
            double enter = 0;
            double leave = 1;
            clip(from.x, to.x, corner.x, cells->cell_size.x, &enter, &leave);
            clip(from.y, to.y, corner.y, cells->cell_size.y, &enter, &leave);
            first = enter <= leave ? fmin(first, enter) : first;
        }
    }
    return first;
}

static void a_ray_stops_where_it_first_enters_a_solid_box(void) {
    lam_random random = lam_random_make(1, 0);
    lam_grid *grid = create(&(lam_grid_def){70, 30, {-52, -40}, {1.5f, 2.75f}});
    lam_grid_fill(grid, (lam_cell){-5, -5}, (lam_cell){99, 99}, now_and_then, &random);
    int hits = 0;
    for (int i = 0; i < 3000; i++) {
        const lam_vec2 from = random_point(&random, 70);
        lam_vec2 to = random_point(&random, i % 5 == 0 ? 1e6f : 70);
        to.x = i % 7 == 0 ? from.x : to.x;
        const double expected = first_box(grid, from, to);
        lam_hit hit = {2, {0, 0}};
        hits += lam_grid_cast(grid, from, to, &hit);
        CHECK_NEAR(hit.share, expected, 1e-6);
        if (expected > 0 && expected <= 1) {
            CHECK(lam_vec2_dot(hit.normal, lam_vec2_subtract(to, from)) < 0);
        }
    }
    CHECK_BETWEEN(hits, 1000, 2800);
    lam_grid_destroy(grid);
}

/* These take the short cut for a box with no wall, within a tile and across several, as cells
 * change. */
static void a_short_ray_stops_there_too(void) {
    lam_random random = lam_random_make(2, 0);
    lam_grid *grid = create(&(lam_grid_def){77, 21, {-38, -10}});
    lam_grid_fill(grid, (lam_cell){0, 0}, (lam_cell){76, 20}, now_and_then, &random);
    int hits = 0;
    for (int i = 0; i < 3000; i++) {
        lam_vec2 from = random_point(&random, 11);
        from.x *= 3.5f;
        lam_vec2 to = random_point(&random, i % 4 == 0 ? 14 : 4);
        lam_grid_set(grid, (lam_cell){i * 13 % 77, i * 5 % 21 + i % 2}, i % 25 == 0);
        to = lam_vec2_add(from, to);
        lam_hit hit = {2, {0, 0}};
        hits += lam_grid_cast(grid, from, to, &hit);
        CHECK_NEAR(hit.share, first_box(grid, from, to), 1e-6);
    }
    CHECK_BETWEEN(hits, 300, 1500);
    lam_grid_destroy(grid);
}

/* A terrain writes its grid a word at a time. */
static void short_rays_follow_a_terrains_edits(void) {
    lam_random random = lam_random_make(3, 0);
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){77, 21}, NULL);
    REQUIRE(terrain != NULL);
    const lam_grid *grid = lam_terrain_grid(terrain);
    int hits = 0;
    for (int i = 0; i < 300; i++) {
        const lam_vec2 place = {(float)(i * 13 % 77) + 0.5f, (float)(i * 5 % 21) + 0.5f};
        lam_terrain_fill_rectangle(terrain, place, lam_vec2_add(place, (lam_vec2){2, 1}),
                                   i % 3 == 0 ? LAM_TERRAIN_BLOCKED : 1, NULL);
        const lam_vec2 from = lam_vec2_add(place, random_point(&random, 3));
        const lam_vec2 to = lam_vec2_add(place, random_point(&random, 3));
        if (fminf(fminf(from.x, to.x), fminf(from.y, to.y)) > 0 && fmaxf(from.x, to.x) < 77 &&
            fmaxf(from.y, to.y) < 21) {
            const bool is_hit = lam_grid_cast(grid, from, to, NULL);
            CHECK_INT(is_hit, first_box(grid, from, to) <= 1);
            hits += is_hit;
        }
    }
    CHECK(hits > 30);
    lam_terrain_destroy(terrain);
}

static void no_ray_leaks_through_a_diagonal_wall(void) {
    const float sizes[] = {1, 0.1f, 48};
    for (uint32_t size = 0; size < LAM_COUNT(sizes); size++) {
        lam_grid *grid = create(&(lam_grid_def){12, 12, .cell_size.x = sizes[size]});
        const lam_cells *cells = lam_grid_cells(grid);
        for (int32_t i = 0; i < 12; i++) {
            lam_grid_set(grid, (lam_cell){i, i}, true);
        }
        int leaks = 0;
        for (int32_t i = 0; i < 144 * 144; i++) {
            const lam_cell first = {i % 12, i / 12 % 12};
            const lam_cell second = {i / 144 % 12, i / 1728};
            if ((first.column - first.row) * (second.column - second.row) < 0) {
                leaks += !lam_grid_cast(grid, lam_cells_center(cells, first),
                                        lam_cells_center(cells, second), NULL);
                leaks += !lam_grid_cast(grid, lam_cells_corner(cells, first),
                                        lam_cells_corner(cells, second), NULL);
            }
        }
        CHECK_INT(leaks, 0);
        lam_grid_destroy(grid);
    }
}

static void a_ray_that_grazes_a_corner_is_stopped_from_either_end(void) {
    lam_grid *grid = create(&(lam_grid_def){4, 4});
    const lam_vec2 first = {0.5f, 0.5f};
    const lam_vec2 second = {3.5f, 3.5f};
    for (int32_t side = 0; side < 2; side++) {
        CHECK(!lam_grid_cast(grid, first, second, NULL));
        lam_grid_set(grid, (lam_cell){1 + side, 2 - side}, true);
        CHECK(lam_grid_cast(grid, first, second, NULL));
        CHECK(lam_grid_cast(grid, second, first, NULL));
        lam_grid_set(grid, (lam_cell){1 + side, 2 - side}, false);
    }
    lam_grid_destroy(grid);
}

static void the_outside_can_be_solid_but_a_seam_is_open(void) {
    lam_grid *grid = create(&(lam_grid_def){10, 10, .solid_outside = true, .wrap_x = true});
    const lam_walls walls = lam_grid_walls(grid);
    const lam_plane plane = {.wrap = {10, 0}};
    const lam_vec2 from = {8, 5.5f};
    lam_hit hit = {0};
    CHECK(!lam_walls_cast(&walls, &plane, from, lam_vec2_make(-25, 1), &hit));
    CHECK(lam_walls_cast(&walls, &plane, from, lam_vec2_make(9, 9), &hit));
    CHECK_NEAR(hit.share, 0.5, 1e-6);
    CHECK_NEAR(hit.normal.y, -1, 0);
    lam_grid_set(grid, (lam_cell){0, 5}, true);
    CHECK(lam_walls_cast(&walls, &plane, from, lam_vec2_make(8, 0), &hit));
    CHECK_NEAR(hit.share, 0.25, 1e-6);
    CHECK_NEAR(hit.normal.x, -1, 0);
    CHECK(!lam_grid_cast(grid, from, lam_vec2_make(NAN, 0), &hit));
    lam_grid_destroy(grid);
}

static void add_area(void *user, lam_vec2 least, lam_vec2 most, lam_color color) {
    (void)color;
    *(float *)user += (most.x - least.x) * (most.y - least.y);
}

static void tiles_and_rectangles_fill_the_cells_that_they_cover(void) {
    lam_grid *grid = create(&(lam_grid_def){3, 2});
    const uint32_t tiles[] = {0, 7, 2, 9, 7, 0, 7, 9};
    const uint32_t solid[] = {7};
    lam_error error = {0};
    CHECK_INT(lam_grid_fill_tiles(grid, tiles, 4, NULL, 0, NULL), LAM_OK);
    CHECK_INT(*lam_grid_row(grid, 0), 6);
    CHECK_INT(lam_grid_fill_tiles(grid, tiles, 4, solid, 1, NULL), LAM_OK);
    CHECK_INT(*lam_grid_row(grid, 0), 2);
    CHECK_INT(*lam_grid_row(grid, 1), 5);
    CHECK(!lam_grid_row(grid, 2));
    CHECK_INT(lam_grid_fill_tiles(grid, tiles, 2, NULL, 0, &error), LAM_INVALID);
    CHECK_CONTAINS(error.message, "stride is 2");
    lam_grid_destroy(grid);

    grid = create(&(lam_grid_def){100, 10, .cell_size.x = 0.1f});
    lam_grid_fill_rectangle(grid, lam_vec2_make(0.3f, 0.1f), lam_vec2_make(7.3f, 0.3f), true);
    CHECK_INT(count_solid(grid), 140);
    lam_grid_fill_rectangle(grid, lam_vec2_make(0.55f, -9), lam_vec2_make(0.61f, INFINITY), false);
    lam_grid_fill_rectangle(grid, lam_vec2_make(NAN, 0), lam_vec2_make(9, 9), true);
    CHECK_INT(count_solid(grid), 136);
    float area = 0;
    lam_grid_draw(grid, &(lam_draw){.rectangle = add_area, .user = &area}, (lam_color){0});
    CHECK_NEAR(area, 1.36, 1e-4);
    lam_grid_destroy(grid);
}

static void a_save_restores_the_cells_but_not_into_another_shape(void) {
    const lam_archive_format format = {"GRID", 1, "grid"};
    lam_grid *grids[] = {create(&(lam_grid_def){70, 9}), create(&(lam_grid_def){70, 9}),
                         create(&(lam_grid_def){71, 9})};
    lam_grid_set(grids[0], (lam_cell){69, 8}, true);
    lam_writer saved = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &saved);
    lam_grid_transfer(grids[0], &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    for (int i = 1; i < 3; i++) {
        lam_archive_begin_load(&archive, &format, saved.bytes, saved.size, NULL);
        lam_grid_transfer(grids[i], &archive);
        CHECK_INT(lam_archive_end(&archive), i == 1 ? LAM_OK : LAM_BAD_DATA);
        CHECK_INT(lam_grid_is_solid(grids[i], (lam_cell){69, 8}), i == 1);
        CHECK_INT(lam_grid_cast(grids[i], (lam_vec2){66, 7}, (lam_vec2){69.5f, 8.5f}, NULL),
                  i == 1);
        lam_grid_destroy(grids[i]);
    }
    lam_grid_destroy(grids[0]);
    lam_writer_release(&saved);
}

static void a_bad_grid_is_refused_with_the_reason(void) {
    test_heap heap = {.exhausted = true};
    const struct {
        lam_grid_def def;
        const char *reason;
    } cases[] = {
        {{0, 4}, "0 columns"},
        {{70000, 4}, "limit"},
        {{4, 4, {NAN, 0}}, "origin"},
        {{4, 4, .cell_size = {-1, 0}}, "cell_size"},
        {{4, 4, .allocator = test_heap_allocator(&heap)}, "out of memory"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_error error = {0};
        CHECK(!lam_grid_create(&cases[i].def, &error));
        CHECK_CONTAINS(error.message, cases[i].reason);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_ray_stops_where_it_first_enters_a_solid_box),
        TEST(a_short_ray_stops_there_too),
        TEST(short_rays_follow_a_terrains_edits),
        TEST(no_ray_leaks_through_a_diagonal_wall),
        TEST(a_ray_that_grazes_a_corner_is_stopped_from_either_end),
        TEST(the_outside_can_be_solid_but_a_seam_is_open),
        TEST(tiles_and_rectangles_fill_the_cells_that_they_cover),
        TEST(a_save_restores_the_cells_but_not_into_another_shape),
        TEST(a_bad_grid_is_refused_with_the_reason),
    };
    return test_run(cases, LAM_COUNT(cases));
}
