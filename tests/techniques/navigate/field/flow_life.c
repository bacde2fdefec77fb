/* Flow fields and their sets: sharing, memory, bad input and saves. */
#include "land.h"
#include "support/harness.h"
#include "support/heap.h"

#include <string.h>

#ifndef SEEDS
#define SEEDS 40
#endif

static const lam_archive_format format = {"FLOW", 1, "test"};

static lam_terrain *open_ground(test_heap *heap) {
    lam_terrain *terrain = lam_terrain_create(
        &(lam_terrain_def){20, 20,
                           .allocator = heap ? test_heap_allocator(heap) : (lam_allocator){0}},
        NULL);
    REQUIRE(terrain);
    return terrain;
}

static lam_flow_wish wish_at(float x, float y) {
    return (lam_flow_wish){{x, y}, 0.4f};
}

static lam_path_status status_at(const lam_flow_set *set, lam_flow_wish wish, float x, float y) {
    return lam_flow_at(lam_flow_set_find(set, &wish), lam_vec2_make(x, y)).status;
}

static lam_status want(lam_flow_set *set, lam_flow_wish wish, uint32_t runs) {
    return lam_flow_set_want(set, &wish, runs, NULL);
}

/* ---- Sharing ---- */

static void like_wishes_share_a_field_and_others_do_not(void) {
    lam_terrain *terrain = open_ground(NULL);
    lam_influence *danger = lam_influence_create(&(lam_influence_def){.size = {20, 20}}, NULL);
    lam_flow_set *set = lam_flow_set_create(&(lam_flow_set_def){terrain, danger}, NULL);
    const lam_flow_wish wish = {{3.2f, 4.2f}, 0.4f, .snap = 1.2f};
    CHECK(!lam_flow_set_find(set, &wish));
    CHECK_INT(want(set, wish, 5), LAM_OK);
    const lam_flow *flow = lam_flow_set_find(set, &wish);
    CHECK(flow && lam_flow_set_find(set, &(lam_flow_wish){{3.9f, 4}, 0.1f, .snap = 1.9f}) == flow);
    const lam_flow_wish others[] = {
        {{4.1f, 4.2f}, 0.4f, .snap = 1.2f},
        {{3.7f, 4.7f}, 0.6f, .snap = 1.2f},
        {wish.goal, 0.4f, .snap = 1.2f, .caution = 1},
        {wish.goal, 0.4f, .snap = 1.2f, .range = 9},
        {wish.goal, 0.4f, .snap = 1.2f, .flee = true},
        {wish.goal, 0.4f, .snap = 3},
    };
    for (uint32_t i = 0; i < LAM_COUNT(others); i++) {
        CHECK(!lam_flow_set_find(set, &others[i]));
        CHECK_INT(want(set, others[i], 5), LAM_OK);
        CHECK(lam_flow_set_find(set, &others[i]) && lam_flow_set_find(set, &wish) == flow);
    }
    lam_flow_set_destroy(set);
    lam_influence_destroy(danger);
    lam_terrain_destroy(terrain);
}

static void only_a_field_that_is_no_longer_kept_makes_way(void) {
    lam_terrain *terrain = open_ground(NULL);
    lam_flow_set *set = lam_flow_set_create(&(lam_flow_set_def){terrain, .capacity = 3}, NULL);
    want(set, wish_at(1, 1), 3);
    want(set, wish_at(2, 2), 2);
    want(set, wish_at(3, 3), 9);
    want(set, wish_at(3, 3), 1); /* which does not shorten it */
    lam_flow_set_run(set, NULL, NULL);
    lam_error error;
    CHECK_INT(lam_flow_set_want(set, &(lam_flow_wish){{4, 4}}, 9, &error), LAM_LIMIT);
    CHECK_CONTAINS(error.message, "capacity");
    lam_flow_set_run(set, NULL, NULL);
    lam_flow_set_run(set, NULL, NULL);
    CHECK_INT(want(set, wish_at(4, 4), 9), LAM_OK);
    CHECK_INT(status_at(set, wish_at(1, 1), 9, 9), LAM_PATH_FOUND);
    CHECK_INT(status_at(set, wish_at(2, 2), 9, 9), LAM_PATH_NONE);
    CHECK_INT(status_at(set, wish_at(4, 4), 9, 9), LAM_PATH_PENDING);
    CHECK_INT(want(set, wish_at(5, 5), 9), LAM_OK);
    CHECK_INT(want(set, wish_at(6, 6), 9), LAM_LIMIT);
    lam_flow_set_destroy(set);
    lam_terrain_destroy(terrain);
}

