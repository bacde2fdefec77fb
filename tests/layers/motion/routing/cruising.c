/* Between looks at its way an agent only carries on. Whatever changes must still tell at once,
 * whichever tick between two looks it falls in. */
#include "yard.h"

enum {
    TICKS_TO_A_LOOK = 15
};

static const float tick = 1.0f / 60;

static const char field[] = "..............................\n"
                            "..............................\n"
                            "..............................\n"
                            "....................#.........\n"
                            "....................#.........\n"
                            "....................#.........\n"
                            "....................#.........\n"
                            "....................#.........\n"
                            "....................#.........\n";

/* A goal on the first row is in plain sight, and one on the second is behind the wall. */
static const float rows[] = {1.5f, 7.5f};

/* It is at top speed, far from any turn, and can change its velocity at once. */
static const yard_walker *set_out(walled_yard *yard, float row, uint32_t phase) {
    static const lam_walker nimble = {.top_speed = 3, .acceleration = 1000};
    yard->motion.settings = &nimble;
    yard_open(yard, field);
    const yard_walker *walker = yard_spawn(yard, 2, row, 0.3f);
    yard_go(yard, walker, 28, row);
    for (uint32_t i = 0; i < 2 * TICKS_TO_A_LOOK + phase; i++) {
        yard_run(yard, tick);
    }
    CHECK((lam_navigation_path(yard->world, walker->agent).count > 0) == (row == rows[1]));
    CHECK(lam_agent_drive(yard->world, walker->agent).velocity.x > 2.5f);
    return walker;
}

static lam_vec2 velocity_after(walled_yard *yard, const yard_walker *walker, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        yard_run(yard, tick);
    }
    return lam_agent_drive(yard->world, walker->agent).velocity;
}

static void a_new_goal_turns_it_in_the_same_tick(void) {
    for (uint32_t i = 0; i < 2 * TICKS_TO_A_LOOK; i++) {
        walled_yard yard = {0};
        const yard_walker *walker = set_out(&yard, rows[i % 2], i / 2);
        yard_go(&yard, walker, 1, 4);
        CHECK(velocity_after(&yard, walker, 1).x < 0);
        yard_close(&yard);
    }
}

static void a_new_pace_slows_it_in_the_same_tick(void) {
    for (uint32_t i = 0; i < 2 * TICKS_TO_A_LOOK; i++) {
        walled_yard yard = {0};
        const yard_walker *walker = set_out(&yard, rows[i % 2], i / 2);
        yard_send(&yard, walker,
                  (lam_goal){LAM_GOAL_ARRIVE, .position = {28, rows[i % 2]}, .pace = 0.5f});
        CHECK_BETWEEN(lam_vec2_length(velocity_after(&yard, walker, 1)), 1.49, 1.51);
        yard_close(&yard);
    }
}

static void a_wall_across_its_way_turns_it_at_once(void) {
    for (uint32_t i = 0; i < 2 * TICKS_TO_A_LOOK; i++) {
        walled_yard yard = {0};
        const yard_walker *walker = set_out(&yard, rows[i % 2], i / 2);
        const lam_vec2 before = velocity_after(&yard, walker, 0);
        for (int32_t row = 1; row < 9; row++) {
            yard_build(&yard, 8, row, LAM_TERRAIN_BLOCKED);
        }
        const lam_vec2 after = velocity_after(&yard, walker, 1);
        CHECK(lam_vec2_length(lam_vec2_subtract(after, before)) > 1);
        yard_close(&yard);
    }
}

static void a_wall_that_comes_down_is_seen_at_the_next_look(void) {
    for (uint32_t phase = 0; phase < 4 * TICKS_TO_A_LOOK; phase += 7) {
        walled_yard yard = {0};
        const yard_walker *walker = set_out(&yard, rows[1], phase);
        /* It opens the line to the goal, and no line to any other point of the path. */
        yard_build(&yard, 20, 6, 1);
        yard_build(&yard, 20, 7, 1);
        yard_build(&yard, 20, 8, 1);
        CHECK(velocity_after(&yard, walker, TICKS_TO_A_LOOK).y > 0);
        CHECK_INT(lam_navigation_path(yard.world, walker->agent).count, 0);
        yard_close(&yard);
    }
}

