/* Faces near a point, and circles that slide, against distances measured cell by cell. */
#include "support/harness.h"

#include <lamina/base/random.h>
#include <lamina/techniques/space/gaps.h>
#include <lamina/techniques/space/grid.h>

#ifndef SEEDS
#define SEEDS 120
#endif

enum {
    ROOM = 256 /* for all the faces in range */
};

typedef struct yard {
    lam_random dice;
    lam_grid_def def;
    lam_grid *grid;
    lam_plane plane;
    lam_walls walls;
    float size; /* of a cell */
} yard;

static void lay_out(yard *made) {
    const lam_grid_def *def = &made->def;
    made->size = def->cell_size.x;
    made->grid = lam_grid_create(def, NULL);
    REQUIRE(made->grid);
    made->walls = lam_grid_walls(made->grid);
    made->plane = (lam_plane){def->origin,
                              {def->wrap_x ? (float)def->columns * def->cell_size.x : 0,
                               def->wrap_y ? (float)def->rows * def->cell_size.y : 0}};
}

/* Widths fall on each side of the ends of a word of bits. */
static yard make_yard(uint32_t seed) {
    static const int32_t widths[] = {5, 17, 61, 62, 63, 64, 65, 130};
    yard made = {
        lam_random_make(seed, 0),
        {widths[seed / 8 % LAM_COUNT(widths)], 9, {0, 0}, {1, 1}, seed & 1, seed & 2, seed & 4}};
    if (seed % 3 == 0) {
        made.def.origin = lam_vec2_make(-300, 50);
        made.def.cell_size = lam_vec2_make(16, 20);
    }
    lay_out(&made);
    const float density = lam_random_range(&made.dice, 0.02f, 0.4f);
    for (lam_cell cell = {0, 0}; cell.row < made.def.rows; cell.row++) {
        for (cell.column = 0; cell.column < made.def.columns; cell.column++) {
            lam_grid_set(made.grid, cell, lam_random_chance(&made.dice, density));
        }
    }
    return made;
}

static lam_vec2 pick_point(yard *made) {
    const float x = lam_random_range(&made->dice, 0, (float)made->def.columns);
    const float y = lam_random_range(&made->dice, 0, (float)made->def.rows);
    return lam_vec2_add(made->def.origin,
                        lam_vec2_make(x * made->def.cell_size.x, y * made->def.cell_size.y));
}

static bool is_solid(const yard *made, lam_cell cell) {
    const lam_grid_def *def = &made->def;
    cell.column = def->wrap_x ? (cell.column + 100 * def->columns) % def->columns : cell.column;
    cell.row = def->wrap_y ? (cell.row + 100 * def->rows) % def->rows : cell.row;
    return lam_cells_contain(lam_grid_cells(made->grid), cell) ? lam_grid_is_solid(made->grid, cell)
                                                               : def->solid_outside;
}

/* To the nearest cell that is solid, or open; up to three cells. */
static float distance_to(const yard *made, lam_vec2 point, bool solid) {
    const lam_vec2 size = made->def.cell_size;
    const int32_t column = (int32_t)floorf((point.x - made->def.origin.x) / size.x);
    const int32_t row = (int32_t)floorf((point.y - made->def.origin.y) / size.y);
    float least = 3 * made->size;
    for (lam_cell cell = {0, row - 3}; cell.row <= row + 3; cell.row++) {
        for (cell.column = column - 3; cell.column <= column + 3; cell.column++) {
            if (is_solid(made, cell) == solid) {
                const lam_vec2 gap =
                    lam_vec2_subtract(lam_cells_center(lam_grid_cells(made->grid), cell), point);
                least = lam_min(least, hypotf(lam_max(fabsf(gap.x) - size.x / 2, 0),
                                              lam_max(fabsf(gap.y) - size.y / 2, 0)));
            }
        }
    }
    return least;
}

/* Solid lies just behind its middle, and open ground just before. */
static bool is_a_face(const yard *made, lam_vec2 point, const lam_wall_face *face) {
    const lam_vec2 middle = lam_vec2_advance(point, lam_vec2_add(face->from, face->to), 0.5f);
    const float little = made->size / 100;
    return distance_to(made, lam_vec2_advance(middle, face->normal, -little), true) < little / 9 &&
           distance_to(made, lam_vec2_advance(middle, face->normal, little), false) < little / 9;
}