static void flights_leave_a_quarter_of_the_fields_to_places(void) {
    lam_terrain *terrain = open_ground(NULL);
    lam_flow_set *set = lam_flow_set_create(&(lam_flow_set_def){terrain, .capacity = 8}, NULL);
    for (uint32_t i = 0; i < 8; i++) {
        const lam_flow_wish flight = {{(float)i, 1}, .range = 4, .flee = true};
        CHECK_INT(lam_flow_set_has_room(set, true), i < 6);
        CHECK_INT(want(set, flight, i == 0 ? 1 : 9), i < 6 ? LAM_OK : LAM_LIMIT);
    }
    CHECK_INT(want(set, (lam_flow_wish){{1, 1}, .range = 4, .flee = true}, 20), LAM_OK);
    for (uint32_t i = 0; i < 3; i++) {
        CHECK_INT(lam_flow_set_has_room(set, false), i < 2);
        CHECK_INT(want(set, wish_at((float)i, 5), 9), i < 2 ? LAM_OK : LAM_LIMIT);
    }
    lam_flow_set_run(set, NULL, NULL);
    CHECK(lam_flow_set_has_room(set, true) && lam_flow_set_has_room(set, false));
    lam_flow_set_destroy(set);
    lam_terrain_destroy(terrain);
}

static void the_budget_is_shared_among_kept_fields_however_small(void) {
    lam_terrain *terrain = open_ground(NULL);
    lam_flow_set *set = lam_flow_set_create(&(lam_flow_set_def){terrain}, NULL);
    for (uint32_t i = 0; i < 3; i++) {
        want(set, wish_at((float)(5 * i), 0), 1000);
    }
    want(set, wish_at(19, 19), 0);
    for (uint32_t i = 0; i < 8; i++) {
        uint32_t budget = 1;
        lam_flow_set_run(set, &budget, NULL);
        CHECK_INT(budget, 0);
    }
    for (uint32_t i = 0; i < 3; i++) {
        CHECK_INT(status_at(set, wish_at((float)(5 * i), 0), (float)(5 * i), 0), LAM_PATH_FOUND);
    }
    uint32_t budget = 5000;
    lam_flow_set_run(set, &budget, NULL);
    CHECK_INT(5000 - budget, 3 * 400 - 8);
    CHECK_INT(status_at(set, wish_at(19, 19), 19, 19), LAM_PATH_PENDING);
    lam_flow_set_destroy(set);
    lam_terrain_destroy(terrain);
}

static void a_field_that_is_wanted_again_catches_up(void) {
    lam_terrain *terrain = open_ground(NULL);
    lam_flow_set *set = lam_flow_set_create(&(lam_flow_set_def){terrain}, NULL);
    want(set, wish_at(1, 1), 1);
    lam_flow_set_run(set, NULL, NULL);
    lam_terrain_fill_rectangle(terrain, lam_vec2_make(5, 0), lam_vec2_make(6, 20),
                               LAM_TERRAIN_BLOCKED, NULL);
    lam_flow_set_run(set, NULL, NULL);
    CHECK_INT(status_at(set, wish_at(1, 1), 6.5f, 1.5f), LAM_PATH_PENDING);
    want(set, wish_at(1, 1), 1);
    lam_flow_set_run(set, NULL, NULL);
    CHECK_INT(status_at(set, wish_at(1, 1), 6.5f, 1.5f), LAM_PATH_UNREACHABLE);
    /* What is cut off is known to be before any search. */
    want(set, wish_at(2, 2), 1);
    CHECK_INT(status_at(set, wish_at(2, 2), 9, 9), LAM_PATH_UNREACHABLE);
    lam_flow_set_destroy(set);
    lam_terrain_destroy(terrain);
}

/* ---- Memory ---- */

static void a_warm_set_allocates_nothing(void) {
    test_heap heap = {0};
    lam_terrain *terrain = open_ground(&heap);
    lam_flow_set *set = lam_flow_set_create(&(lam_flow_set_def){terrain}, NULL);
    uint64_t warm = 0;
    for (int32_t i = 0; i < 60; i++) {
        warm = i == 10 ? heap.requests : warm;
        CHECK_INT(want(set, (lam_flow_wish){{(float)(i % 20), 3}, .flee = i % 2}, 3), LAM_OK);
        lam_terrain_set(terrain, (lam_cell){i * 7 % 20, i % 19}, LAM_TERRAIN_BLOCKED, NULL);
        lam_flow_set_run(set, &(uint32_t){900}, NULL);
    }
    CHECK_INT(heap.requests, warm);
    lam_flow_set_destroy(set);
    lam_terrain_destroy(terrain);
    CHECK_INT(heap.bytes, 0);
}

