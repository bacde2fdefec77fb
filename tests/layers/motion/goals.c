#include "rig.h"

#include <lamina/base/random.h>

static const float TICK = 1.0f / 60;

static lam_vec2 velocity_for(lam_goal goal) {
    motion_rig rig = rig_walker();
    rig.world_def.plane.wrap = lam_vec2_make(1000, 1000);
    rig_open(&rig);
    rig.pinned = true;
    rig_goal(&rig, "plan", goal);
    rig_run(&rig, 0.5f);
    rig_close(&rig);
    return rig.body.velocity;
}

static void each_kind_of_goal_gives_its_velocity_across_the_wrap(void) {
    const struct {
        lam_goal goal;
        lam_vec2 velocity;
    } table[] = {
        {{LAM_GOAL_STOP, .position = {970, 0}}, {0, 0}},
        {{LAM_GOAL_SEEK, .position = {970, 40}}, {-1.8f, 2.4f}},
        {{LAM_GOAL_SEEK, .position = {970, 0}, .pace = 0.5f}, {-1.5f, 0}},
        {{LAM_GOAL_SEEK, .position = {970, 0}, .pace = 7}, {-3, 0}},
        {{LAM_GOAL_DODGE, .position = {970, 0}}, {-3, 0}},
        {{LAM_GOAL_FLEE, .position = {970, 40}}, {1.8f, -2.4f}},
        {{LAM_GOAL_ARRIVE, .position = {970, 0}}, {-3, 0}},
        {{LAM_GOAL_PURSUE, .position = {970, 0}, .velocity = {0, 9}}, {-2.4f, 1.8f}},
        {{LAM_GOAL_INTERCEPT, .position = {970, 0}, .velocity = {0, 2.4f}}, {-1.8f, 2.4f}},
        {{LAM_GOAL_EVADE, .position = {970, 1}, .velocity = {5, 0}}, {1.8f, -2.4f}},
        {{LAM_GOAL_TRAVEL, .velocity = {1, -2}}, {1, -2}},
        {{LAM_GOAL_TRAVEL, .velocity = {0, 50}}, {0, 3}},
    };
    for (uint32_t i = 0; i < LAM_COUNT(table); i++) {
        const lam_vec2 velocity = velocity_for(table[i].goal);
        CHECK_NEAR(velocity.x, table[i].velocity.x, 1e-3);
        CHECK_NEAR(velocity.y, table[i].velocity.y, 1e-3);
    }
}

static void a_wanderer_sets_off_the_way_it_faces_and_then_strays(void) {
    motion_rig rig = rig_walker();
    rig.body.heading = 2;
    rig_open(&rig);
    rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_WANDER});
    rig_run(&rig, TICK);
    CHECK_NEAR(lam_vec2_angle(rig.body.velocity), 2, 0.03);
    float strayed = 0;
    for (int i = 0; i < 30; i++) {
        rig_run(&rig, 1);
        CHECK_NEAR(lam_vec2_length(rig.body.velocity), 3, 0.01);
        strayed = lam_max(strayed, fabsf(lam_angle_wrap(rig.body.heading - 2)));
    }
    CHECK(strayed > 1);
    CHECK_INT(rig.arrivals + rig.stalls, 0);
    rig_close(&rig);
}

static void both_vehicles_arrive_once_and_fall_still_from_random_states(void) {
    lam_random random = lam_random_make(3, 0);
    for (int i = 0; i < 120; i++) {
        motion_rig rig = i % 3 == 0 ? rig_walker() : rig_thruster();
        const lam_thruster drifter = {240, LAM_PI, 480};
        rig.def.settings = i % 3 == 1 ? &drifter : rig.def.settings;
        rig.def.interval = i % 4 == 0 ? 0.1f : 0;
        const float radius = rig.body.radius;
        const lam_vec2 way = lam_vec2_from_angle(lam_random_range(&random, 0, LAM_TAU));
        rig.body.velocity = lam_vec2_scale(way, lam_random_range(&random, 0, i % 3 ? 240 : 3));
        rig.body.heading = lam_random_range(&random, -LAM_PI, LAM_PI);
        const lam_vec2 place = {lam_random_range(&random, 0, 20 * radius), 0};
        rig_open(&rig);
        rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_ARRIVE, .position = place});
        rig_run(&rig, 18);
        CHECK_INT(rig.arrivals, 1);
        CHECK_INT(rig.stalls, 0);
        CHECK(rig_flag(&rig, "arrived"));
        CHECK_BETWEEN(rig_distance(&rig, place), 0, radius * 0.75f);
        const lam_drive drive = lam_agent_drive(rig.world, rig.agent);
        CHECK(drive.steer == 0 && drive.throttle == 0 && lam_vec2_length(drive.velocity) == 0);
        rig_close(&rig);
    }
}

