#include "maps.h"
#include "support/heap.h"

static float expected_share(const lam_stamp *stamp, float distance) {
    if (distance <= stamp->radius) {
        return 1;
    }
    if (distance > stamp->radius + stamp->reach) {
        return 0;
    }
    const float left = 1 - (distance - stamp->radius) / stamp->reach;
    const float shares[] = {left, left * left, left * left * (3 - 2 * left), 1};
    return shares[stamp->falloff];
}

static void a_stamp_follows_its_falloff_across_seams_and_marks_its_own_cell(void) {
    lam_random random = lam_random_make(1, 0);
    for (uint32_t round = 0; round < 400; round++) {
        lam_influence *map = create_variant(round % 4 * 4 + LAM_INFLUENCE_CONTROL);
        const lam_cells *cells = lam_influence_cells(map);
        const lam_plane plane = plane_of(map);
        const lam_stamp stamp = random_stamp(&random, map);
        lam_influence_stamp(map, &stamp, NULL);
        float worst = 0;
        for (int32_t i = 0; i < cell_count(map); i++) {
            const lam_cell cell = nth_cell(map, i);
            const float distance =
                lam_plane_distance(&plane, stamp.position, lam_cells_center(cells, cell));
            const bool is_home = lam_cell_equal(cell, lam_cells_at(cells, stamp.position));
            const float expected = stamp.strength * expected_share(&stamp, is_home ? 0 : distance);
            worst = lam_max(worst, fabsf(lam_influence_value(map, cell) - expected));
        }
        CHECK_NEAR(worst, 0, 1e-3);
        lam_influence_destroy(map);
    }
}

static void a_point_on_a_boundary_marks_exactly_one_cell(void) {
    lam_influence *map = create_map(&(lam_influence_def){.size = {4, 4}, 1, true, true});
    for (int32_t i = 0; i < 16; i++) {
        const lam_vec2 corner = lam_cells_corner(lam_influence_cells(map), nth_cell(map, i));
        lam_influence_stamp(map, &(lam_stamp){corner, .strength = (float)i + 1}, NULL);
    }
    for (int32_t i = 0; i < 16; i++) {
        CHECK_NEAR(lam_influence_value(map, nth_cell(map, i)), i + 1, 0);
    }
    lam_influence_destroy(map);
}

static void any_order_of_stamps_and_unstamps_returns_to_the_same_bits(void) {
    lam_random random = lam_random_make(2, 0);
    for (uint32_t variant = 0; variant < 16; variant++) {
        lam_influence *map = create_variant(variant);
        lam_influence *kept = create_variant(variant);
        lam_stamp stamps[61];
        for (uint32_t i = 0; i < LAM_COUNT(stamps); i++) {
            stamps[i] = random_stamp(&random, map);
            stamps[i].strength = i % 5 == 0 ? LAM_INFLUENCE_MAX_STRENGTH : stamps[i].strength;
            stamps[i].reach = i % 5 == 0 ? 1e15f : stamps[i].reach;
            stamps[i].velocity.x = i % 9 == 0 ? -1e15f : stamps[i].velocity.x;
            stamps[i].position.y = i % 11 == 0 ? 1e15f : stamps[i].position.y;
            CHECK_INT(lam_influence_stamp(map, &stamps[i], NULL), LAM_OK);
        }
        CHECK(hash_of(map) != hash_of(kept));
        for (uint32_t i = 0; i < LAM_COUNT(stamps); i++) {
            const lam_stamp *stamp = &stamps[i * 17 % LAM_COUNT(stamps)];
            if (i % 3 == 0) {
                lam_influence_stamp(kept, stamp, NULL);
            } else {
                lam_influence_unstamp(map, stamp, NULL);
            }
        }
        CHECK(hash_of(map) == hash_of(kept));
        lam_influence_destroy(map);
        lam_influence_destroy(kept);
    }
}

static void a_flag_stays_until_its_last_stamp_is_gone(void) {
    lam_influence *map = create_variant(LAM_INFLUENCE_FLAGS);
    const lam_cell cell = lam_cells_at(lam_influence_cells(map), lam_vec2_make(0, 0));
    const lam_stamp first = {.radius = 9, .flags = 3};
    const lam_stamp second = {{5, 0}, .reach = 9, .flags = 6};
    lam_influence_stamp(map, &first, NULL);
    lam_influence_stamp(map, &second, NULL);
    CHECK_INT(lam_influence_flags(map, cell, NULL), 7);
    CHECK_INT(lam_influence_flags(map, cell, &second), 3);
    CHECK_NEAR(lam_influence_value(map, cell), 3, 0);
    lam_influence_unstamp(map, &first, NULL);
    CHECK_INT(lam_influence_flags(map, cell, NULL), 6);
    lam_influence_destroy(map);
}

static void danger_lies_ahead_and_fades_with_the_time_to_arrive(void) {
    lam_influence *map = create_map(
        &(lam_influence_def){LAM_INFLUENCE_DANGER, {0, 0}, {100, 20}, 1, true, .horizon = 2});
    const lam_stamp rock = {{90.5f, 10.5f}, {20, 0}, .radius = 3};
    lam_influence_stamp(map, &rock, NULL);
    CHECK_NEAR(value_at(map, 93, 10), 1, 0);
    CHECK_NEAR(value_at(map, 3, 10), 0.75, 1e-3);
    CHECK_NEAR(value_at(map, 23, 10), 0.25, 1e-3);
    CHECK_NEAR(value_at(map, 34, 10), 0, 0);
    CHECK_NEAR(value_at(map, 86, 10), 0, 0);
    CHECK_NEAR(value_at(map, 3, 14), 0, 0);
    lam_influence_unstamp(map, &rock, NULL);

    /* A rock that barely moves is as dangerous as one that stands. */
    lam_influence_stamp(map, &(lam_stamp){{50.5f, 10.5f}, {0.01f, 0}, 3, 4}, NULL);
    CHECK_NEAR(value_at(map, 53, 10), 1, 0);
    CHECK_NEAR(value_at(map, 55, 10), 0.5, 1e-2);
    lam_influence_destroy(map);
}

