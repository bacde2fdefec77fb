#include "rocks.h"
#include "support/harness.h"

#include <lamina/techniques/steer/dodge.h>

static const lam_thruster engine = {240, LAM_PI, 480, 480, 80};

static lam_mover fly(const void *user, lam_mover mover, lam_thrust controls, float seconds) {
    return lam_thruster_step(user, &rocks_plane, mover, controls, seconds);
}

static const lam_dodge_def parked = {.mover = {{500, 400}},
                                     .radius = 20,
                                     .top_speed = 240,
                                     .turn_rate = LAM_PI,
                                     .step = fly,
                                     .user = &engine};

static lam_dodge_result decide(const lam_dodge_def *def, const lam_disc *discs, uint32_t count) {
    const lam_forecast forecast = rocks_forecast(discs, count, NULL, 0);
    return lam_dodge(def, &forecast);
}

typedef struct flight {
    float least_gap;
    bool steered, turned_under_thrust;
} flight;

/* Dodges tick by tick among discs that keep their course. */
static flight fly_among(lam_dodge_def def, lam_disc *discs, uint32_t count, float seconds) {
    flight flown = {INFINITY};
    for (int tick = 0; (float)tick * ROCKS_TICK < seconds; tick++) {
        def.heading = def.mover.heading;
        const lam_dodge_result way = decide(&def, discs, count);
        def.mover = fly(&engine, def.mover, way.controls, ROCKS_TICK);
        flown.steered |= way.steered;
        flown.turned_under_thrust |= way.controls.steer != 0 && way.controls.throttle != 0;
        for (uint32_t i = 0; i < count; i++) {
            discs[i].position = lam_vec2_advance(discs[i].position, discs[i].velocity, ROCKS_TICK);
            const float apart =
                lam_plane_distance(&rocks_plane, def.mover.position, discs[i].position);
            flown.least_gap = lam_min(flown.least_gap, apart - def.radius - discs[i].radius);
        }
    }
    return flown;
}

static void it_keeps_the_wanted_controls_while_there_is_room(void) {
    lam_dodge_def def = parked;
    def.wanted = (lam_thrust){0.25f, 0.5f};
    const lam_disc passing = {{400, 520}, {100, 0}, 30};
    const lam_dodge_result way = decide(&def, &passing, 1);
    CHECK(!way.steered && !way.throttled && !way.trapped);
    CHECK(way.controls.steer == 0.25f && way.controls.throttle == 0.5f);
}

static void it_leaves_the_aim_alone_where_the_throttle_will_do(void) {
    lam_disc from_the_side = {{500, 200}, {0, 150}, 30};
    const flight flown = fly_among(parked, &from_the_side, 1, 3);
    CHECK(flown.least_gap > 10);
    CHECK(!flown.steered);
}

static void it_turns_under_thrust_from_a_fast_disc_dead_ahead(void) {
    lam_disc ahead = {{800, 400}, {-300, 0}, 30};
    const flight flown = fly_among(parked, &ahead, 1, 2);
    CHECK(flown.least_gap > 5);
    CHECK(flown.turned_under_thrust);
}

static void it_sees_a_disc_come_across_the_seam(void) {
    lam_dodge_def def = parked;
    def.mover.position.y = 20;
    lam_disc beyond = {{500, 650}, {0, 150}, 30};
    CHECK(fly_among(def, &beyond, 1, 3).least_gap > 10);
}

static void it_does_not_swerve_from_one_disc_into_another(void) {
    for (int side = -1; side <= 1; side += 2) {
        const lam_disc discs[] = {{{500, 290}, {0, 150}, 20},
                                  {{500 + 80 * (float)side, 400}, .radius = 30}};
        CHECK_NEAR(decide(&parked, discs, 2).controls.throttle, -side, 0);
    }
}

static void given_a_choice_it_makes_for_the_refuge(void) {
    const lam_disc coming = {{500, 290}, {0, 150}, 20};
    for (int side = -1; side <= 1; side += 2) {
        lam_dodge_def def = parked;
        def.has_refuge = true;
        def.refuge = (lam_vec2){500 + 200 * (float)side, 400};
        CHECK_NEAR(decide(&def, &coming, 1).controls.throttle, side, 0);
    }
}

