/* Control maps, formulas, local maps and position queries, each against a plain count. */
#include <lamina/techniques/space/control.h>
#include <lamina/techniques/space/formula.h>
#include <lamina/techniques/space/positions.h>

#include "maps.h"
#include "support/heap.h"

enum {
    COLUMNS = 24,
    ROWS = 16,
    CELLS = COLUMNS * ROWS,
    TEAMS = 4,
};

static const lam_archive_format format = {"TEST", 1, "test"};

#define COPY(transfer, from, to)                                                                   \
    do {                                                                                           \
        lam_writer writer = {0};                                                                   \
        lam_archive archive;                                                                       \
        lam_archive_begin_save(&archive, &format, &writer);                                        \
        transfer(from, &archive);                                                                  \
        CHECK_INT(lam_archive_end(&archive), LAM_OK);                                              \
        lam_archive_begin_load(&archive, &format, writer.bytes, writer.size, NULL);                \
        transfer(to, &archive);                                                                    \
        CHECK_INT(lam_archive_end(&archive), LAM_OK);                                              \
        lam_writer_release(&writer);                                                               \
    } while (false)

/* ---- Control ---- */

static lam_vec2 center_of(int32_t index) {
    const int32_t row = index / COLUMNS;
    return lam_vec2_make((float)(index % COLUMNS) + 0.5f, (float)row + 0.5f);
}

static lam_holding judge_slowly(lam_control_map *control, const lam_grid *walls, int32_t index) {
    const lam_cell cell = {index % COLUMNS, index / COLUMNS};
    float values[TEAMS];
    int32_t leader = 0;
    bool contested = false;
    for (int32_t team = 0; team < TEAMS; team++) {
        values[team] =
            lam_influence_value(lam_control_map_influence(control, (uint32_t)team), cell);
        leader = values[team] > values[leader] ? team : leader;
    }
    for (int32_t team = 0; team < TEAMS; team++) {
        contested |= team != leader && values[team] >= 0.75f * values[leader];
    }
    if (values[leader] < 0.25f || lam_grid_is_solid(walls, cell)) {
        return (lam_holding){LAM_NO_OWNER, LAM_NO_OWNER};
    }
    return (lam_holding){leader, contested ? LAM_NO_OWNER : leader, contested};
}

/* To the right or below; -1 beyond an edge. */
static int32_t beside(int32_t index, bool below, bool wraps) {
    if (below) {
        return index + COLUMNS < CELLS ? index + COLUMNS : wraps ? index % COLUMNS : -1;
    }
    return (index + 1) % COLUMNS != 0 ? index + 1 : wraps ? index + 1 - COLUMNS : -1;
}

static void check_survey(const lam_control_map *control, const lam_holding *expected, bool wraps) {
    int32_t labels[CELLS];
    for (int32_t i = 0; i < CELLS; i++) {
        labels[i] = i;
    }
    uint32_t fronts = 0, regions = 0, count = 0, wrong = 0;
    for (bool changed = true; changed;) {
        changed = false;
        fronts = 0;
        for (int32_t i = 0; i < 2 * CELLS; i++) {
            const int32_t here = i / 2, there = beside(here, i % 2, wraps);
            if (there >= 0 && expected[here].leader >= 0 && expected[there].leader >= 0) {
                fronts += expected[here].leader != expected[there].leader;
                if (expected[here].owner == expected[there].owner &&
                    labels[here] != labels[there]) {
                    labels[here] = labels[there] =
                        labels[here] < labels[there] ? labels[here] : labels[there];
                    changed = true;
                }
            }
        }
    }
    const lam_territory *found = lam_control_map_regions(control, &count);
    for (int32_t i = 0; i < CELLS; i++) {
        const lam_holding holding = lam_control_map_at(control, center_of(i));
        wrong += holding.leader != expected[i].leader || holding.owner != expected[i].owner ||
                 holding.contested != expected[i].contested ||
                 (holding.region < 0) != (holding.owner < 0);
        if (holding.owner >= 0 && labels[i] == i && CHECK_INT(holding.region, regions++)) {
            uint32_t size = 0;
            for (int32_t other = 0; other < CELLS; other++) {
                size += labels[other] == i;
            }
            CHECK_INT(found[holding.region].cell_count, size);
            CHECK_INT(found[holding.region].team, holding.owner);
            CHECK_INT(lam_control_map_at(control, found[holding.region].center).region,
                      holding.region);
        }
    }
    CHECK_INT(wrong, 0);
    CHECK_INT(count, regions);
    const lam_front *lines = lam_control_map_fronts(control, &count);
    CHECK_INT(count, fronts);
    CHECK(count > 0);
    for (const lam_front *line = lines; line < lines + count; line++) {
        const lam_vec2 middle = lam_vec2_scale(lam_vec2_add(line->from, line->to), 0.5f);
        const lam_vec2 across = {line->to.y - line->from.y, line->to.x - line->from.x};
        CHECK_INT(lam_control_map_at(control, lam_vec2_advance(middle, across, -0.5f)).leader,
                  line->teams[0]);
        CHECK_INT(lam_control_map_at(control, lam_vec2_advance(middle, across, 0.5f)).leader,
                  line->teams[1]);
    }
}