static void the_first_face_is_the_nearest_wall_or_the_way_out(void) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        yard made = make_yard(seed);
        for (uint32_t i = 0; i < 40; i++) {
            const lam_vec2 point = pick_point(&made);
            const float range = made.size * lam_random_range(&made.dice, 0.1f, 2.4f);
            const float expected =
                distance_to(&made, point, true) - distance_to(&made, point, false);
            lam_wall_face faces[ROOM], few[2];
            const uint32_t count =
                lam_walls_near(&made.walls, &made.plane, point, range, faces, ROOM);
            if (fabsf(fabsf(expected) - range) < 1e-3f * made.size) {
                continue;
            }
            CHECK_INT(count > 0, fabsf(expected) < range);
            bool sound = true;
            for (uint32_t k = 0; k < count; k++) {
                sound = sound && is_a_face(&made, point, &faces[k]) && faces[k].distance <= range &&
                        (k == 0 || faces[k].distance >= faces[k - 1].distance);
            }
            CHECK(sound);
            if (count > 0) {
                CHECK_NEAR(faces[0].distance, expected, 1e-3f * made.size);
                const lam_vec2 on_wall =
                    lam_vec2_advance(point, lam_wall_face_away(faces), -expected);
                CHECK_NEAR(distance_to(&made, on_wall, expected > 0), 0, 1e-3f * made.size);
                CHECK_INT(lam_walls_near(&made.walls, &made.plane, point, range, few, 2),
                          count < 2 ? count : 2);
                CHECK(few[0].distance == faces[0].distance);
            }
        }
        lam_grid_destroy(made.grid);
    }
}

/* The least room on the way, less at most a hundredth of a cell. */
static float room_along(const yard *made, lam_vec2 from, lam_vec2 offset, float radius) {
    const float length = lam_vec2_length(offset);
    float least = distance_to(made, lam_vec2_add(from, offset), true) - radius;
    for (float gone = 0; gone < length;) {
        const float room =
            distance_to(made, lam_vec2_advance(from, offset, gone / length), true) - radius;
        least = lam_min(least, room);
        gone += lam_max(room, made->size / 50);
    }
    return least;
}

static void a_sliding_circle_stops_where_it_first_touches(void) {
    uint32_t hits = 0, misses = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        yard made = make_yard(seed);
        const float slack = 2e-3f * made.size;
        for (uint32_t i = 0; i < 60; i++) {
            const lam_vec2 from = pick_point(&made);
            const float radius = made.size * lam_random_range(&made.dice, 0.02f, 0.9f);
            const float angle = lam_random_range(&made.dice, -LAM_PI, LAM_PI);
            const float length = made.size * lam_random_range(&made.dice, 0, i % 2 ? 2 : 30);
            const lam_vec2 offset = i % 5 ? lam_vec2_scale(lam_vec2_from_angle(angle), length)
                                          : lam_vec2_make(copysignf(length, angle), 0);
            if (distance_to(&made, from, true) < radius + slack) {
                continue;
            }
            lam_hit hit = {1};
            const bool stopped =
                lam_walls_sweep(&made.walls, &made.plane, from, offset, radius, &hit);
            const lam_vec2 gone = lam_vec2_scale(offset, hit.share);
            CHECK_BETWEEN(room_along(&made, from, gone, radius), -slack, HUGE_VALF);
            if (stopped) {
                const lam_vec2 touched =
                    lam_vec2_advance(lam_vec2_add(from, gone), hit.normal, -radius);
                CHECK_NEAR(distance_to(&made, touched, true), 0, slack);
                CHECK(lam_vec2_dot(hit.normal, offset) < 0);
            }
            hits += stopped;
            misses += !stopped;
        }
        lam_grid_destroy(made.grid);
    }
    CHECK(hits > SEEDS && misses > SEEDS);
}

/* The wall is listed in pieces: at a seam, at the end of a word, and for each stretch of a sweep.
 */
