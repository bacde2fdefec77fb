#include <lamina/base/random.h>
#include <lamina/techniques/steer/car.h>

#include "support/harness.h"

#define TICK (1.0f / 60)

static float speed_of(const lam_car_motion *motion) {
    return lam_vec2_length(motion->velocity);
}

static float drift_of(const lam_car_motion *motion) {
    return fabsf(lam_angle_wrap(lam_vec2_angle(motion->velocity) - motion->heading));
}

static lam_car_motion hold(const lam_car *car, float speed, lam_car_controls controls, int ticks) {
    lam_car_motion motion = {.velocity = {speed, 0}};
    for (int i = 0; i < ticks; i++) {
        lam_car_step(car, &motion, &controls, NULL, TICK);
    }
    return motion;
}

static void no_controls_take_it_past_its_limits(void) {
    const lam_car car = lam_car_complete(NULL);
    float hardest = 0, fastest = 0, briskest = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        lam_random random = lam_random_make(seed, 0);
        lam_car_motion motion = {.velocity = {lam_random_range(&random, 0, 70), 0}};
        for (int spell = 0; spell < 40; spell++) {
            const float wildness = lam_random_unit(&random);
            const lam_car_controls controls = {
                lam_random_range(&random, -1.5f, 1.5f) * wildness * wildness * wildness,
                lam_random_range(&random, -1.5f, 4),
                lam_random_chance(&random, 0.1f) ? lam_random_below(&random, 4) : 0};
            const float before = speed_of(&motion);
            for (int i = 0; i < 15; i++) {
                const lam_car_forces forces = lam_car_step(&car, &motion, &controls, NULL, TICK);
                hardest = lam_max(hardest, lam_vec2_length(forces.acceleration));
                fastest = lam_max(fastest, speed_of(&motion));
            }
            briskest = lam_max(briskest, (speed_of(&motion) - before) * 4);
        }
    }
    CHECK_BETWEEN(hardest, 11.99, 12.001);
    CHECK_BETWEEN(fastest, 69.9, 70.05);
    CHECK_BETWEEN(briskest, 5.99, 6.1);
}

static void it_speeds_up_and_stops_as_the_formulas_say(void) {
    const lam_car car = lam_car_complete(NULL);
    CHECK_NEAR(hold(&car, 0, (lam_car_controls){0, 1}, 300).velocity.x, 30, 0.01);
    const lam_car_motion stopped = hold(&car, 60, (lam_car_controls){0, -1}, 400);
    CHECK_NEAR(stopped.position.x, 60.0 * 60 / 24, 0.6);
    CHECK_NEAR(speed_of(&stopped), 0, 1e-5);
    CHECK_NEAR(hold(&car, 0, (lam_car_controls){0, 1, LAM_CAR_REVERSE}, 300).velocity.x, -8, 0.01);

    /* The power is all spent on drag at the cube root of their ratio. */
    const lam_car blunt = lam_car_complete(&(lam_car){.limits = {.power = 128, .drag = 0.002f}});
    CHECK_NEAR(hold(&blunt, 30, (lam_car_controls){0, 1}, 3000).velocity.x, 40, 0.02);
}

static void it_turns_by_geometry_when_slow_and_by_grip_when_fast(void) {
    const lam_car car = lam_car_complete(NULL);
    const lam_car_motion slow = hold(&car, 2, (lam_car_controls){0.5f}, 60);
    const float forward = lam_vec2_dot(slow.velocity, lam_vec2_from_angle(slow.heading));
    CHECK_NEAR(forward / slow.spin, 2.7f * lam_cos(0.3f) / lam_sin(0.3f), 0.2);
    for (int speed = 20; speed <= 60; speed += 20) {
        lam_car_motion motion = {.velocity = {(float)speed, 0}};
        for (int i = 0; i < 240; i++) {
            const lam_car_controls controls = {lam_car_useful_lock(&car, 1, speed_of(&motion)),
                                               0.15f};
            lam_car_step(&car, &motion, &controls, NULL, TICK);
        }
        CHECK_BETWEEN(motion.spin * speed_of(&motion), 11.3, 12.3);
    }
}

