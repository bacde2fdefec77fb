#include "support/harness.h"

#include <lamina/techniques/steer/steering.h>

static const lam_plane endless = {0};
static const lam_plane torus = {.wrap = {1000, 800}};
static const lam_vec2 origin = {0, 0};

static bool is_near(lam_vec2 actual, float x, float y) {
    return lam_plane_distance(&endless, actual, lam_vec2_make(x, y)) < 1e-4f;
}

static void seek_and_flee_go_the_short_way_across_the_wrap(void) {
    const lam_vec2 here = {985, 780};
    const lam_vec2 there = {15, 20};
    CHECK(is_near(lam_steer_seek(&torus, here, there, 10), 6, 8));
    CHECK(is_near(lam_steer_flee(&torus, here, there, 10), -6, -8));
}

static void on_the_very_spot_seek_rests_and_flee_still_leaves(void) {
    CHECK(is_near(lam_steer_seek(&endless, origin, origin, 10), 0, 0));
    CHECK(is_near(lam_steer_flee(&endless, origin, origin, 10), 10, 0));
    CHECK(is_near(lam_steer_evade(&endless, origin, origin, origin, 10), 10, 0));
    CHECK(is_near(lam_steer_intercept(&endless, origin, origin, origin, 10), 0, 0));
    CHECK(is_near(lam_steer_pursue(&endless, origin, origin, origin, 0), 0, 0));
}

static void fleeing_comes_to_rest_at_the_far_side_of_a_wrapping_plane(void) {
    lam_vec2 position = {30, 10};
    lam_vec2 velocity = {0};
    for (int i = 0; i < 1200; i++) {
        velocity = lam_steer_flee(&torus, position, origin, 200);
        position = lam_plane_wrap(&torus, lam_vec2_advance(position, velocity, 1.0f / 60));
    }
    CHECK_NEAR(position.x, 500, 1);
    CHECK_NEAR(position.y, 400, 1);
    CHECK_NEAR(lam_vec2_length(velocity), 0, 0.1);
}

static void the_safe_speed_is_the_one_that_stops_in_the_distance(void) {
    const lam_handling car = {.speed = 30, .braking = 5, .lag = 1};
    CHECK_NEAR(lam_handling_stopping_distance(&car, 10), 20, 1e-5);
    CHECK_NEAR(lam_handling_safe_speed(&car, 20), 10, 1e-5);
    CHECK_NEAR(lam_handling_safe_speed(&car, 1000), 30, 0);
    CHECK_NEAR(lam_handling_safe_speed(&car, 0), 0, 0);
    CHECK_NEAR(lam_handling_safe_speed(&(lam_handling){.speed = 30}, 0.01f), 30, 0);
    CHECK(is_near(lam_steer_arrive(&torus, &(lam_mover){{990, 0}}, lam_vec2_make(10, 0), 1, &car),
                  10, 0));
    CHECK(
        is_near(lam_steer_arrive(&torus, &(lam_mover){0}, lam_vec2_make(0.5f, 0), 1, &car), 0, 0));
}

static void a_turn_goes_the_short_way_and_lands_on_its_direction(void) {
    CHECK_NEAR(lam_steer_turn(3, lam_vec2_from_angle(-3), 1, 0.1f), 1, 0);
    CHECK_NEAR(lam_steer_turn(1, lam_vec2_from_angle(0.95f), 1, 0.1f), -0.5, 1e-4);
    CHECK_NEAR(lam_steer_turn(1, origin, 1, 0.1f), 0, 0);
}

typedef lam_vec2 chaser(const lam_plane *plane, lam_vec2 position, lam_vec2 target,
                        lam_vec2 target_velocity, float speed);

static lam_vec2 plain_seek(const lam_plane *plane, lam_vec2 position, lam_vec2 target,
                           lam_vec2 target_velocity, float speed) {
    (void)target_velocity;
    return lam_steer_seek(plane, position, target, speed);
}

static float seconds_to_catch(chaser *chase) {
    const float step = 0.01f;
    const lam_vec2 drift = {0, 3};
    lam_vec2 position = origin;
    lam_vec2 target = {40, 0};
    int steps = 0;
    for (; steps < 5000 && lam_plane_distance(&endless, position, target) > 0.05f; steps++) {
        position = lam_vec2_advance(position, chase(&endless, position, target, drift, 5), step);
        target = lam_vec2_advance(target, drift, step);
    }
    return (float)steps * step;
}