static void a_survey_finds_owners_regions_and_fronts_and_a_save_keeps_them(void) {
    lam_grid *walls = lam_grid_create(&(lam_grid_def){COLUMNS, ROWS}, NULL);
    lam_grid_fill_rectangle(walls, lam_vec2_make(10, 0), lam_vec2_make(11, 12), true);
    for (uint32_t seed = 0; seed < 12; seed++) {
        lam_random random = lam_random_make(seed, 1);
        const bool wraps = seed % 2;
        const lam_control_map_def def = {
            {.size = {COLUMNS, ROWS}, 1, wraps, wraps}, TEAMS, 0.25f, 0.75f, walls};
        lam_control_map *control = lam_control_map_create(&def, NULL);
        lam_control_map *copy = lam_control_map_create(&def, NULL);
        REQUIRE(control && copy);
        for (uint32_t i = 0; i < 12; i++) {
            const lam_stamp stamp = {center_of((int32_t)lam_random_below(&random, CELLS)),
                                     .reach = 7};
            lam_influence_stamp(lam_control_map_influence(control, i % TEAMS), &stamp, NULL);
        }
        lam_control_map_survey(control);
        lam_holding expected[CELLS];
        for (int32_t i = 0; i < CELLS; i++) {
            expected[i] = judge_slowly(control, walls, i);
        }
        /* The survey stands, though the maps have moved on. */
        lam_influence_stamp(lam_control_map_influence(control, 0), &(lam_stamp){.radius = 99},
                            NULL);
        check_survey(control, expected, wraps);
        COPY(lam_control_map_transfer, control, copy);
        check_survey(copy, expected, wraps);
        lam_control_map_destroy(control);
        lam_control_map_destroy(copy);
    }
    lam_grid_destroy(walls);
}

static void a_control_map_refuses_nonsense_and_survives_any_lack_of_memory(void) {
    lam_error error;
    CHECK(!lam_control_map_create(NULL, &error));
    CHECK(!lam_control_map_create(&(lam_control_map_def){{.size = {9, 9}}, 999}, &error));
    CHECK(
        !lam_control_map_create(&(lam_control_map_def){{.size = {9, 9}}, .contest = NAN}, &error));
    CHECK(!lam_control_map_create(&(lam_control_map_def){{0}}, &error));
    CHECK_CONTAINS(error.message, "size");
    bool was_made = false;
    for (uint64_t fail_at = 1; !was_made; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        lam_control_map *control = lam_control_map_create(
            &(lam_control_map_def){{.size = {9, 9}, .allocator = test_heap_allocator(&heap)}},
            &error);
        was_made = control != NULL;
        CHECK(was_made || error.status == LAM_NO_MEMORY);
        lam_control_map_destroy(control);
        CHECK_INT(heap.bytes, 0);
    }
}