static void with_two_equal_ways_out_it_takes_one_at_once(void) {
    lam_disc coming = {{500, 250}, {0, 130}, 40};
    lam_dodge_def def = parked;
    float first = 0;
    for (int tick = 0; tick < 6; tick++) {
        const lam_dodge_result way = decide(&def, &coming, 1);
        first = lam_or_default(first, way.controls.throttle);
        CHECK(first != 0 && way.controls.throttle == first);
        def.mover = fly(&engine, def.mover, way.controls, ROCKS_TICK);
        coming.position = lam_vec2_advance(coming.position, coming.velocity, ROCKS_TICK);
    }
}

static void it_ignores_what_will_be_gone_and_minds_what_will_appear(void) {
    lam_disc coming = {{500, 250}, {0, 150}, 20, .until = 0.3f};
    CHECK(!decide(&parked, &coming, 1).throttled);
    coming = (lam_disc){coming.position, coming.velocity, 20, .from = 0.3f};
    CHECK(decide(&parked, &coming, 1).throttled);
}

static void a_shield_lets_it_sit_through_a_disc(void) {
    lam_dodge_def def = parked;
    def.shielded = 1.2f;
    const lam_disc coming = {{500, 340}, {0, 150}, 20};
    CHECK(!decide(&def, &coming, 1).throttled);
    def.shielded = 0.6f;
    CHECK(decide(&def, &coming, 1).throttled);
}

static void it_says_when_there_is_no_way_out(void) {
    lam_disc ring[64];
    for (uint32_t i = 0; i < LAM_COUNT(ring); i++) {
        const lam_vec2 way = lam_vec2_from_angle((float)i * LAM_TAU / (float)LAM_COUNT(ring));
        ring[i] = (lam_disc){lam_vec2_advance(parked.mover.position, way, 150),
                             lam_vec2_scale(way, -200), 30};
    }
    const lam_dodge_result way = decide(&parked, ring, LAM_COUNT(ring));
    CHECK(way.trapped);
    CHECK_BETWEEN(way.impact, 0.35, 0.5);
}

static void a_bad_definition_gets_the_wanted_controls_back(void) {
    const lam_disc coming = {{500, 290}, {0, 150}, 20};
    lam_dodge_def defs[] = {parked, parked, parked, parked};
    defs[0].step = NULL;
    defs[1].radius = 0;
    defs[2].mover.velocity.x = NAN;
    defs[3].horizon = -1;
    for (uint32_t i = 0; i < LAM_COUNT(defs); i++) {
        CHECK(!decide(&defs[i], &coming, 1).throttled);
    }
}

static void it_lives_through_fields_that_would_hit_it_at_rest(void) {
    lam_random dice = lam_random_make(21, 0);
    int hit_at_rest = 0;
    int hit = 0;
    for (int scene = 0; scene < 20; scene++) {
        lam_disc rocks[30];
        for (uint32_t i = 0; i < LAM_COUNT(rocks); i++) {
            do {
                rocks[i] = rocks_random(&dice);
            } while (lam_plane_distance(&rocks_plane, rocks[i].position, parked.mover.position) <
                     200);
        }
        const lam_forecast forecast = rocks_forecast(rocks, LAM_COUNT(rocks), NULL, 0);
        const lam_disc ship = {parked.mover.position, .radius = parked.radius};
        hit_at_rest += lam_forecast_strike(&forecast, &ship, 8).found;
        hit += fly_among(parked, rocks, LAM_COUNT(rocks), 8).least_gap < 0;
    }
    CHECK(hit_at_rest >= 12);
    CHECK_INT(hit, 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(it_keeps_the_wanted_controls_while_there_is_room),
        TEST(it_leaves_the_aim_alone_where_the_throttle_will_do),
        TEST(it_turns_under_thrust_from_a_fast_disc_dead_ahead),
        TEST(it_sees_a_disc_come_across_the_seam),
        TEST(it_does_not_swerve_from_one_disc_into_another),
        TEST(given_a_choice_it_makes_for_the_refuge),
        TEST(with_two_equal_ways_out_it_takes_one_at_once),
        TEST(it_ignores_what_will_be_gone_and_minds_what_will_appear),
        TEST(a_shield_lets_it_sit_through_a_disc),
        TEST(it_says_when_there_is_no_way_out),
        TEST(a_bad_definition_gets_the_wanted_controls_back),
        TEST(it_lives_through_fields_that_would_hit_it_at_rest),
    };
    return test_run(cases, LAM_COUNT(cases));
}