/* A straight line takes 10 s, and the classical pursuit curve 40 * 5 / (25 - 9) = 12.5 s. */
static void pursuit_beats_seeking_and_interception_beats_both(void) {
    CHECK_NEAR(seconds_to_catch(lam_steer_intercept), 10, 0.05);
    CHECK_BETWEEN(seconds_to_catch(lam_steer_pursue), 10, 11);
    CHECK_NEAR(seconds_to_catch(plain_seek), 12.5, 0.05);
}

static void a_pursuer_never_turns_its_back_on_an_oncoming_target(void) {
    const lam_vec2 rushing = {-500, 0};
    CHECK(is_near(lam_steer_pursue(&endless, origin, lam_vec2_make(10, 0), rushing, 5), 5, 0));
}

static float closest_pass(float aside) {
    const lam_vec2 rush = {30, 0};
    lam_vec2 position = {0, aside};
    lam_vec2 threat = {-60, 0};
    float closest = 60;
    for (int i = 0; i < 500; i++) {
        const lam_vec2 velocity = lam_steer_evade(&endless, position, threat, rush, 10);
        CHECK(velocity.y * aside >= 0);
        position = lam_vec2_advance(position, velocity, 0.01f);
        threat = lam_vec2_advance(threat, rush, 0.01f);
        closest = lam_min(closest, lam_plane_distance(&endless, position, threat));
    }
    return closest;
}

/* The best possible from dead ahead is 60 * 10 / 30 = 20. */
static void an_evader_leaves_the_path_of_a_faster_threat(void) {
    CHECK_NEAR(closest_pass(0), 20, 0.01);
    CHECK_BETWEEN(closest_pass(-2), 21, 22);
    CHECK_NEAR(closest_pass(0.001f), 20, 0.01);
}

static lam_wander wander_for(float seconds, int calls, uint64_t seed) {
    lam_random random = lam_random_make(seed, 0);
    lam_wander wander = {0};
    for (int i = 0; i < calls; i++) {
        const float before = wander.heading;
        const float step = seconds / (float)calls;
        const lam_vec2 velocity = lam_steer_wander(&wander, &(lam_wander_def){0}, &random, 7, step);
        CHECK_NEAR(lam_vec2_length(velocity), 7, 1e-4);
        CHECK(fabsf(lam_angle_wrap(wander.heading - before)) <= 1.5f * step + 1e-5f);
    }
    return wander;
}

static void wandering_takes_one_path_at_any_frame_rate(void) {
    float spread = 0;
    for (uint64_t seed = 0; seed < 10; seed++) {
        const float heading = wander_for(20, 1, seed).heading;
        CHECK_NEAR(lam_angle_wrap(wander_for(20, 20 * 30, seed).heading - heading), 0, 0.005);
        CHECK_NEAR(lam_angle_wrap(wander_for(20, 20 * 144, seed).heading - heading), 0, 0.005);
        spread += fabsf(heading) / 10;
    }
    CHECK_BETWEEN(spread, 0.7, 2.5);
}

static void an_enormous_step_of_wandering_ends(void) {
    CHECK_BETWEEN(wander_for(1e30f, 1, 3).heading, -LAM_PI, LAM_PI);
}

static void a_wanderer_that_was_long_held_up_is_not_left_in_one_bend(void) {
    lam_wander wander = {.turn = 1};
    for (int i = 0; i < 6000; i++) {
        lam_wander_heed(&wander, origin, 7, 0.1f);
    }
    lam_random random = lam_random_make(1, 0);
    lam_steer_wander(&wander, &(lam_wander_def){0}, &random, 7, 2);
    CHECK(wander.turn != 1);
}

int main(void) {
    const test_case cases[] = {
        TEST(seek_and_flee_go_the_short_way_across_the_wrap),
        TEST(on_the_very_spot_seek_rests_and_flee_still_leaves),
        TEST(fleeing_comes_to_rest_at_the_far_side_of_a_wrapping_plane),
        TEST(the_safe_speed_is_the_one_that_stops_in_the_distance),
        TEST(a_turn_goes_the_short_way_and_lands_on_its_direction),
        TEST(pursuit_beats_seeking_and_interception_beats_both),
        TEST(a_pursuer_never_turns_its_back_on_an_oncoming_target),
        TEST(an_evader_leaves_the_path_of_a_faster_threat),
        TEST(wandering_takes_one_path_at_any_frame_rate),
        TEST(a_wanderer_that_was_long_held_up_is_not_left_in_one_bend),
        TEST(an_enormous_step_of_wandering_ends),
    };
    return test_run(cases, LAM_COUNT(cases));
}