static void any_allocation_may_fail_and_harms_nothing(void) {
    const lam_flow_wish wish = {{9, 9}, 0.9f, .flee = true};
    bool failed = true;
    for (uint64_t failing = 1; failed; failing++) {
        test_heap heap = {0};
        lam_terrain *terrain = open_ground(&heap);
        heap.fail_at = heap.requests + failing;
        lam_error error = {0};
        lam_flow_set *set = lam_flow_set_create(&(lam_flow_set_def){terrain}, &error);
        if (set && lam_flow_set_want(set, &(lam_flow_wish){{1, 1}}, 1, &error) == LAM_OK) {
            lam_flow_set_run(set, NULL, NULL);
            if (lam_flow_set_want(set, &wish, 1, &error) != LAM_OK) {
                CHECK_INT(status_at(set, wish_at(1, 1), 5, 5), LAM_PATH_FOUND);
            }
        }
        failed = heap.refused > 0;
        CHECK_INT(error.status, failed ? LAM_NO_MEMORY : LAM_OK);
        if (set) {
            CHECK_INT(want(set, wish, 1), LAM_OK);
            lam_flow_set_run(set, NULL, NULL);
            CHECK_INT(status_at(set, wish, 5, 5), LAM_PATH_FOUND);
        }
        lam_flow_set_destroy(set);
        lam_terrain_destroy(terrain);
        CHECK_INT(heap.bytes, 0);
    }
}

/* ---- Bad input ---- */

static void a_bad_definition_is_named_and_changes_nothing(void) {
    lam_terrain *terrain = open_ground(NULL);
    lam_error error;
    CHECK(!lam_flow_create(NULL, NULL, &error));
    lam_flow *flow = lam_flow_create(terrain, NULL, NULL);
    CHECK_INT(lam_flow_run(flow, NULL, &error), LAM_INVALID);
    CHECK_CONTAINS(error.message, "lam_flow_aim");
    CHECK_INT(lam_flow_at(flow, lam_vec2_make(1, 1)).status, LAM_PATH_NONE);
    const lam_flow_goal goals[] = {{{1, 1}}, {{NAN, 1}}, {{1, 1}, -1}, {{1, 2e15f}}};
    lam_flow_aim(flow, &(lam_flow_def){goals, 1}, NULL);
    lam_flow_run(flow, NULL, NULL);
    const uint64_t hash = land_hash(flow);
    const struct {
        lam_flow_def def;
        const char *words;
    } cases[] = {
        {{goals, 2}, "goal 1 is at"},
        {{goals + 2, 1}, "cost of goal 0 is -1"},
        {{goals + 3, 1}, "goal 0 is at"},
        {{NULL, 1}, "goal_count"},
        {{goals, 1, .radius = -1}, "radius is -1"},
        {{goals, 1, .caution = NAN}, "caution"},
        {{goals, 1, .snap = INFINITY}, "snap"},
        {{goals, 1, .range = -2}, "range is -2"},
        {{goals, 1, .daring = -2}, "daring is -2"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK_INT(lam_flow_aim(flow, &cases[i].def, &error), LAM_INVALID);
        CHECK_CONTAINS(error.message, cases[i].words);
        CHECK(land_hash(flow) == hash);
    }
    CHECK_INT(lam_flow_at(flow, lam_vec2_make(NAN, 1)).status, LAM_PATH_UNREACHABLE);
    CHECK_INT(lam_flow_at(flow, lam_vec2_make(1e30f, 1)).status, LAM_PATH_UNREACHABLE);
    CHECK(!lam_flow_set_create(&(lam_flow_set_def){terrain, .capacity = 1 << 20}, &error));
    CHECK_CONTAINS(error.message, "capacity");
    lam_flow_set *set = lam_flow_set_create(&(lam_flow_set_def){terrain}, NULL);
    want(set, wish_at(1, 1), 1);
    CHECK_INT(want(set, wish_at(NAN, 1), 1), LAM_INVALID);
    CHECK(!lam_flow_set_find(set, &(lam_flow_wish){{NAN, NAN}, NAN, NAN, NAN, NAN}));
    lam_flow_set_destroy(set);
    lam_flow_destroy(flow);
    lam_terrain_destroy(terrain);
}

static void extreme_numbers_give_sound_readings(void) {
    const float amounts[] = {0, 1e-30f, 1, 1e15f};
    for (uint32_t seed = 0; seed < 3 * SEEDS; seed++) {
        land made;
        land_make(&made, seed, seed % 2, (lam_allocator){0});
        float *settings[] = {&made.def.caution, &made.def.snap,      &made.def.range,
                             &made.def.daring,  &made.goals[0].cost, &made.def.radius};
        for (uint32_t i = 0; i < LAM_COUNT(settings); i++) {
            *settings[i] = amounts[lam_random_below(&made.dice, LAM_COUNT(amounts))];
            const lam_vec2 point = land_point(&made);
            lam_terrain_fill_rectangle(made.terrain, point, lam_vec2_add(point, (lam_vec2){9, 9}),
                                       i % 2 ? 1e9f : 1e-6f, NULL);
        }
        CHECK_INT(lam_flow_aim(made.flow, &made.def, NULL), LAM_OK);
        for (uint32_t i = 0; i < 3; i++) {
            land_edit(&made);
            lam_flow_run(made.flow, &(uint32_t){100 * LAND_MOST_CELLS}, NULL);
            CHECK(lam_flow_is_ready(made.flow));
            const lam_flow_reading reading = lam_flow_at(made.flow, land_point(&made));
            CHECK(lam_vec2_is_finite(reading.direction) && isfinite(reading.cost));
        }
        land_release(&made);
    }
}

/* ---- Saves ---- */

static lam_writer save(lam_flow *flow, lam_flow_set *set) {
    lam_writer writer = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &writer);
    lam_flow_transfer(flow, &archive);
    lam_flow_set_transfer(set, &archive);
    REQUIRE(lam_archive_end(&archive) == LAM_OK);
    return writer;
}

