/* Shapes, and who takes which slot. */
#include <support/harness.h>

#include <lamina/base/random.h>
#include <lamina/techniques/steer/formation.h>

#include <float.h>

enum {
    MOST = LAM_MAX_MARCHERS
};

static lam_marcher members[MOST];
static lam_formation_slot slots[MOST];

static void arrange(lam_formation_def def, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        members[i] = (lam_marcher){.radius = 1};
    }
    REQUIRE(lam_formation_arrange(&def, members, count, slots, NULL) == LAM_OK);
}

static void check_slot(uint32_t index, float x, float y) {
    CHECK_NEAR(slots[index].offset.x, x, 1e-5);
    CHECK_NEAR(slots[index].offset.y, y, 1e-5);
}

static void each_shape_is_the_one_that_it_names(void) {
    arrange((lam_formation_def){LAM_FORMATION_LINE}, 3);
    check_slot(0, 0, 0);
    check_slot(1, 0, -3);
    check_slot(2, 0, 3);
    arrange((lam_formation_def){LAM_FORMATION_COLUMN, .spacing = 4}, 4);
    check_slot(0, 2, -2);
    check_slot(1, 2, 2);
    check_slot(3, -2, 2);
    arrange((lam_formation_def){LAM_FORMATION_WEDGE}, 6);
    check_slot(0, 4, 0);
    check_slot(2, 1, 1.5f);
    check_slot(5, -2, 3);
    arrange((lam_formation_def){LAM_FORMATION_LINE, .files = 2}, 3);
    check_slot(2, -2, 0);
    arrange((lam_formation_def){LAM_FORMATION_CIRCLE}, 6);
    for (uint32_t i = 0; i < 6; i++) {
        CHECK_NEAR(lam_vec2_length(slots[i].offset), 3, 1e-4); /* a hexagon's side is its radius */
    }
}

static void a_custom_shape_fills_its_first_slots_and_puts_the_rest_behind(void) {
    const lam_formation_spot spots[] = {{{1, 0}}, {{0, 1}}, {{0, -1}}};
    const lam_formation_def def = {.slots = spots, .slot_count = 3};
    arrange(def, 2);
    check_slot(0, 3, 0);
    check_slot(1, 0, 3);
    arrange(def, 5);
    check_slot(3, -3, -1.5f);
    check_slot(4, -3, 1.5f);
}

static void slots_leave_room_for_all_and_put_low_ranks_in_front_or_outside(void) {
    lam_random random = lam_random_make(1, 1);
    for (uint32_t round = 0; round < 300; round++) {
        const lam_formation_def def = {(lam_formation_shape)(1 + round % 4),
                                       .files = lam_random_below(&random, 5)};
        const uint32_t count = round < 4 ? MOST : 1 + lam_random_below(&random, 30);
        float sizes[3] = {0};
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t rank = lam_random_below(&random, 3);
            members[i] =
                (lam_marcher){.radius = lam_random_range(&random, 0.2f, 2), .rank = (float)rank};
            sizes[rank] = lam_max(sizes[rank], members[i].radius);
        }
        REQUIRE(lam_formation_arrange(&def, members, count, slots, NULL) == LAM_OK);
        float least = FLT_MAX;
        bool ordered = true;
        for (const lam_formation_slot *one = slots; one < slots + count; one++) {
            for (const lam_formation_slot *other = slots; other < slots + count; other++) {
                const float apart = lam_vec2_length(lam_vec2_subtract(one->offset, other->offset));
                const float room = sizes[(int)one->rank] + sizes[(int)other->rank];
                least = one == other ? least : lam_min(least, apart / room);
                ordered &= one->rank >= other->rank ||
                           (def.shape == LAM_FORMATION_CIRCLE
                                ? lam_vec2_length(one->offset) > lam_vec2_length(other->offset)
                                : one->offset.x > other->offset.x);
            }
        }
        CHECK(least >= 1.499f);
        CHECK(ordered);
    }
}

/* ---- Assignment ---- */

typedef struct pairing {
    lam_plane plane;
    lam_vec2 from[MOST], to[MOST];
    uint32_t chosen[MOST];
    uint32_t count;
} pairing;

/* On a lattice, many pairings tie. */
static void scatter(pairing *pairs, lam_random *random, bool lattice) {
    for (uint32_t i = 0; i < 2 * pairs->count; i++) {
        const float x = lam_random_range(random, 0, 10);
        const float y = lam_random_range(random, 0, 10);
        (i % 2 ? pairs->from : pairs->to)[i / 2] =
            lattice ? lam_vec2_make(floorf(x / 3), floorf(y / 3)) : lam_vec2_make(x, y);
    }
    REQUIRE(lam_formation_assign(&pairs->plane, pairs->from, pairs->to, pairs->count, pairs->chosen,
                                 NULL) == LAM_OK);
}

static double length_of(const pairing *pairs, uint32_t start, uint32_t end) {
    return (double)lam_plane_distance(&pairs->plane, pairs->from[start], pairs->to[end]);
}

static double least_total(const pairing *pairs, uint32_t start, uint32_t taken) {
    double least = start == pairs->count ? 0 : DBL_MAX;
    for (uint32_t end = 0; end < pairs->count; end++) {
        if ((taken >> end & 1) == 0) {
            least = fmin(least, length_of(pairs, start, end) +
                                    least_total(pairs, start + 1, taken | 1U << end));
        }
    }
    return least;
}