static void a_goal_s_distance_is_where_the_agent_stops(void) {
    motion_rig rig = rig_walker();
    rig_open(&rig);
    rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_ARRIVE, .position = {10, 0}, .distance = 4});
    rig_run(&rig, 4);
    CHECK_BETWEEN(rig.body.position.x, 6, 6.2);
    rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_FLEE, .position = {10, 0}, .distance = 9});
    rig_run(&rig, 4);
    CHECK_BETWEEN(rig.body.position.x, 0.5, 1);
    CHECK_INT(rig.arrivals, 2);
    CHECK_INT(rig.stalls, 0);
    rig_close(&rig);
}

static void a_pursuer_falls_in_at_its_distance(void) {
    motion_rig rig = rig_walker();
    rig_open(&rig);
    lam_goal goal = {LAM_GOAL_PURSUE, .position = {8, 0}, .velocity = {0, 1}, .distance = 2};
    for (int i = 0; i < 600; i++) {
        rig_goal(&rig, "plan", goal);
        rig_run(&rig, TICK);
        goal.position.y += TICK;
    }
    CHECK_BETWEEN(rig_distance(&rig, goal.position), 1.7, 2);
    CHECK_NEAR(rig.body.velocity.y, 1, 0.01);
    CHECK_INT(rig.arrivals, 1);
    rig_close(&rig);
}

static void a_nudge_is_no_new_arrival_but_a_shove_or_the_next_stop_is(void) {
    motion_rig rig = rig_walker();
    rig_open(&rig);
    rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_ARRIVE, .position = {2, 0}});
    rig_run(&rig, 2);
    CHECK_TEXT(lam_world_name_text(rig.world, rig.event.name), "plan");
    CHECK_NEAR(rig.event.position.x, 2, 0.2);
    rig.body.position.y += 0.25f;
    rig_run(&rig, 1);
    CHECK_INT(rig.arrivals, 1);

    rig.body.position.y += 2;
    rig_run(&rig, TICK);
    CHECK(!rig_flag(&rig, "arrived"));
    rig_run(&rig, 2);
    CHECK_INT(rig.arrivals, 2);

    const lam_goal next = {LAM_GOAL_ARRIVE, .position = {2.3f, 0}};
    rig_goal(&rig, "plan", next);
    rig_run(&rig, 1);
    CHECK_INT(rig.arrivals, 3);
    rig_goal(&rig, "reflex", next);
    rig_run(&rig, 1);
    CHECK_INT(rig.arrivals, 4);
    CHECK(lam_name_equal(rig.event.name, lam_name_of("reflex")));

    rig_goal(&rig, "reflex", (lam_goal){LAM_GOAL_NONE});
    rig_run(&rig, TICK);
    CHECK(!rig_flag(&rig, "arrived"));
    rig_close(&rig);
}

static void a_seeker_that_crosses_its_goal_between_updates_has_arrived(void) {
    for (int i = 0; i < 10; i++) {
        motion_rig rig = rig_thruster();
        rig.def.interval = 0.25f;
        rig.body.velocity.x = 240;
        rig_open(&rig);
        const lam_vec2 place = {200 + 6 * (float)i, 0};
        rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_SEEK, .position = place});
        rig_run(&rig, 1.3f);
        CHECK_INT(rig.arrivals, 1);
        rig_close(&rig);
    }
}

static void an_agent_that_gains_no_ground_is_stuck_once_until_it_is_freed(void) {
    for (int i = 0; i < 2; i++) {
        motion_rig rig = i == 0 ? rig_walker() : rig_thruster();
        rig_open(&rig);
        rig.pinned = true;
        rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_SEEK, .position = {5000, 0}});
        rig_run(&rig, 1);
        CHECK_INT(rig.stalls, 0);
        rig_run(&rig, 10);
        CHECK_INT(rig.stalls, 1);
        CHECK(rig_flag(&rig, "stuck"));
        rig.pinned = false;
        rig_run(&rig, 0.5f);
        CHECK(!rig_flag(&rig, "stuck"));
        rig.pinned = true;
        rig_run(&rig, 3);
        CHECK_INT(rig.stalls, 2);
        rig_close(&rig);
    }
}

static void rattling_against_a_wall_is_not_progress(void) {
    motion_rig rig = rig_walker();
    rig_open(&rig);
    rig.pinned = true;
    rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_SEEK, .position = {50, 0}});
    for (int i = 0; i < 300; i++) {
        rig.body.position.x = i % 2 == 0 ? 0.05f : -0.05f;
        rig_run(&rig, TICK);
    }
    CHECK_INT(rig.stalls, 1);
    rig_close(&rig);
}