/* Nothing is edited, so only its looks can tell it. Brief ones see the wall as it comes near. */
static void one_that_is_carried_behind_a_wall_never_walks_into_it(void) {
    for (uint32_t i = 0; i < 8 * TICKS_TO_A_LOOK; i++) {
        walled_yard yard = {0};
        const yard_walker *walker = set_out(&yard, rows[0], i / 2);
        yard_put(&yard, walker, (lam_vec2){i % 2 ? 18.5f : 17.7f, 7.5f});
        yard_settle(&yard, 10);
        CHECK_INT(walker->arrivals, 1);
        CHECK_BETWEEN(walker->deepest, 0, 0.25);
        yard_close(&yard);
    }
}

/* It steps aside from its path for so long, and is then sent to the row again. */
static const yard_walker *interrupt(walled_yard *yard, lam_vec2 velocity, float seconds) {
    const yard_walker *walker = set_out(yard, rows[1], 0);
    yard_send(yard, walker, (lam_goal){LAM_GOAL_TRAVEL, .velocity = velocity});
    yard_run(yard, seconds);
    CHECK_INT(lam_navigation_path(yard->world, walker->agent).count, 0);
    return walker;
}

/* A new path starts where the walker is, and the old one where it was spawned. */
static bool takes_old_path(walled_yard *yard, const yard_walker *walker, float row) {
    yard_go(yard, walker, 28, row);
    yard_run(yard, 2 * tick);
    const lam_path path = lam_navigation_path(yard->world, walker->agent);
    REQUIRE(path.count > 0);
    const bool is_old = path.points[0].position.x == 2;
    yard_settle(yard, 30);
    CHECK_INT(walker->arrivals, 1);
    CHECK_BETWEEN(yard_distance(yard, walker, 28, row), 0, 0.2);
    CHECK_BETWEEN(walker->deepest, 0, 0.25);
    yard_close(yard);
    return is_old;
}

static void after_a_short_interruption_it_takes_up_its_path_again(void) {
    walled_yard yard = {0};
    CHECK(takes_old_path(&yard, interrupt(&yard, (lam_vec2){0, -3}, 0.5f), rows[1]));
}

static void it_plans_afresh_if_it_has_strayed_or_anything_has_changed(void) {
    const lam_vec2 aside = {0, -3};
    walled_yard yard = {0};
    CHECK(!takes_old_path(&yard, interrupt(&yard, aside, 2), rows[1]));
    yard = (walled_yard){0};
    CHECK(!takes_old_path(&yard, interrupt(&yard, aside, 0.5f), rows[1] - 1));
    yard = (walled_yard){.motion.navigate.rethink = 9};
    CHECK(!takes_old_path(&yard, interrupt(&yard, aside, 0.5f), rows[1]));
    for (uint32_t ticks = 0; ticks < 3; ticks++) {
        yard = (walled_yard){0};
        const yard_walker *walker = interrupt(&yard, aside, 0.5f);
        for (int32_t row = 2; row < 8; row++) {
            yard_build(&yard, 24, row, LAM_TERRAIN_BLOCKED); /* across the path's last leg */
        }
        velocity_after(&yard, walker, ticks);
        CHECK(!takes_old_path(&yard, walker, rows[1]));
    }
}