static lam_status load(lam_flow *flow, lam_flow_set *set, const lam_writer *saved) {
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, saved->bytes, saved->size, NULL);
    lam_flow_transfer(flow, &archive);
    lam_flow_set_transfer(set, &archive);
    return lam_archive_end(&archive);
}

static lam_flow_set *set_for(const land *made) {
    return lam_flow_set_create(&(lam_flow_set_def){made->terrain, made->danger, 2}, NULL);
}

static void live(land *made, lam_flow *flow, lam_flow_set *set, lam_random dice) {
    const uint32_t budget = lam_random_below(&dice, 300);
    want(set, (lam_flow_wish){made->goals[budget % 3].position, .caution = 1, .flee = budget % 2},
         4);
    lam_flow_run(flow, &(uint32_t){budget}, NULL);
    lam_flow_set_run(set, &(uint32_t){budget}, NULL);
}

static bool are_alike(lam_writer first, lam_writer second) {
    const bool alike = first.size == second.size && !memcmp(first.bytes, second.bytes, first.size);
    lam_writer_release(&first);
    lam_writer_release(&second);
    return alike;
}

static void a_save_at_any_moment_carries_on_alike(void) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        land made;
        land_make(&made, seed, seed % 2, (lam_allocator){0});
        lam_flow *copy = lam_flow_create(made.terrain, made.danger, NULL);
        lam_flow_set *set = set_for(&made), *set_copy = set_for(&made);
        for (uint32_t i = 0; i < 24; i++) {
            if (i % 4 == 0) {
                lam_writer saved = save(made.flow, set);
                CHECK_INT(load(copy, set_copy, &saved), LAM_OK);
                lam_writer_release(&saved);
            }
            land_edit(&made);
            live(&made, made.flow, set, made.dice);
            live(&made, copy, set_copy, made.dice);
            if (i % 4 == 3) {
                CHECK(land_hash(copy) == land_hash(made.flow));
                CHECK(are_alike(save(made.flow, set), save(copy, set_copy)));
            }
        }
        lam_flow_set_destroy(set);
        lam_flow_set_destroy(set_copy);
        lam_flow_destroy(copy);
        land_release(&made);
    }
}

