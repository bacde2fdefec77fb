#include "support/harness.h"

#include <lamina/base/random.h>
#include <lamina/techniques/steer/intercept.h>

static const lam_plane endless = {0};
static const lam_plane torus = {.wrap = {1000, 800}};

static void a_crossing_target_is_led_along_a_three_four_five_triangle(void) {
    const lam_intercept lead = lam_intercept_find(
        &endless, &(lam_intercept_def){.target = {40, 0}, .target_velocity = {0, 3}, .speed = 5});
    CHECK(lead.found);
    CHECK_NEAR(lead.time, 10, 1e-5);
    CHECK_NEAR(lead.direction.x, 0.8, 1e-6);
    CHECK_NEAR(lead.direction.y, 0.6, 1e-6);
    CHECK_NEAR(lead.point.x, 40, 1e-4);
    CHECK_NEAR(lead.point.y, 30, 1e-4);
}

/* The time for a target on the x axis, or -1. */
static float time_on_axis(float x, float velocity, float speed, float muzzle) {
    const lam_intercept_def def = {
        .target = {x, 0}, .target_velocity = {velocity, 0}, .speed = speed, .muzzle = muzzle};
    const lam_intercept lead = lam_intercept_find(&endless, &def);
    CHECK_NEAR(lam_vec2_length(lead.direction), 1, 1e-6);
    return lead.found ? lead.time : -1;
}

static void a_target_of_equal_speed_is_met_only_if_it_approaches(void) {
    CHECK_NEAR(time_on_axis(100, -10, 10, 0), 5, 1e-6);
    CHECK_NEAR(time_on_axis(100, 10, 10, 0), -1, 0);
    const lam_intercept_def abreast = {.target = {100, 0}, .target_velocity = {0, 10}, .speed = 10};
    CHECK(!lam_intercept_find(&endless, &abreast).found);
}

static void a_faster_target_is_met_at_the_first_of_two_chances(void) {
    CHECK_NEAR(time_on_axis(100, -40, 10, 0), 2, 1e-6);
    CHECK_NEAR(time_on_axis(100, 40, 10, 0), -1, 0);
}

static void a_shot_of_no_speed_meets_only_what_comes_to_it(void) {
    CHECK_NEAR(time_on_axis(100, -20, 0, 0), 5, 1e-6);
    CHECK_NEAR(time_on_axis(100, 0, 0, 0), -1, 0);
}

static void a_target_on_the_shooter_is_met_at_once(void) {
    CHECK_NEAR(time_on_axis(0, 5, 10, 0), 0, 0);
    CHECK_NEAR(time_on_axis(0, 0, 0, 0), 0, 0);
}

static void the_muzzle_gives_the_shot_a_start(void) {
    CHECK_NEAR(time_on_axis(100, 0, 10, 20), 8, 1e-6);
    CHECK_NEAR(time_on_axis(20, 0, 10, 20), 0, 0);
}

static void a_target_inside_the_muzzle_is_met_only_if_it_overtakes_the_shot(void) {
    CHECK_NEAR(time_on_axis(10, 0, 10, 20), -1, 0);
    CHECK_NEAR(time_on_axis(10, 15, 10, 20), 2, 1e-6);
}

static void an_inherited_velocity_cancels_the_same_in_the_target(void) {
    const lam_intercept_def def = {
        .inherited = {0, 30}, .target = {100, 0}, .target_velocity = {0, 30}, .speed = 50};
    const lam_intercept lead = lam_intercept_find(&endless, &def);
    CHECK_NEAR(lead.direction.y, 0, 0);
    CHECK_NEAR(lead.point.y, 60, 1e-4);
}

static void a_fleeing_target_is_met_head_on_the_long_way_round(void) {
    lam_intercept_def def = {
        .position = {100, 100}, .target = {500, 100}, .target_velocity = {100, 0}, .speed = 200};
    const lam_intercept lead = lam_intercept_find(&torus, &def);
    CHECK_NEAR(lead.time, 2, 1e-6);
    CHECK_NEAR(lead.direction.x, -1, 1e-6);
    CHECK_NEAR(lead.point.x, 700, 1e-3);

    def.horizon = 1.9f;
    const lam_intercept late = lam_intercept_find(&torus, &def);
    CHECK(!late.found);
    CHECK_NEAR(late.direction.x, 1, 0);
}