static void a_circle_in_a_wall_can_slide_along_it_or_leave_but_go_no_deeper(void) {
    yard made = {.def = {200, 9, {0, 0}, {1, 1}, .wrap_x = true}};
    lay_out(&made);
    lam_grid_fill_rectangle(made.grid, lam_vec2_make(0, 0), lam_vec2_make(200, 2), true);
    lam_grid_set(made.grid, (lam_cell){150, 2}, true);
    for (int32_t i = 0; i < 8; i++) {
        const lam_vec2 from = {160.3f + (float)i * 5.6f, 2.5f - (float)(i % 4) / 10};
        lam_hit hit;
        CHECK(!lam_walls_sweep(&made.walls, &made.plane, from, lam_vec2_make(140, 0), 0.5f, &hit));
        CHECK(
            !lam_walls_sweep(&made.walls, &made.plane, from, lam_vec2_make(9, 0.01f), 0.5f, &hit));
        REQUIRE(lam_walls_sweep(&made.walls, &made.plane, from, lam_vec2_make(200, 0), 0.5f, &hit));
        CHECK_NEAR(from.x + 200 * hit.share, 349.5f, 1e-3f);
        REQUIRE(
            lam_walls_sweep(&made.walls, &made.plane, from, lam_vec2_make(1, -0.1f), 0.5f, &hit));
        CHECK(hit.share == 0 && hit.normal.y == 1);
    }
    lam_grid_destroy(made.grid);
}

static void walls_that_only_cast_are_felt_nearly_as_well(void) {
    uint32_t tried = 0, near_right = 0, sweep_right = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        yard made = make_yard(seed);
        const lam_walls blind = {made.walls.cast, made.walls.user};
        const float radius = 0.3f * made.size, range = made.size;
        for (uint32_t i = 0; i < 30; i++) {
            const lam_vec2 point = pick_point(&made);
            const float expected = distance_to(&made, point, true);
            if (expected < radius || expected > 0.8f * range) {
                continue;
            }
            lam_wall_face face = {.distance = range};
            lam_walls_near(&blind, &made.plane, point, range, &face, 1);
            CHECK_BETWEEN(face.distance, 0.95f * expected, range); /* a face may overhang */
            near_right += fabsf(face.distance - expected) < 0.1f * expected;
            const lam_vec2 offset = lam_vec2_scale(lam_vec2_from_angle((float)i), range);
            lam_hit felt = {1}, seen = {1};
            lam_walls_sweep(&blind, &made.plane, point, offset, radius, &felt);
            lam_walls_sweep(&made.walls, &made.plane, point, offset, radius, &seen);
            CHECK_BETWEEN(room_along(&made, point, lam_vec2_scale(offset, felt.share), radius),
                          -radius / 2, HUGE_VALF);
            sweep_right += fabsf(felt.share - seen.share) * range < 0.2f * radius;
            tried++;
        }
        lam_grid_destroy(made.grid);
    }
    CHECK_BETWEEN(near_right, 0.85 * tried, tried);
    CHECK_BETWEEN(sweep_right, 0.95 * tried, tried);
    CHECK(tried > SEEDS);
}

static bool is_gap_of(const lam_gap *gap, const lam_wall_face *face, float size) {
    return fabsf(gap->distance - face->distance) < 1e-4f * size &&
           lam_vec2_dot(gap->away, lam_wall_face_away(face)) > 0.9999f;
}

static void there_is_a_gap_for_each_face(void) {
    uint32_t found = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        yard made = make_yard(seed);
        for (uint32_t trial = 0; trial < 200; trial++) {
            const lam_vec2 point = pick_point(&made);
            const float range = lam_random_range(&made.dice, 0, 3.5f) * made.size;
            lam_wall_face faces[LAM_MAX_GAPS];
            lam_gap gaps[LAM_MAX_GAPS];
            uint32_t count =
                lam_walls_near(&made.walls, &made.plane, point, range, faces, LAM_MAX_GAPS);
            count = count > 0 && faces[0].distance < 0 ? 1 : count;
            REQUIRE(lam_walls_gaps(&made.walls, &made.plane, point, range, gaps) == count);
            found += count;
            for (uint32_t left = count; left > 0; left--) {
                uint32_t match = 0;
                while (match < left && !is_gap_of(&gaps[match], &faces[left - 1], made.size)) {
                    match++;
                }
                REQUIRE(match < left);
                gaps[match] = gaps[left - 1];
            }
        }
        lam_grid_destroy(made.grid);
    }
    CHECK(found > 200 * SEEDS);
}