/* ---- Formulas and local maps ---- */

static void a_formula_combines_maps_and_other_values_and_paints_a_coarse_map(void) {
    lam_influence *food = create_map(&(lam_influence_def){.size = {COLUMNS, ROWS}, 1});
    lam_influence *wolves = create_map(&(lam_influence_def){.size = {COLUMNS, ROWS}, 3});
    lam_influence *coarse = create_map(&(lam_influence_def){.size = {COLUMNS, ROWS}, 4});
    lam_influence_stamp(food, &(lam_stamp){{6, 6}, .reach = 12, 4}, NULL);
    lam_influence_stamp(wolves, &(lam_stamp){{16, 9}, .reach = 9}, NULL);
    const lam_gauge gauges[] = {lam_influence_gauge("food", food),
                                lam_influence_gauge("pack.near", wolves)};
    lam_arena arena = {0};
    lam_error error;
    const lam_scope others = {lam_stamp_table()};
    const lam_formula *appeal = lam_formula_compile(
        "food - (3 + strength * flags) * pack.near + 0 * food", gauges, 2, &others, &arena, &error);
    REQUIRE(appeal != NULL);
    lam_formula_paint(appeal, coarse, 0, 4);
    float means[CELLS / 16] = {0};
    for (int32_t i = 0; i < CELLS; i++) {
        const lam_vec2 point = center_of(i);
        const float near = lam_influence_sample(wolves, point, NULL);
        const float fed = lam_influence_sample(food, point, NULL);
        CHECK_NEAR(lam_formula_value(
                       appeal, &(lam_probe){point, 0, &(lam_stamp){.strength = 0.5f, .flags = 4}}),
                   fed - 5 * near, 1e-5);
        means[i / COLUMNS / 4 * (COLUMNS / 4) + i % COLUMNS / 4] += (fed - 3 * near) / 16;
    }
    for (int32_t i = 0; i < CELLS / 16; i++) {
        CHECK_NEAR(lam_influence_value(coarse, nth_cell(coarse, i)), means[i], 1e-3);
    }
    CHECK(lam_formula_gauge(appeal, 1)->source == wolves && !lam_formula_gauge(appeal, 2));
    CHECK(!lam_formula_compile("1 + fod", gauges, 2, &others, &arena, &error));
    CHECK_CONTAINS(error.message, "column 5: nothing is named 'fod'; did you mean 'food'?");
    lam_formula_paint(lam_formula_compile("food / 0", gauges, 2, NULL, &arena, &error), coarse, 0,
                      0);
    CHECK_NEAR(value_at(coarse, 6, 6), LAM_INFLUENCE_MAX_STRENGTH, 0);
    CHECK_NEAR(value_at(coarse, 23, 15), 0, 0);
    lam_arena_release(&arena);
    lam_influence_destroy(food);
    lam_influence_destroy(wolves);
    lam_influence_destroy(coarse);
}