static void it_comes_to_rest_and_stays_there(void) {
    const lam_car car = lam_car_complete(NULL);
    for (int rate = 30; rate <= 120; rate *= 2) {
        lam_car_motion motion = {.velocity = {3, 9}, .spin = 4};
        for (int i = 0; i < 4 * rate; i++) {
            lam_car_step(&car, &motion, &(lam_car_controls){1, -1}, NULL, 1 / (float)rate);
        }
        CHECK_NEAR(speed_of(&motion) + fabsf(motion.spin), 0, 1e-4);
    }
}

static void keys_alone_do_not_spin_it(void) {
    float widest = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        lam_random random = lam_random_make(seed, 1);
        const lam_car car =
            lam_car_complete(&(lam_car){.balance = lam_random_range(&random, -0.15f, 0.05f)});
        const float grip = seed % 2 ? 1 : 0.56f;
        lam_car_motion motion = {.velocity = {lam_random_range(&random, 20, 70), 0}};
        for (int spell = 0; spell < 20; spell++) {
            const float key = (float)lam_random_below(&random, 3) - 1;
            const float pedal = (float)lam_random_below(&random, 3) - 1;
            for (uint32_t i = 10 + lam_random_below(&random, 60); i > 0; i--) {
                const lam_car_controls controls = {
                    key * lam_car_useful_lock(&car, grip, speed_of(&motion)), pedal};
                lam_car_step(&car, &motion, &controls, &(lam_car_conditions){1 - grip, 1 - grip},
                             TICK);
                widest = lam_max(widest, speed_of(&motion) > 15 ? drift_of(&motion) : 0);
            }
        }
    }
    CHECK_BETWEEN(widest, 0.03, 0.4);
}

static void the_handbrake_oil_or_a_loose_rear_spins_it(void) {
    const lam_car car = lam_car_complete(NULL);
    const lam_car loose = lam_car_complete(&(lam_car){.balance = 1});
    const lam_car_motion pulled =
        hold(&car, 30, (lam_car_controls){0.2f, 0, LAM_CAR_HANDBRAKE}, 80);
    const lam_car_motion swung = hold(&loose, 40, (lam_car_controls){0.1f}, 150);
    lam_car_motion oiled = hold(&car, 30, (lam_car_controls){0.07f}, 60);
    CHECK(drift_of(&oiled) < 0.05f);
    for (int i = 0; i < 70; i++) {
        lam_car_step(&car, &oiled, &(lam_car_controls){0.07f}, &(lam_car_conditions){0, 0.6f},
                     TICK);
    }
    CHECK_BETWEEN(drift_of(&pulled), 1, 4);
    CHECK_BETWEEN(drift_of(&swung), 1, 4);
    CHECK_BETWEEN(drift_of(&oiled), 1, 4);
}

static void nonsense_does_no_harm(void) {
    const lam_car car = lam_car_complete(&(lam_car){{NAN, -1, INFINITY}, .lock = 9, .balance = 7});
    CHECK(car.limits.grip == 12 && car.limits.drive == 6 && car.limits.top_speed == 70);
    CHECK(car.lock == LAM_CAR_MAX_LOCK && car.balance == 1);
    CHECK_INT(lam_table_check(lam_car_table(), NULL), LAM_OK);
    lam_car_motion motion = hold(&car, 10, (lam_car_controls){NAN, NAN}, 10);
    lam_car_step(&car, &motion, &(lam_car_controls){1, 1}, NULL, 0);
    lam_car_step(&car, &motion, &(lam_car_controls){1, 1}, &(lam_car_conditions){1, 2}, TICK);
    CHECK_NEAR(motion.velocity.x, 10, 0.01);
}

int main(void) {
    const test_case cases[] = {
        TEST(no_controls_take_it_past_its_limits),
        TEST(it_speeds_up_and_stops_as_the_formulas_say),
        TEST(it_turns_by_geometry_when_slow_and_by_grip_when_fast),
        TEST(it_comes_to_rest_and_stays_there),
        TEST(keys_alone_do_not_spin_it),
        TEST(the_handbrake_oil_or_a_loose_rear_spins_it),
        TEST(nonsense_does_no_harm),
    };
    return test_run(cases, LAM_COUNT(cases));
}