static void a_bad_stamp_is_refused_and_changes_nothing(void) {
    const struct {
        lam_influence_kind kind;
        lam_stamp stamp;
        const char *reason;
    } cases[] = {
        {LAM_INFLUENCE_DANGER, {{NAN, 0}}, "position"},
        {LAM_INFLUENCE_DANGER, {.velocity = {0, INFINITY}}, "velocity"},
        {LAM_INFLUENCE_CONTROL, {.reach = -1}, "reach -1"},
        {LAM_INFLUENCE_CONTROL, {.strength = 1e6f}, "strength"},
        {LAM_INFLUENCE_OCCUPANCY, {.strength = -1}, "use a control map"},
        {LAM_INFLUENCE_OCCUPANCY, {.falloff = 9}, "falloff"},
        {LAM_INFLUENCE_FLAGS, {.flags = 256}, "flag_count"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_influence *map = create_variant(cases[i].kind);
        const uint64_t before = hash_of(map);
        lam_error error = {0};
        CHECK_INT(lam_influence_stamp(map, &cases[i].stamp, &error), LAM_INVALID);
        CHECK_CONTAINS(error.message, cases[i].reason);
        CHECK_INT(lam_influence_deposit(map, &cases[i].stamp, NULL), LAM_INVALID);
        CHECK_INT(lam_influence_step(map, NAN, NULL, NULL), LAM_INVALID);
        CHECK(hash_of(map) == before);
        lam_influence_destroy(map);
    }
}

static void a_bad_map_is_refused_with_the_reason(void) {
    test_heap heaps[] = {{.fail_at = 1}, {.fail_at = 2}};
    const struct {
        lam_influence_def def;
        const char *reason;
    } cases[] = {
        {{.size = {0, 5}}, "size is 0 by 5"},
        {{.size = {5, 5}, .cell_size = NAN}, "cell_size"},
        {{.size = {1e9f, 1e9f}, .cell_size = 1e-9f}, "larger cells"},
        {{.size = {5, 5}, .half_life = -1}, "half_life"},
        {{.size = {5, 5}, .spread = 100}, "spread"},
        {{.size = {5, 5}, .flag_count = 33}, "flag_count"},
        {{LAM_INFLUENCE_FLAGS, .size = {5, 5}, .spread = 1}, "do not fade"},
        {{.size = {5, 5}, .allocator = test_heap_allocator(&heaps[0])}, "out of memory"},
        {{.size = {5, 5}, .allocator = test_heap_allocator(&heaps[1])}, "out of memory"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_error error = {0};
        CHECK(!lam_influence_create(&cases[i].def, &error));
        CHECK_CONTAINS(error.message, cases[i].reason);
    }
    CHECK_INT(heaps[1].bytes, 0);
}

static void a_save_restores_every_part_but_not_into_another_kind(void) {
    const lam_archive_format format = {"HEAT", 1, "map"};
    for (uint32_t kind = 0; kind < 4; kind++) {
        lam_influence *map = create_variant(kind);
        lam_influence_stamp(map, &(lam_stamp){.reach = 20, .flags = 128}, NULL);
        lam_influence_deposit(map, &(lam_stamp){{9, 9}, .reach = 20}, NULL);
        lam_writer saved = {0};
        lam_archive archive;
        lam_archive_begin_save(&archive, &format, &saved);
        lam_influence_transfer(map, &archive);
        CHECK_INT(lam_archive_end(&archive), LAM_OK);
        for (uint32_t other = 0; other < 5; other++) {
            lam_influence *copy = create_variant(other);
            lam_archive_begin_load(&archive, &format, saved.bytes, saved.size, NULL);
            lam_influence_transfer(copy, &archive);
            CHECK_INT(lam_archive_end(&archive), other == kind ? LAM_OK : LAM_BAD_DATA);
            CHECK_NEAR(value_at(copy, 5, 5), other == kind ? value_at(map, 5, 5) : 0, 0);
            CHECK_INT(hash_of(copy) == hash_of(map), other == kind);
            lam_influence_destroy(copy);
        }
        lam_writer_release(&saved);
        lam_influence_destroy(map);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_stamp_follows_its_falloff_across_seams_and_marks_its_own_cell),
        TEST(a_point_on_a_boundary_marks_exactly_one_cell),
        TEST(any_order_of_stamps_and_unstamps_returns_to_the_same_bits),
        TEST(a_flag_stays_until_its_last_stamp_is_gone),
        TEST(danger_lies_ahead_and_fades_with_the_time_to_arrive),
        TEST(a_bad_stamp_is_refused_and_changes_nothing),
        TEST(a_bad_map_is_refused_with_the_reason),
        TEST(a_save_restores_every_part_but_not_into_another_kind),
    };
    return test_run(cases, LAM_COUNT(cases));
}