static void bad_numbers_give_zeros(void) {
    const lam_intercept_def bad[] = {
        {.target = {NAN, 0}, .speed = 1},
        {.target = {1, 0}, .target_velocity = {INFINITY, 0}, .speed = 1},
        {.target = {1, 0}, .speed = -1},
        {.target = {1, 0}, .speed = 1, .muzzle = NAN},
        {.target = {1, 0}, .speed = 1, .horizon = -1},
    };
    for (uint32_t i = 0; i < LAM_COUNT(bad); i++) {
        const lam_intercept lead = lam_intercept_find(&torus, &bad[i]);
        CHECK(!lead.found && lead.direction.x == 0 && lead.direction.y == 0);
    }
}

static lam_vec2 random_vector(lam_random *random, float size) {
    const float x = lam_random_range(random, -size, size);
    return lam_vec2_make(x, lam_random_range(random, -size, size));
}

/* Marches time until the shot's ring has swept over the target's nearest image. */
static float marched_time(const lam_plane *plane, const lam_intercept_def *def, float step) {
    for (int i = 0; (float)i * step <= def->horizon; i++) {
        const float time = (float)i * step;
        const float gap =
            lam_plane_distance(plane, lam_vec2_advance(def->position, def->inherited, time),
                               lam_vec2_advance(def->target, def->target_velocity, time));
        if (gap <= def->muzzle + def->speed * time) {
            return time;
        }
    }
    return -1;
}

static void random_shots_hit_and_no_earlier_meeting_exists(void) {
    const lam_plane planes[] = {endless, torus, {.wrap = {600, 0}}, {.wrap = {2000, 300}}};
    const float step = 0.002f;
    lam_random random = lam_random_make(11, 0);
    int hits = 0;
    for (uint32_t i = 0; i < 2000; i++) {
        const lam_plane *plane = &planes[i % LAM_COUNT(planes)];
        lam_intercept_def def = {.horizon = 4};
        def.position = random_vector(&random, 500);
        def.target = random_vector(&random, 500);
        def.target_velocity = random_vector(&random, 400);
        def.inherited = random_vector(&random, i % 3 == 0 ? 200 : 0);
        def.speed = lam_random_range(&random, 20, 600);
        def.muzzle = lam_random_range(&random, 0, 30);
        if (lam_plane_distance(plane, def.position, def.target) <= def.muzzle) {
            continue;
        }
        const lam_intercept lead = lam_intercept_find(plane, &def);
        const float marched = marched_time(plane, &def, step);
        if (marched >= 0) {
            CHECK(lead.found && lead.time <= marched + step);
        }
        if (lead.found) {
            const lam_vec2 shot =
                lam_vec2_advance(lam_vec2_advance(def.position, def.inherited, lead.time),
                                 lead.direction, def.muzzle + def.speed * lead.time);
            const lam_vec2 target = lam_vec2_advance(def.target, def.target_velocity, lead.time);
            CHECK_NEAR(lam_plane_distance(plane, shot, target), 0, 0.01);
            CHECK_NEAR(lam_plane_distance(plane, lead.point, target), 0, 0.01);
            hits++;
        }
    }
    CHECK_BETWEEN(hits, 1000, 1900);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_crossing_target_is_led_along_a_three_four_five_triangle),
        TEST(a_target_of_equal_speed_is_met_only_if_it_approaches),
        TEST(a_faster_target_is_met_at_the_first_of_two_chances),
        TEST(a_shot_of_no_speed_meets_only_what_comes_to_it),
        TEST(a_target_on_the_shooter_is_met_at_once),
        TEST(the_muzzle_gives_the_shot_a_start),
        TEST(a_target_inside_the_muzzle_is_met_only_if_it_overtakes_the_shot),
        TEST(an_inherited_velocity_cancels_the_same_in_the_target),
        TEST(a_fleeing_target_is_met_head_on_the_long_way_round),
        TEST(bad_numbers_give_zeros),
        TEST(random_shots_hit_and_no_earlier_meeting_exists),
    };
    return test_run(cases, LAM_COUNT(cases));
}
