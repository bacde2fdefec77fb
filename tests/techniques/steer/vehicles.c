#include "support/harness.h"

#include <lamina/techniques/steer/thruster.h>
#include <lamina/techniques/steer/walker.h>

static const lam_plane endless = {0};
static const float TICK = 1.0f / 60;
static const lam_thruster ship = {240, LAM_PI, 480, 480, 80};
static const lam_walker person = {3, 10, 12};

static lam_mover fly(const lam_thruster *thruster, lam_mover mover, lam_course course, int ticks) {
    for (int i = 0; i < ticks; i++) {
        mover = lam_thruster_step(thruster, &endless, mover,
                                  lam_thruster_drive(thruster, &mover, &course, TICK), TICK);
    }
    return mover;
}

static void a_thruster_step_obeys_thrust_drag_top_speed_and_the_wrap(void) {
    const lam_plane torus = {.wrap = {100, 100}};
    lam_mover mover = lam_thruster_step(&ship, &torus, (lam_mover){0}, (lam_thrust){0, -9}, 0.25f);
    CHECK_NEAR(mover.velocity.x, -100, 1e-3);
    CHECK_NEAR(mover.position.x, 75, 1e-3);
    mover = lam_thruster_step(&ship, &torus, mover, (lam_thrust){0, -1}, 1);
    CHECK_NEAR(mover.velocity.x, -240, 1e-3);
    mover = lam_thruster_step(&ship, &torus, mover, (lam_thrust){9, 0}, 0.5f);
    CHECK_NEAR(mover.heading, LAM_PI / 2, 1e-5);
    mover = lam_thruster_step(&ship, &torus, mover, (lam_thrust){0}, 10);
    CHECK_NEAR(lam_vec2_length(mover.velocity), 0, 0);
}

static void a_thruster_turns_while_it_thrusts(void) {
    const lam_thrust controls =
        lam_thruster_drive(&ship, &(lam_mover){0}, &(lam_course){{200, 130}}, TICK);
    CHECK_NEAR(controls.steer, 1, 0);
    CHECK_BETWEEN(controls.throttle, 0.5, 1);
}

static bool backs_up(float reverse, float speed) {
    lam_thruster thruster = ship;
    thruster.reverse = reverse;
    const lam_mover mover = fly(&thruster, (lam_mover){0}, (lam_course){{-speed, 0}}, 180);
    CHECK_NEAR(mover.velocity.x, -speed, 1);
    return fabsf(mover.heading) < LAM_PI / 2;
}

static void a_thruster_backs_up_only_where_that_is_quicker_than_turning(void) {
    CHECK(backs_up(480, 240));
    CHECK(backs_up(160, 40));   /* 0.5 s against 1.1 s */
    CHECK(!backs_up(160, 240)); /* 3 s against 1.6 s */
    CHECK(!backs_up(60, 40));   /* weaker than the drag */
    CHECK(!backs_up(0, 40));
}

static void a_thruster_holds_its_speed_against_drag(void) {
    const lam_mover mover = fly(&ship, (lam_mover){0}, (lam_course){{60, 80}}, 180);
    CHECK_NEAR(mover.velocity.x, 60, 0.1);
    CHECK_NEAR(mover.velocity.y, 80, 0.1);
}

static void a_thruster_holds_an_aim_and_gains_what_it_can_along_it(void) {
    const lam_mover mover = fly(&ship, (lam_mover){.heading = 0.02f},
                                (lam_course){.velocity = {-100, 100}, .facing = {1, 0}}, 120);
    CHECK_NEAR(mover.heading, 0, 1e-5);
    CHECK_NEAR(mover.velocity.x, -100, 2);
}

static void a_thruster_that_must_move_first_takes_up_the_aim_when_it_is_free(void) {
    const lam_course going = {.velocity = {0, 100}, .facing = {1, 0}, .move_first = true};
    lam_mover mover = fly(&ship, (lam_mover){0}, going, 120);
    CHECK_NEAR(mover.velocity.y, 100, 1);
    CHECK(!lam_thruster_drive(&ship, &mover, &going, TICK).facing);

    const lam_course resting = {.facing = {1, 0}, .move_first = true};
    mover = fly(&ship, mover, resting, 120);
    CHECK_NEAR(mover.heading, 0, 1e-5);
    CHECK(lam_thruster_drive(&ship, &mover, &resting, TICK).facing);
}