static void a_local_map_holds_what_a_large_one_does_of_the_ground_that_it_never_left(void) {
    const lam_influence_def def = {.size = {18, 14}, 2, .moves = true};
    lam_influence *local = create_map(&def), *copy = create_map(&def);
    float truth[80][80] = {{0}};
    lam_random random = lam_random_make(3, 0);
    lam_vec2 walker = {0, 0};
    uint32_t wrong = 0;
    for (uint32_t step = 0; step < 200; step++) {
        walker =
            lam_vec2_limit(lam_vec2_add(walker, random_point(&random, step % 40 ? 5 : 60)), 50);
        CHECK_INT(lam_influence_center_on(local, walker, NULL), LAM_OK);
        CHECK(lam_cell_equal(lam_cells_at(lam_influence_cells(local), walker), (lam_cell){4, 3}));
        lam_influence_deposit(local, &(lam_stamp){walker}, NULL);
        truth[40 + (int)floorf(walker.y / 2)][40 + (int)floorf(walker.x / 2)] += 1;
        for (int32_t y = 0; y < 80; y++) {
            for (int32_t x = 0; x < 80; x++) {
                const lam_vec2 point = {(float)(2 * x - 79), (float)(2 * y - 79)};
                if (!lam_cells_contain(lam_influence_cells(local),
                                       lam_cells_at(lam_influence_cells(local), point))) {
                    truth[y][x] = 0;
                }
                wrong += value_at(local, point.x, point.y) != truth[y][x];
            }
        }
    }
    CHECK_INT(wrong, 0);
    COPY(lam_influence_transfer, local, copy);
    CHECK(hash_of(local) == hash_of(copy) && value_at(copy, walker.x, walker.y) >= 1);
    CHECK_INT(lam_influence_stamp(local, &(lam_stamp){walker}, NULL), LAM_INVALID);
    CHECK_INT(lam_influence_center_on(local, lam_vec2_make(NAN, 0), NULL), LAM_INVALID);
    lam_influence_destroy(local);
    lam_influence_destroy(copy);
}

/* ---- Positions ---- */

typedef struct harvest {
    lam_vec2 points[LAM_MAX_POSITION_POINTS];
    uint32_t count;
} harvest;

static void keep(void *user, lam_vec2 point) {
    harvest *kept = user;
    REQUIRE(kept->count < LAM_MAX_POSITION_POINTS);
    kept->points[kept->count++] = point;
}

static const harvest *gather(lam_points points) {
    static harvest kept;
    kept.count = 0;
    const uint32_t count = lam_points_visit(&points, keep, &kept);
    CHECK_INT(count, kept.count);
    return &kept;
}

static void each_pattern_gives_its_points(void) {
    /* Gauss's circle: 81 whole points lie within 5 of one, and 9 nearer than 2. */
    CHECK_INT(gather((lam_points){LAM_POINTS_GRID, {7, -3}, 5, 2, 1})->count, 81 - 9);
    CHECK_BETWEEN(gather((lam_points){LAM_POINTS_GRID, .range = 1e6f, .spacing = 1})->count, 2000,
                  LAM_MAX_POSITION_POINTS);
    const lam_plane plane = {.wrap = {20, 20}};
    const harvest *ring =
        gather((lam_points){LAM_POINTS_RING, {1, 1}, 4, .spacing = 1, .plane = plane});
    CHECK_INT(ring->count, 26);
    for (uint32_t i = 0; i < ring->count; i++) {
        CHECK_NEAR(lam_plane_distance(&plane, ring->points[i], lam_vec2_make(1, 1)), 4, 1e-4);
        CHECK(ring->points[i].x >= 0 && ring->points[i].y >= 0);
    }
    const lam_vec2 bend[] = {{18, 0}, {18, 0}, {1, 0}, {1, 5}};
    const harvest *path = gather(
        (lam_points){LAM_POINTS_PATH, .spacing = 2, .list = bend, .count = 4, .plane = plane});
    const lam_vec2 expected[] = {{18, 0}, {0, 0}, {1, 1}, {1, 3}, {1, 5}};
    REQUIRE(path->count == LAM_COUNT(expected));
    for (uint32_t i = 0; i < path->count; i++) {
        CHECK_NEAR(lam_plane_distance(&plane, path->points[i], expected[i]), 0, 1e-4);
    }
    CHECK_INT(gather((lam_points){LAM_POINTS_LIST, .range = 3, .list = bend, .count = 4})->count,
              1);
    CHECK_INT(gather((lam_points){LAM_POINTS_RING, {NAN, 0}, 3})->count, 0);
    CHECK_INT(gather((lam_points){LAM_POINTS_GRID, .range = -3})->count, 0);
}

static float sample_map(const void *map, lam_vec2 point) {
    return point.y < -15 ? NAN : lam_influence_sample(map, point, NULL);
}

static bool is_off_the_road(const void *context, lam_vec2 point) {
    (void)context;
    return fabsf(point.x) > 3;
}

