/* Fading trails, against a plain grid that is worked out in small steps. */
#include "scatter.h"
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/techniques/space/trail.h>

enum {
    SIDE = 24 /* cells of the wrapping plane */
};

static lam_trail *create(lam_trail_def def) {
    lam_trail *trail = lam_trail_create(&def, NULL);
    REQUIRE(trail);
    return trail;
}

static uint32_t count_prints(const lam_trail *trail) {
    uint32_t count = 0;
    lam_footprint print;
    for (uint32_t cursor = 0; lam_trail_next(trail, &cursor, &print);) {
        count++;
    }
    return count;
}

static float strength_at(const lam_trail *trail, float x, float y) {
    return lam_trail_at(trail, lam_vec2_make(x, y)).strength;
}

/* Whether a segment meets a unit cell, by clipping it. */
static bool meets(lam_vec2 from, lam_vec2 way, int32_t column, int32_t row) {
    const double starts[] = {(double)from.x - column, (double)from.y - row};
    const double ways[] = {(double)way.x, (double)way.y};
    double first = 0;
    double last = 1;
    for (uint32_t axis = 0; axis < 2; axis++) {
        first = fmax(first, fmin(-starts[axis] / ways[axis], (1 - starts[axis]) / ways[axis]));
        last = fmin(last, fmax(-starts[axis] / ways[axis], (1 - starts[axis]) / ways[axis]));
    }
    return first < last;
}

typedef struct plain_cell {
    double strength, age;
    uint64_t who;
    lam_vec2 way;
} plain_cell;

static void every_cell_on_the_way_gains_and_then_fades(void) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        lam_random random = lam_random_make(seed, 0);
        const lam_plane plane = {.wrap = {SIDE, SIDE}};
        lam_trail *trail =
            create((lam_trail_def){.half_life = 4, .faintest = 1e-20f, .plane = plane});
        plain_cell cells[SIDE * SIDE] = {{0}};
        for (uint64_t who = 1; who <= 150; who++) {
            const lam_vec2 from = lam_plane_wrap(&plane, random_point(&random, SIDE));
            const lam_vec2 way = random_point(&random, 11);
            const float strength = lam_random_range(&random, 0.5f, 2);
            const float seconds = lam_random_range(&random, 0, 0.3f);
            const lam_tread tread = {from, lam_plane_wrap(&plane, lam_vec2_add(from, way)), who,
                                     strength, true};
            CHECK_INT(lam_trail_lay(trail, &tread, NULL), LAM_OK);
            lam_trail_step(trail, seconds);
            for (int32_t row = -SIDE / 2; row < 3 * SIDE / 2; row++) {
                for (int32_t column = -SIDE / 2; column < 3 * SIDE / 2; column++) {
                    plain_cell *cell = &cells[(row + SIDE) % SIDE * SIDE + (column + SIDE) % SIDE];
                    if (meets(from, way, column, row)) {
                        *cell = (plain_cell){cell->strength + (double)strength, 0, who,
                                             lam_vec2_normalize(way)};
                    }
                }
            }
            const double fading = pow(0.5, (double)seconds / 4);
            for (uint32_t i = 0; i < LAM_COUNT(cells); i++) {
                cells[i].strength *= fading;
                cells[i].age += cells[i].who != 0 ? (double)seconds : 0;
            }
        }
        for (uint32_t i = 0; i < LAM_COUNT(cells); i++) {
            const uint32_t row = i / SIDE;
            const lam_vec2 middle = {(float)(i % SIDE) + 0.5f, (float)row + 0.5f};
            const lam_footprint print = lam_trail_at(trail, middle);
            CHECK_NEAR(print.strength, cells[i].strength, 1e-4);
            CHECK_NEAR(print.age, cells[i].age, 1e-4);
            CHECK_INT(print.who, cells[i].who);
            CHECK_NEAR(lam_vec2_length(lam_vec2_subtract(print.way, cells[i].way)), 0, 1e-3);
            CHECK(!print.found || lam_plane_distance(&plane, print.position, middle) < 0.71f);
        }
        lam_trail_destroy(trail);
    }
}

static void speed_makes_no_difference_and_trembling_wears_no_hole(void) {
    lam_trail *trail = create((lam_trail_def){.half_life = INFINITY});
    for (uint32_t steps = 1; steps <= 1000; steps *= 10) {
        for (uint32_t i = 0; i < steps; i++) {
            const lam_tread tread = {{0.5f + 9 * (float)i / (float)steps, 0.5f},
                                     {0.5f + 9 * (float)(i + 1) / (float)steps, 0.5f},
                                     7,
                                     .begins = i == 0};
            lam_trail_lay(trail, &tread, NULL);
            lam_trail_step(trail, 1.0f / 60);
        }
        lam_trail_step(trail, 1);
    }
    for (uint32_t i = 0; i < 100; i++) {
        const float side = i % 2 ? 0.01f : -0.01f;
        lam_trail_lay(trail, &(lam_tread){{5 + side, 3}, {5 - side, 3}, 7}, NULL);
        lam_trail_step(trail, 1.0f / 60);
    }
    for (uint32_t column = 0; column < 10; column++) {
        CHECK_NEAR(strength_at(trail, (float)column, 0), 4, 0);
    }
    CHECK_NEAR(strength_at(trail, 5, 3), 1, 0);
    CHECK_INT(count_prints(trail), 12);
    lam_trail_destroy(trail);
}

static bool is_even(const void *context, const lam_footprint *print, lam_vec2 offset) {
    (void)context;
    (void)offset;
    return print->who % 2 == 0;
}