/* Changes a byte, and mends the archive's checksum so that the fields themselves must notice. */
static void damage(lam_writer *saved, lam_random *dice) {
    enum {
        CHECKSUM_AT = 8,
        CHECKED_FROM = 16,
        HEADER_BYTES = 32
    };
    const uint32_t size = (uint32_t)saved->size - HEADER_BYTES;
    const uint32_t span = lam_random_chance(dice, 0.5f) ? 700 : size;
    const uint32_t at = HEADER_BYTES + lam_random_below(dice, span < size ? span : size);
    saved->bytes[at] = (uint8_t)lam_random_next(dice);
    const uint64_t sum = lam_hash_bytes(lam_read_uint64(&(lam_reader){saved->bytes, CHECKSUM_AT}),
                                        saved->bytes + CHECKED_FROM, saved->size - CHECKED_FROM);
    for (uint32_t i = 0; i < sizeof sum; i++) {
        saved->bytes[CHECKSUM_AT + i] = (uint8_t)(sum >> 8 * i);
    }
}

static void a_damaged_save_is_refused_or_harmless(void) {
    uint32_t refused = 0, accepted = 0;
    for (uint32_t seed = 0; seed < SEEDS / 2; seed++) {
        land made;
        land_make(&made, seed, seed % 2, (lam_allocator){0});
        lam_flow *copy = lam_flow_create(made.terrain, made.danger, NULL);
        lam_flow_set *set = set_for(&made), *set_copy = set_for(&made);
        for (uint32_t i = 0; i < 40; i++) {
            land_edit(&made);
            live(&made, made.flow, set, made.dice);
            lam_writer saved = save(made.flow, set);
            damage(&saved, &made.dice);
            const lam_status status = load(copy, set_copy, &saved);
            lam_writer_release(&saved);
            CHECK(status == LAM_OK || status == LAM_BAD_DATA);
            refused += status != LAM_OK;
            accepted += status == LAM_OK;
            lam_flow_at(copy, land_point(&made));
            lam_flow_run(copy, &(uint32_t){100 * LAND_MOST_CELLS}, NULL);
            CHECK(lam_flow_is_ready(copy));
            live(&made, copy, set_copy, made.dice);
        }
        lam_flow_set_destroy(set);
        lam_flow_set_destroy(set_copy);
        lam_flow_destroy(copy);
        land_release(&made);
    }
    CHECK(refused > SEEDS && accepted > SEEDS);
}

static void a_range_bounds_the_memory_until_cheaper_ground_carries_it_further(void) {
    test_heap heap = {0};
    lam_terrain *terrain = lam_terrain_create(
        &(lam_terrain_def){300, 300, .allocator = test_heap_allocator(&heap)}, NULL);
    const size_t before = heap.bytes;
    lam_flow *flow = lam_flow_create(terrain, NULL, NULL);
    lam_flow_aim(flow, &(lam_flow_def){&(lam_flow_goal){{150.5f, 150.5f}}, 1, .range = 10}, NULL);
    lam_flow_run(flow, NULL, NULL);
    CHECK_BETWEEN(heap.bytes - before, 24 * 21 * 21, 24 * 30 * 30);
    const lam_vec2 far = {185.5f, 150.5f};
    CHECK_INT(lam_flow_at(flow, far).status, LAM_PATH_UNREACHABLE);

    lam_terrain_fill_rectangle(terrain, lam_vec2_make(0, 150), lam_vec2_make(300, 151), 0.25f,
                               NULL);
    heap.fail_at = heap.requests + 1;
    CHECK_INT(lam_flow_run(flow, NULL, NULL), LAM_NO_MEMORY);
    CHECK_INT(lam_flow_run(flow, NULL, NULL), LAM_OK);
    CHECK_NEAR(lam_flow_at(flow, far).cost, 35 * 0.25, 0);
    lam_flow_destroy(flow);
    lam_terrain_destroy(terrain);
    CHECK_INT(heap.bytes, 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_range_bounds_the_memory_until_cheaper_ground_carries_it_further),
        TEST(like_wishes_share_a_field_and_others_do_not),
        TEST(only_a_field_that_is_no_longer_kept_makes_way),
        TEST(flights_leave_a_quarter_of_the_fields_to_places),
        TEST(the_budget_is_shared_among_kept_fields_however_small),
        TEST(a_field_that_is_wanted_again_catches_up),
        TEST(a_warm_set_allocates_nothing),
        TEST(any_allocation_may_fail_and_harms_nothing),
        TEST(a_bad_definition_is_named_and_changes_nothing),
        TEST(extreme_numbers_give_sound_readings),
        TEST(a_save_at_any_moment_carries_on_alike),
        TEST(a_damaged_save_is_refused_or_harmless),
    };
    return test_run(cases, LAM_COUNT(cases));
}