static void a_walker_keeps_to_its_limits_and_faces_its_way_or_its_aim(void) {
    lam_mover mover = {0};
    lam_course course = {{0, 100}};
    for (int i = 1; i <= 60; i++) {
        mover = lam_walker_step(&person, &endless, mover,
                                lam_walker_drive(&person, &mover, &course, TICK), TICK);
        CHECK_NEAR(mover.velocity.y, lam_min(12 * (float)i * TICK, 3), 1e-4);
        CHECK_NEAR(mover.heading, lam_min(10 * (float)i * TICK, LAM_PI / 2), 1e-4);
    }
    course.facing = lam_vec2_make(1, 0);
    const lam_stride stride = lam_walker_drive(&person, &mover, &course, TICK);
    CHECK_NEAR(stride.steer, -1, 0);
    CHECK_NEAR(stride.velocity.y, 3, 1e-4);
}

/* ---- Arriving at the origin, in random vehicles from random states ---- */

typedef struct trip {
    lam_thruster thruster; /* a walker takes its limits from these too */
    bool walks;
    float step;
    float response;
    float tolerance;
    lam_mover start;
} trip;

typedef struct trip_log {
    float overshoot; /* the most ground lost again, once it has come half way */
    float turned;    /* radians in all */
    float settled;   /* seconds until the last movement or turn */
    lam_mover end;
} trip_log;

static lam_walker walker_of(const trip *plan) {
    return (lam_walker){plan->thruster.top_speed, plan->thruster.turn_rate, plan->thruster.thrust};
}

static lam_handling handling_of(const trip *plan) {
    const lam_walker walker = walker_of(plan);
    const float response = lam_max(plan->response, plan->step);
    return plan->walks ? lam_walker_handling(&walker, response)
                       : lam_thruster_handling(&plan->thruster, response);
}

static trip_log travel(const trip *plan, float seconds) {
    const lam_walker walker = walker_of(plan);
    const lam_handling handling = handling_of(plan);
    float nearest = INFINITY;
    const float step = plan->step;
    trip_log log = {.end = plan->start};
    for (int i = 0; (float)i * step < seconds; i++) {
        const lam_mover was = log.end;
        const lam_course course = {
            lam_steer_arrive(&endless, &was, (lam_vec2){0}, plan->tolerance, &handling),
            .response = plan->response};
        log.end =
            plan->walks
                ? lam_walker_step(&walker, &endless, was,
                                  lam_walker_drive(&walker, &was, &course, step), step)
                : lam_thruster_step(&plan->thruster, &endless, was,
                                    lam_thruster_drive(&plan->thruster, &was, &course, step), step);
        const float turn = fabsf(lam_angle_wrap(log.end.heading - was.heading));
        log.turned += turn;
        const float distance = lam_vec2_length(log.end.position);
        if (distance < lam_vec2_length(plan->start.position) / 2) {
            nearest = lam_min(nearest, distance);
        }
        log.overshoot = lam_max(log.overshoot, distance - nearest);
        if (turn > 1e-4f || lam_vec2_length(log.end.velocity) > 1e-3f * handling.speed) {
            log.settled = (float)i * step;
        }
    }
    return log;
}