static void a_point_on_a_wall_has_a_gap_of_nothing_and_a_way_off_it(void) {
    yard made = {.def = {9, 9, .cell_size = {1, 1}}};
    lay_out(&made);
    lam_grid_set(made.grid, (lam_cell){4, 4}, true);
    lam_gap gaps[LAM_MAX_GAPS];
    for (int side = 0; side < 2; side++) {
        const lam_vec2 point = {(float)(4 + side), 4.5f};
        REQUIRE(lam_walls_gaps(&made.walls, NULL, point, 0.4f, gaps) == 1);
        CHECK(gaps[0].distance == 0 && gaps[0].away.x == (float)(2 * side - 1));
    }
    CHECK_INT(lam_walls_gaps(&made.walls, NULL, lam_vec2_make(NAN, 4), 1, gaps), 0);
    CHECK_INT(lam_walls_gaps(&made.walls, NULL, lam_vec2_make(3.5f, 4.5f), NAN, gaps), 0);
    CHECK_INT(lam_walls_gaps(NULL, NULL, lam_vec2_make(3.5f, 4.5f), 1, gaps), 0);
    lam_grid_destroy(made.grid);
}

static void bad_numbers_find_nothing_and_huge_ones_come_to_an_end(void) {
    const lam_vec2 step = {1, 0}, lost = {NAN, 0};
    for (uint32_t seed = 0; seed < 8; seed++) {
        yard made = make_yard(seed);
        const lam_vec2 point = pick_point(&made);
        lam_wall_face face;
        CHECK_INT(lam_walls_near(&made.walls, &made.plane, lost, 5, &face, 1), 0);
        CHECK_INT(lam_walls_near(&made.walls, &made.plane, point, NAN, &face, 1), 0);
        CHECK_INT(lam_walls_near(&made.walls, &made.plane, point, -1, &face, 1), 0);
        CHECK_INT(lam_walls_near(&(lam_walls){0}, NULL, point, 5, &face, 1), 0);
        CHECK_INT(lam_walls_near(&made.walls, &made.plane, point, INFINITY, &face, 1), 1);
        CHECK(!lam_walls_sweep(&made.walls, &made.plane, lost, step, 1, NULL));
        CHECK(!lam_walls_sweep(&made.walls, &made.plane, point, lost, 1, NULL));
        CHECK(!lam_walls_sweep(NULL, NULL, point, step, 1, NULL));
        lam_walls_sweep(&made.walls, &made.plane, point, lam_vec2_make(1e18f, 1e17f), 1e-20f, NULL);
        lam_walls_sweep(&made.walls, &made.plane, point, step, 1e30f, NULL);
        lam_grid_destroy(made.grid);
    }
}

/* Along one row of cells, so that the answer can be read off them. */
static void a_wall_screens_a_place_unless_that_is_inside_it(void) {
    enum {
        COLUMNS = 10
    };
    for (uint32_t solid = 0; solid < 1U << COLUMNS; solid += 2) {
        lam_grid *grid = lam_grid_create(&(lam_grid_def){COLUMNS, 1}, NULL);
        REQUIRE(grid);
        for (uint32_t column = 0; column < COLUMNS; column++) {
            const float x = (float)column;
            lam_grid_fill_rectangle(grid, (lam_vec2){x + 0.25f, 0.25f},
                                    (lam_vec2){x + 0.75f, 0.75f}, (solid >> column & 1U) != 0);
        }
        const lam_walls walls = lam_grid_walls(grid);
        bool has_come_out = false;
        for (uint32_t column = 1; column < COLUMNS; column++) {
            has_come_out = has_come_out || (solid >> (column - 1) & 3U) == 1;
            CHECK_INT(lam_walls_screen(&walls, NULL, (lam_vec2){0.5f, 0.5f},
                                       (lam_vec2){(float)column, 0}, 0.9f),
                      has_come_out);
        }
        lam_grid_destroy(grid);
    }
    CHECK(!lam_walls_screen(NULL, NULL, (lam_vec2){0, 0}, (lam_vec2){1, 0}, 0));
}

int main(void) {
    const test_case cases[] = {
        TEST(the_first_face_is_the_nearest_wall_or_the_way_out),
        TEST(a_sliding_circle_stops_where_it_first_touches),
        TEST(a_circle_in_a_wall_can_slide_along_it_or_leave_but_go_no_deeper),
        TEST(walls_that_only_cast_are_felt_nearly_as_well),
        TEST(a_wall_screens_a_place_unless_that_is_inside_it),
        TEST(there_is_a_gap_for_each_face),
        TEST(a_point_on_a_wall_has_a_gap_of_nothing_and_a_way_off_it),
        TEST(bad_numbers_find_nothing_and_huge_ones_come_to_an_end),
    };
    return test_run(cases, LAM_COUNT(cases));
}