static void an_agent_that_is_overridden_or_thrown_back_is_not_stuck(void) {
    motion_rig rig = rig_walker();
    rig_open(&rig);
    rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_SEEK, .position = {50, 0}});
    rig_run(&rig, 1);
    rig.body.position.x -= 100;
    rig_run(&rig, 5);
    const lam_vec2 still = {0, 0};
    lam_signal_write(rig.world, rig.agent, LAM_SIGNAL_VELOCITY, "human",
                     &(lam_write){LAM_PAYLOAD(still)});
    rig_run(&rig, 10);
    CHECK_NEAR(rig.body.velocity.x, 0, 0);
    CHECK_INT(rig.stalls, 0);
    rig_close(&rig);
}

static void a_fugitive_at_the_far_side_of_the_wrap_is_not_stuck(void) {
    motion_rig rig = rig_thruster();
    rig.world_def.plane.wrap = lam_vec2_make(1000, 800);
    rig.body.position = lam_vec2_make(30, 20);
    rig_open(&rig);
    rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_FLEE});
    rig_run(&rig, 20);
    CHECK_NEAR(rig_distance(&rig, lam_vec2_make(500, 400)), 0, 20);
    CHECK_INT(rig.stalls, 0);
    rig_close(&rig);
}

/* The game moves the body once a frame, so at 30 a command stands for two ticks. */
static float seconds_to_arrive(motion_rig rig, float frame, float jitter) {
    lam_random random = lam_random_make(9, 0);
    rig_open(&rig);
    const lam_vec2 place = {10 * rig.body.radius, 15 * rig.body.radius};
    rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_ARRIVE, .position = place});
    float arrival = 0;
    float time = 0;
    while (time < 10) {
        const float seconds = frame * lam_random_range(&random, 1 - jitter, 1 + jitter);
        CHECK_INT(lam_world_advance(rig.world, (double)seconds), LAM_OK);
        rig_move(&rig, seconds);
        time += seconds;
        arrival = rig.arrivals == 0 ? time : arrival;
    }
    CHECK_INT(rig.arrivals, 1);
    CHECK_NEAR(lam_agent_drive(rig.world, rig.agent).steer, 0, 0);
    rig_close(&rig);
    return arrival;
}

static void a_trip_takes_as_long_at_30_144_and_jittering_frames_a_second(void) {
    for (int i = 0; i < 2; i++) {
        const motion_rig rig = i == 0 ? rig_walker() : rig_thruster();
        const float usual = seconds_to_arrive(rig, TICK, 0);
        CHECK_NEAR(seconds_to_arrive(rig, 1.0f / 30, 0), usual, 0.15);
        CHECK_NEAR(seconds_to_arrive(rig, 1.0f / 144, 0), usual, 0.15);
        CHECK_NEAR(seconds_to_arrive(rig, 1.0f / 40, 0.8f), usual, 0.15);
    }
}

static void a_trip_takes_as_long_when_scaled_by_32(void) {
    motion_rig large = rig_thruster();
    const lam_thruster engine = {240 * 32, LAM_PI, 480 * 32, 480 * 32, 80 * 32};
    large.def.settings = &engine;
    large.body.radius *= 32;
    CHECK_NEAR(seconds_to_arrive(large, TICK, 0), seconds_to_arrive(rig_thruster(), TICK, 0), 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(each_kind_of_goal_gives_its_velocity_across_the_wrap),
        TEST(a_wanderer_sets_off_the_way_it_faces_and_then_strays),
        TEST(both_vehicles_arrive_once_and_fall_still_from_random_states),
        TEST(a_goal_s_distance_is_where_the_agent_stops),
        TEST(a_pursuer_falls_in_at_its_distance),
        TEST(a_nudge_is_no_new_arrival_but_a_shove_or_the_next_stop_is),
        TEST(a_seeker_that_crosses_its_goal_between_updates_has_arrived),
        TEST(an_agent_that_gains_no_ground_is_stuck_once_until_it_is_freed),
        TEST(rattling_against_a_wall_is_not_progress),
        TEST(an_agent_that_is_overridden_or_thrown_back_is_not_stuck),
        TEST(a_fugitive_at_the_far_side_of_the_wrap_is_not_stuck),
        TEST(a_trip_takes_as_long_at_30_144_and_jittering_frames_a_second),
        TEST(a_trip_takes_as_long_when_scaled_by_32),
    };
    return test_run(cases, LAM_COUNT(cases));
}