static void an_assignment_is_as_short_as_the_best_of_all_permutations(void) {
    static pairing pairs;
    lam_random random = lam_random_make(2, 1);
    for (uint32_t round = 0; round < 420; round++) {
        pairs.count = 1 + round % 7;
        pairs.plane.wrap = round % 3 == 0 ? lam_vec2_make(10, 10) : lam_vec2_make(0, 0);
        scatter(&pairs, &random, round % 2 == 0);
        double total = 0;
        uint32_t taken = 0;
        for (uint32_t i = 0; i < pairs.count; i++) {
            total += length_of(&pairs, i, pairs.chosen[i]);
            taken |= 1U << pairs.chosen[i];
        }
        CHECK_INT(taken, (1U << pairs.count) - 1);
        CHECK_NEAR(total, least_total(&pairs, 0, 0), 2e-5 * total + 1e-6);
    }
}

/* Each must pass the other's line by more than the hundredth that a near tie may allow. */
static bool straddles(lam_vec2 from, lam_vec2 to, lam_vec2 first, lam_vec2 second) {
    const lam_vec2 along = lam_vec2_normalize(lam_vec2_subtract(to, from));
    const float one = lam_vec2_cross(along, lam_vec2_subtract(first, from));
    const float other = lam_vec2_cross(along, lam_vec2_subtract(second, from));
    return lam_min(one, other) < -0.01f && lam_max(one, other) > 0.01f;
}

static void no_two_assigned_ways_cross(void) {
    static pairing pairs;
    lam_random random = lam_random_make(3, 1);
    for (uint32_t round = 0; round < 60; round++) {
        pairs.count = round == 0 ? MOST : 2 + lam_random_below(&random, 60);
        scatter(&pairs, &random, round % 4 == 3);
        uint32_t crossings = 0;
        for (uint32_t i = 0; i < pairs.count; i++) {
            for (uint32_t j = 0; j < i; j++) {
                const lam_vec2 ends[] = {pairs.to[pairs.chosen[i]], pairs.to[pairs.chosen[j]]};
                crossings += straddles(pairs.from[i], ends[0], pairs.from[j], ends[1]) &&
                             straddles(pairs.from[j], ends[1], pairs.from[i], ends[0]);
            }
        }
        CHECK_INT(crossings, 0);
    }
}

static void a_file_steps_up_rather_than_its_last_walking_past(void) {
    const lam_vec2 from[] = {{0, 0}, {1, 0}, {2, 0}, {3, 0}};
    const lam_vec2 to[] = {{1, 0}, {2, 0}, {3, 0}, {4, 0}};
    uint32_t chosen[4];
    REQUIRE(lam_formation_assign(NULL, from, to, 4, chosen, NULL) == LAM_OK);
    for (uint32_t i = 0; i < 4; i++) {
        CHECK_INT(chosen[i], i);
    }
}

static void check_refused(lam_formation_def def, lam_marcher member, const char *part) {
    const lam_marcher pair[] = {{.radius = 1}, member};
    lam_error error = {0};
    CHECK(lam_formation_arrange(&def, pair, 2, slots, &error) != LAM_OK);
    CHECK_CONTAINS(error.message, part);
}

static void bad_input_is_refused_by_name(void) {
    const lam_marcher sound = {.radius = 1};
    const lam_formation_def line = {LAM_FORMATION_LINE};
    check_refused((lam_formation_def){(lam_formation_shape)9}, sound, "shape is 9");
    check_refused((lam_formation_def){.spacing = NAN}, sound, "spacing");
    check_refused((lam_formation_def){.patience = -1}, sound, "patience is -1");
    check_refused((lam_formation_def){.pace = 2}, sound, "pace is 2");
    check_refused((lam_formation_def){LAM_FORMATION_CUSTOM}, sound, "needs `slots`");
    check_refused((lam_formation_def){.slots = &(lam_formation_spot){{1e9f, 0}}, .slot_count = 1},
                  sound, "slot 0");
    check_refused(line, (lam_marcher){{NAN, 0}, 1}, "member 1 has a position");
    check_refused(line, (lam_marcher){.radius = -1}, "member 1 has a radius");
    check_refused(line, (lam_marcher){.radius = 1, .speed = INFINITY}, "member 1 has a speed");
    check_refused(line, (lam_marcher){.radius = 1, .rank = NAN}, "member 1 has a rank");
    check_refused(line, (lam_marcher){.radius = 0}, "no radius");
    CHECK_INT(lam_formation_arrange(&line, members, MOST + 1, slots, NULL), LAM_LIMIT);
    CHECK_INT(lam_formation_arrange(NULL, members, 1, slots, NULL), LAM_INVALID);

    uint32_t chosen[2];
    const lam_vec2 near[] = {{0, 0}, {1, 1}};
    const float wild[] = {NAN, INFINITY, 1e30f};
    for (uint32_t i = 0; i < LAM_COUNT(wild); i++) {
        lam_error error = {0};
        const lam_vec2 far[] = {{0, 0}, {wild[i], 0}};
        CHECK_INT(lam_formation_assign(NULL, near, far, 2, chosen, &error), LAM_INVALID);
        CHECK_CONTAINS(error.message, "point 1");
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(each_shape_is_the_one_that_it_names),
        TEST(a_custom_shape_fills_its_first_slots_and_puts_the_rest_behind),
        TEST(slots_leave_room_for_all_and_put_low_ranks_in_front_or_outside),
        TEST(an_assignment_is_as_short_as_the_best_of_all_permutations),
        TEST(no_two_assigned_ways_cross),
        TEST(a_file_steps_up_rather_than_its_last_walking_past),
        TEST(bad_input_is_refused_by_name),
    };
    return test_run(cases, LAM_COUNT(cases));
}