/* Each tread is one spot, and later ones have greater `who`. */
static lam_footprint best_of_all(const lam_trail *trail, const lam_trail_query *query,
                                 const lam_footprint *taken, uint32_t count) {
    const lam_plane *plane = &lam_trail_definition(trail)->plane;
    lam_footprint best = {0};
    lam_footprint print;
    for (uint32_t cursor = 0; lam_trail_next(trail, &cursor, &print);) {
        bool counts = lam_plane_distance(plane, query->center, print.position) <= query->range &&
                      print.strength >= query->least && (!query->accept || print.who % 2 == 0);
        for (uint32_t i = 0; i < count; i++) {
            counts &= lam_plane_distance(plane, taken[i].position, print.position) > query->spacing;
        }
        if (counts && (taken && print.strength != best.strength ? print.strength > best.strength
                                                                : print.who > best.who)) {
            best = print;
        }
    }
    return best;
}

static void the_freshest_and_the_most_trodden_are_those_of_a_full_search(void) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        lam_random random = lam_random_make(seed, 1);
        lam_trail *trail = create(
            (lam_trail_def){0.7f, 3, .plane = {{-9, 2}, {seed % 2 ? 25 : 0, seed / 2 ? 19 : 0}}});
        for (uint64_t who = 1; who < 1500; who++) {
            const lam_vec2 spot = random_point(&random, 14);
            lam_trail_lay(trail, &(lam_tread){spot, spot, who, .begins = true}, NULL);
            lam_trail_step(trail, who % 50 == 0 ? 0.8f : 0);
        }
        for (uint32_t i = 0; i < 60; i++) {
            lam_trail_query query = {random_point(&random, 16), .least = i % 3 ? 0 : 0.4f,
                                     .spacing = 2, .accept = i % 2 ? is_even : NULL};
            query.range = i % 10 ? lam_random_range(&random, 0, 12) : INFINITY;
            CHECK_INT(lam_trail_freshest(trail, &query).who,
                      best_of_all(trail, &query, NULL, 0).who);
            lam_footprint found[4] = {{0}};
            const uint32_t count = lam_trail_most_trodden(trail, &query, found, LAM_COUNT(found));
            for (uint32_t at = 0; at <= count && at < LAM_COUNT(found); at++) {
                CHECK_INT(found[at].who, best_of_all(trail, &query, found, at).who);
            }
        }
        lam_trail_destroy(trail);
    }
}

static void a_full_trail_forgets_its_stalest_and_allocates_nothing(void) {
    test_heap heap = {0};
    for (uint32_t capacity = 1; capacity < 100; capacity += 9) {
        lam_trail *trail =
            create((lam_trail_def){.capacity = capacity, .allocator = test_heap_allocator(&heap)});
        const uint64_t requests = heap.requests;
        lam_trail_lay(trail, &(lam_tread){{0.5f, 0}, {999.5f, 0}}, NULL);
        const uint32_t count = count_prints(trail);
        CHECK_BETWEEN(count, capacity * 7 / 8.0, capacity);
        for (uint32_t back = 0; back <= count; back++) {
            CHECK_INT(strength_at(trail, 999 - (float)back, 0), back < count);
        }
        lam_trail_step(trail, 61);
        CHECK_INT(count_prints(trail), 0);
        CHECK_INT(heap.requests, requests);
        lam_trail_destroy(trail);
    }
    CHECK_INT(heap.bytes, 0);
}

static void bad_input_is_refused_by_name(void) {
    lam_error error;
    CHECK(!lam_trail_create(&(lam_trail_def){.half_life = -1}, &error));
    CHECK_CONTAINS(error.message, "half_life is -1");
    CHECK(!lam_trail_create(&(lam_trail_def){NAN}, &error));
    CHECK_CONTAINS(error.message, "cell_size");
    CHECK(!lam_trail_create(&(lam_trail_def){1e-9f, .plane.wrap.x = 1e6f}, &error));
    CHECK_CONTAINS(error.message, "wrap");
    lam_trail *trail = create((lam_trail_def){0});
    CHECK_INT(lam_trail_lay(trail, &(lam_tread){{NAN, 0}}, &error), LAM_INVALID);
    CHECK_INT(lam_trail_lay(trail, &(lam_tread){.to = {1e12f, 0}}, &error), LAM_INVALID);
    CHECK_INT(lam_trail_lay(trail, &(lam_tread){.strength = -1}, &error), LAM_INVALID);
    CHECK_INT(lam_trail_lay(trail, &(lam_tread){.to = {1e8f, -1e8f}}, &error), LAM_OK);
    lam_trail_step(trail, NAN);
    CHECK_INT(count_prints(trail), 1);
    CHECK_NEAR(strength_at(trail, 1e8f, -1e8f), 1, 0);
    CHECK(!lam_trail_at(trail, lam_vec2_make(NAN, 0)).found);
    CHECK(!lam_trail_freshest(trail, &(lam_trail_query){.range = NAN}).found);
    lam_trail_destroy(trail);
}

int main(void) {
    const test_case cases[] = {
        TEST(every_cell_on_the_way_gains_and_then_fades),
        TEST(speed_makes_no_difference_and_trembling_wears_no_hole),
        TEST(the_freshest_and_the_most_trodden_are_those_of_a_full_search),
        TEST(a_full_trail_forgets_its_stalest_and_allocates_nothing),
        TEST(bad_input_is_refused_by_name),
    };
    return test_run(cases, LAM_COUNT(cases));
}