/* In a crowd a walker works its angles out roughly. */
static void one_in_a_crowd_comes_to_face_any_aim_and_then_holds_still(void) {
    for (int32_t step = -32; step <= 32; step++) {
        walled_yard yard = {.motion.avoid.method = LAM_AVOID_CROWD};
        yard_open(&yard, field);
        const yard_walker *walker = yard_spawn(&yard, 10, 4, 0.3f);
        const float angle = LAM_PI * (float)step / 32;
        const lam_aim aim = {.position = {10 + 100 * cosf(angle), 4 + 100 * sinf(angle)}};
        yard_send(&yard, walker, (lam_goal){LAM_GOAL_STOP});
        lam_signal_write(yard.world, walker->agent, LAM_SIGNAL_AIM, "eyes",
                         &(lam_write){LAM_PAYLOAD(aim)});
        for (uint32_t i = 0; i < 60; i++) {
            lam_world_step(yard.world);
            lam_body body = *lam_agent_body(yard.world, walker->agent);
            const float steer = lam_agent_drive(yard.world, walker->agent).steer;
            body.heading = lam_angle_wrap(body.heading + steer * 4 * LAM_PI * tick);
            lam_agent_set_body(yard.world, walker->agent, &body);
        }
        const float heading = lam_agent_body(yard.world, walker->agent)->heading;
        CHECK_BETWEEN(lam_angle_wrap(heading - angle), -2e-5, 2e-5);
        CHECK(lam_agent_drive(yard.world, walker->agent).steer == 0);
        yard_close(&yard);
    }
}

static void an_evader_in_a_crowd_with_no_field_keeps_out_of_the_walls(void) {
    for (uint32_t i = 0; i < 12; i++) {
        walled_yard yard = {.motion.avoid.method = LAM_AVOID_CROWD, .navigation.fields = 1};
        yard_open(&yard, field);
        const yard_walker *first = yard_spawn(&yard, 28, 4, 0.3f);
        yard_send(&yard, first, (lam_goal){LAM_GOAL_FLEE, .position = {27, 4}});
        yard_run(&yard, 0.1f); /* it takes the only field */
        const yard_walker *walker = yard_spawn(&yard, 17, 6, 0.3f);
        const lam_vec2 threat = {15, 4.5f + 0.25f * (float)i};
        yard_send(&yard, walker, (lam_goal){LAM_GOAL_EVADE, .position = threat});
        yard_run(&yard, 4);
        CHECK_BETWEEN(walker->deepest, 0, 0.05);
        CHECK(yard_distance(&yard, walker, threat.x, threat.y) > 4.5f);
        yard_close(&yard);
    }
}

/* The threat keeps moving, as would earn it a new field at each look if there were one. */
static void an_evader_with_no_field_runs_along_a_wall_that_is_in_its_way(void) {
    walled_yard yard = {.motion.avoid.method = LAM_AVOID_CROWD, .navigation.fields = 1};
    yard_open(&yard, field);
    yard_send(&yard, yard_spawn(&yard, 28, 4, 0.3f),
              (lam_goal){LAM_GOAL_FLEE, .position = {27, 4}});
    yard_run(&yard, 0.1f);
    const yard_walker *walker = yard_spawn(&yard, 19, 6, 0.3f);
    for (uint32_t i = 0; i < 60; i++) {
        const lam_vec2 threat = {i / TICKS_TO_A_LOOK % 2 ? 15.0f : 17.0f,
                                 yard_place(&yard, walker).y};
        yard_send(&yard, walker, (lam_goal){LAM_GOAL_EVADE, .position = threat});
        yard_run(&yard, tick);
    }
    CHECK(yard_distance(&yard, walker, 19, 6) > 2);
    CHECK_BETWEEN(walker->deepest, 0, 0.05);
    yard_close(&yard);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_new_goal_turns_it_in_the_same_tick),
        TEST(a_new_pace_slows_it_in_the_same_tick),
        TEST(a_wall_across_its_way_turns_it_at_once),
        TEST(a_wall_that_comes_down_is_seen_at_the_next_look),
        TEST(one_that_is_carried_behind_a_wall_never_walks_into_it),
        TEST(after_a_short_interruption_it_takes_up_its_path_again),
        TEST(it_plans_afresh_if_it_has_strayed_or_anything_has_changed),
        TEST(one_in_a_crowd_comes_to_face_any_aim_and_then_holds_still),
        TEST(an_evader_in_a_crowd_with_no_field_keeps_out_of_the_walls),
        TEST(an_evader_with_no_field_runs_along_a_wall_that_is_in_its_way),
    };
    return test_run(cases, LAM_COUNT(cases));
}