static bool is_free(const lam_bookings *bookings, const lam_booking *claim, lam_vec2 point) {
    uint32_t count;
    const lam_booking *all = lam_bookings_all(bookings, &count);
    for (uint32_t i = 0; i < count; i++) {
        const float distance = lam_vec2_length(lam_vec2_subtract(all[i].position, point));
        if (all[i].who != claim->who && all[i].team == claim->team &&
            distance < lam_max(all[i].room, claim->room)) {
            return false;
        }
    }
    return true;
}

static void each_booking_is_the_best_point_that_was_allowed_and_free(void) {
    lam_random random = lam_random_make(5, 0);
    lam_influence *map = create_variant(LAM_INFLUENCE_CONTROL);
    for (uint32_t i = 0; i < 40; i++) {
        const lam_stamp stamp = random_stamp(&random, map);
        lam_influence_stamp(map, &stamp, NULL);
    }
    lam_bookings *bookings = lam_bookings_create(NULL, NULL),
                 *copy = lam_bookings_create(NULL, NULL);
    uint32_t refused = 0;
    for (uint32_t turn = 0; turn < 300; turn++) {
        const uint32_t who = lam_random_below(&random, 60);
        const lam_position_query query = {
            {(lam_points_kind)(turn % 2), random_point(&random, 9), 9, .spacing = 1.5f},
            sample_map,
            is_off_the_road,
            map,
            .bookings = bookings,
            {who, 0, who % 2, 2.2f + (float)(who % 3)}};
        const harvest *all = gather(query.points);
        float best = -INFINITY;
        for (const lam_vec2 *point = all->points; point < all->points + all->count; point++) {
            if (sample_map(map, *point) > best && is_off_the_road(NULL, *point) &&
                is_free(bookings, &query.booking, *point)) {
                best = sample_map(map, *point);
            }
        }
        const lam_position_result got = lam_position_book(&query, NULL);
        CHECK(got.found ? got.score == best && is_free(bookings, &query.booking, got.position)
                        : isinf(best));
        CHECK(got.found == (lam_bookings_find(bookings, who, 0) != NULL));
        refused += !got.found;
    }
    CHECK_BETWEEN(refused, 1, 200);
    COPY(lam_bookings_transfer, bookings, copy);
    for (uint32_t who = 0; who < 60; who++) {
        const lam_booking *held = lam_bookings_find(bookings, who, 0),
                          *kept = lam_bookings_find(copy, who, 0);
        CHECK(held ? kept && kept->position.x == held->position.x : !kept);
    }
    lam_bookings_destroy(bookings);
    lam_bookings_destroy(copy);
    lam_influence_destroy(map);
}

static float eastward(const void *context, lam_vec2 point) {
    (void)context;
    return point.x;
}

static void loyalty_keeps_an_answer_that_is_in_range_and_nearly_as_good(void) {
    lam_vec2 last = {3, 1};
    lam_position_query query = {
        {LAM_POINTS_GRID, .range = 4}, eastward, .last = &last, .loyalty = 1};
    CHECK_NEAR(lam_position_best(&query).position.x, 3, 0);
    query.loyalty = 0.9f;
    CHECK_NEAR(lam_position_best(&query).position.x, 4, 0);
    last.x = 5;
    CHECK_NEAR(lam_position_best(&query).position.x, 4, 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_survey_finds_owners_regions_and_fronts_and_a_save_keeps_them),
        TEST(a_control_map_refuses_nonsense_and_survives_any_lack_of_memory),
        TEST(a_formula_combines_maps_and_other_values_and_paints_a_coarse_map),
        TEST(a_local_map_holds_what_a_large_one_does_of_the_ground_that_it_never_left),
        TEST(each_pattern_gives_its_points),
        TEST(each_booking_is_the_best_point_that_was_allowed_and_free),
        TEST(loyalty_keeps_an_answer_that_is_in_range_and_nearly_as_good),
    };
    return test_run(cases, LAM_COUNT(cases));
}