static trip random_trip(lam_random *random, bool walks) {
    const float steps[] = {1.0f / 144, 1.0f / 60, 1.0f / 30, 0.1f};
    trip plan = {.walks = walks, .tolerance = 5};
    plan.step = steps[lam_random_below(random, LAM_COUNT(steps))];
    plan.response = lam_random_chance(random, 0.5f) ? 0.05f : 0;
    lam_thruster *thruster = &plan.thruster;
    thruster->top_speed = lam_random_range(random, 100, 400);
    thruster->turn_rate = lam_random_range(random, 2, 10);
    thruster->thrust = lam_random_range(random, 200, 1000);
    thruster->reverse = thruster->thrust * (float)lam_random_below(random, 5) / 4;
    thruster->drag = thruster->thrust * (float)lam_random_below(random, 3) / 8;
    plan.start.position = lam_vec2_make(-lam_random_range(random, 0, 700), 0);
    plan.start.heading = lam_random_range(random, -LAM_PI, LAM_PI);
    const lam_vec2 way = lam_vec2_from_angle(lam_random_range(random, -LAM_PI, LAM_PI));
    plan.start.velocity = lam_vec2_scale(way, lam_random_range(random, 0, thruster->top_speed));
    return plan;
}

/* Whether there is room to shed the speed that it starts with, and the sideways part again. */
static bool has_room_to_stop(const trip *plan) {
    const lam_handling handling = handling_of(plan);
    const lam_vec2 velocity = plan->start.velocity;
    return lam_handling_stopping_distance(&handling, lam_vec2_length(velocity)) +
               lam_handling_stopping_distance(&handling, fabsf(velocity.y)) <
           -plan->start.position.x;
}

static void check_arrivals(bool walks) {
    lam_random random = lam_random_make(5, walks);
    int with_room = 0;
    for (int i = 0; i < 1000; i++) {
        const trip plan = random_trip(&random, walks);
        const trip_log log = travel(&plan, 20);
        CHECK_BETWEEN(lam_vec2_length(log.end.position), 0, plan.tolerance);
        CHECK_BETWEEN(log.settled, 0, 12);
        CHECK_BETWEEN(log.turned, 0, walks ? LAM_TAU : 2.5f * LAM_TAU);
        if (has_room_to_stop(&plan)) {
            CHECK_BETWEEN(log.overshoot, 0, plan.tolerance);
            with_room++;
        }
    }
    CHECK_BETWEEN(with_room, 500, 950);
}

static void a_thruster_settles_from_any_speed_without_overshoot_orbit_or_jitter(void) {
    check_arrivals(false);
}

static void a_walker_settles_from_any_speed_without_overshoot_orbit_or_jitter(void) {
    check_arrivals(true);
}

static void a_trip_scaled_by_32_is_the_same_trip(void) {
    lam_random random = lam_random_make(6, 0);
    for (int i = 0; i < 40; i++) {
        const trip small = random_trip(&random, i % 2 == 0);
        trip large = small;
        large.thruster.top_speed *= 32;
        large.thruster.thrust *= 32;
        large.thruster.reverse *= 32;
        large.thruster.drag *= 32;
        large.tolerance *= 32;
        large.start.position = lam_vec2_scale(small.start.position, 32);
        large.start.velocity = lam_vec2_scale(small.start.velocity, 32);
        const lam_mover small_end = travel(&small, 3).end;
        const lam_mover large_end = travel(&large, 3).end;
        CHECK_NEAR(large_end.position.x, 32 * small_end.position.x, 0.01);
        CHECK_NEAR(large_end.heading, small_end.heading, 1e-4);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_thruster_step_obeys_thrust_drag_top_speed_and_the_wrap),
        TEST(a_thruster_turns_while_it_thrusts),
        TEST(a_thruster_backs_up_only_where_that_is_quicker_than_turning),
        TEST(a_thruster_holds_its_speed_against_drag),
        TEST(a_thruster_holds_an_aim_and_gains_what_it_can_along_it),
        TEST(a_thruster_that_must_move_first_takes_up_the_aim_when_it_is_free),
        TEST(a_walker_keeps_to_its_limits_and_faces_its_way_or_its_aim),
        TEST(a_thruster_settles_from_any_speed_without_overshoot_orbit_or_jitter),
        TEST(a_walker_settles_from_any_speed_without_overshoot_orbit_or_jitter),
        TEST(a_trip_scaled_by_32_is_the_same_trip),
    };
    return test_run(cases, LAM_COUNT(cases));
}
