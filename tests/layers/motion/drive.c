#include "rig.h"

#include <lamina/core/cause.h>

static const float TICK = 1.0f / 60;
static const lam_goal far_goal = {LAM_GOAL_SEEK, .position = {0, 5000}};

static void hold_stick(motion_rig *rig, lam_signal signal, float value) {
    CHECK_INT(
        lam_signal_write(rig->world, rig->agent, signal, "human", &(lam_write){LAM_PAYLOAD(value)}),
        LAM_OK);
}

static void with_no_goal_nothing_is_written_and_the_drive_is_neutral(void) {
    motion_rig rig = rig_thruster();
    rig.def.interval = 0.1f;
    rig_open(&rig);
    rig_goal(&rig, "plan", far_goal);
    rig_run(&rig, 0.1f);
    for (int i = 0; i < 12; i++) {
        rig_run(&rig, TICK);
        CHECK(rig_winner(&rig, LAM_SIGNAL_THROTTLE).source != NULL);
    }
    lam_signal_withdraw(rig.world, rig.agent, LAM_SIGNAL_MOVE, "plan");
    rig_run(&rig, 0.1f);
    CHECK(rig_winner(&rig, LAM_SIGNAL_THROTTLE).source == NULL);
    CHECK(rig_winner(&rig, LAM_SIGNAL_STEER).source == NULL);
    CHECK_NEAR(lam_agent_drive(rig.world, rig.agent).throttle, 0, 0);
    CHECK_INT(rig.warnings, 0);
    rig_close(&rig);
}

static void a_reflex_outranks_the_human_and_a_plan_does_not(void) {
    motion_rig rig = rig_thruster();
    rig_open(&rig);
    hold_stick(&rig, LAM_SIGNAL_STEER, -1);
    rig_goal(&rig, "plan", far_goal);
    rig_run(&rig, TICK);
    CHECK_TEXT(rig_winner(&rig, LAM_SIGNAL_STEER).source, "human");
    CHECK_TEXT(rig_winner(&rig, LAM_SIGNAL_THROTTLE).source, "motion");
    CHECK_INT(rig_winner(&rig, LAM_SIGNAL_THROTTLE).priority, PLAN_PRIORITY);
    rig_goal(&rig, "reflex", far_goal);
    rig_run(&rig, TICK);
    CHECK_INT(rig_winner(&rig, LAM_SIGNAL_STEER).priority, REFLEX_PRIORITY);
    rig_close(&rig);
}

static void an_aim_alone_writes_only_steering(void) {
    for (int i = 0; i < 2; i++) {
        motion_rig rig = i == 0 ? rig_walker() : rig_thruster();
        rig.world_def.plane.wrap = lam_vec2_make(1000, 1000);
        rig_open(&rig);
        rig_aim(&rig, (lam_aim){.position = {0, 900}});
        rig_run(&rig, 1.5f);
        CHECK_NEAR(rig.body.heading, -LAM_PI / 2, 1e-4);
        CHECK_INT(rig_winner(&rig, LAM_SIGNAL_STEER).priority, GUNNER_PRIORITY);
        CHECK(rig_winner(&rig, LAM_SIGNAL_THROTTLE).source == NULL);
        CHECK(rig_winner(&rig, LAM_SIGNAL_VELOCITY).source == NULL);
        rig_close(&rig);
    }
}

static void a_moving_aim_is_not_trailed(void) {
    motion_rig rig = rig_thruster();
    rig_open(&rig);
    lam_aim aim = {.position = {200, -100}, .velocity = {0, 150}};
    for (int i = 0; i < 60; i++) {
        rig_aim(&rig, aim);
        rig_run(&rig, TICK);
        aim.position.y += 150 * TICK;
    }
    CHECK_NEAR(rig.body.heading, lam_vec2_angle(aim.position), 1e-3);
    rig_close(&rig);
}

static void with_a_response_of_one_tick_a_turn_lands_in_one_tick(void) {
    motion_rig rig = rig_thruster();
    rig.def.response = TICK;
    rig_open(&rig);
    rig_aim(&rig, (lam_aim){.position = lam_vec2_scale(lam_vec2_from_angle(0.04f), 300)});
    rig_run(&rig, TICK);
    CHECK_NEAR(rig.body.heading, 0.04, 1e-5);
    rig_close(&rig);
}

static void a_thruster_s_nose_serves_the_aim_unless_the_goal_outranks_it(void) {
    motion_rig rig = rig_thruster();
    rig_open(&rig);
    rig_aim(&rig, (lam_aim){.position = {1e6f, 0}});
    const lam_goal goal = {LAM_GOAL_TRAVEL, .velocity = {100, 100}};
    rig_goal(&rig, "plan", goal);
    rig_run(&rig, 2);
    CHECK_NEAR(rig.body.heading, 0, 1e-3);
    CHECK_NEAR(rig.body.velocity.x, 100, 5);
    CHECK_INT(rig_winner(&rig, LAM_SIGNAL_STEER).priority, GUNNER_PRIORITY);
    CHECK_INT(rig_winner(&rig, LAM_SIGNAL_THROTTLE).priority, PLAN_PRIORITY);
    rig_goal(&rig, "reflex", goal);
    rig_run(&rig, 2);
    CHECK_NEAR(rig.body.velocity.y, 100, 2);
    CHECK_INT(rig_winner(&rig, LAM_SIGNAL_STEER).priority, REFLEX_PRIORITY);
    rig_close(&rig);
}

static void a_walker_aims_one_way_and_walks_another(void) {
    motion_rig rig = rig_walker();
    rig_open(&rig);
    rig_aim(&rig, (lam_aim){.position = {1e6f, 0}});
    rig_goal(&rig, "reflex", far_goal);
    rig_run(&rig, 1);
    CHECK_NEAR(rig.body.heading, 0, 1e-3);
    CHECK_NEAR(rig.body.velocity.y, 3, 1e-3);
    CHECK_INT(rig_winner(&rig, LAM_SIGNAL_STEER).priority, GUNNER_PRIORITY);
    CHECK_INT(rig_winner(&rig, LAM_SIGNAL_VELOCITY).priority, REFLEX_PRIORITY);
    rig_close(&rig);
}

/* The body never reports a velocity here, which must not hold a walker back. */
static float speed_after(int ticks, float radius, float trait) {
    motion_rig rig = {.body = {.radius = radius}};
    rig_open(&rig);
    CHECK_INT(lam_fact_set_float(rig.world, rig.agent, lam_fact_find(rig.world, "speed"), trait),
              LAM_OK);
    rig_goal(&rig, "plan", far_goal);
    for (int i = 0; i < ticks; i++) {
        CHECK_INT(lam_world_step(rig.world), LAM_OK);
    }
    const float speed = lam_agent_drive(rig.world, rig.agent).velocity.y;
    rig_close(&rig);
    return speed;
}

static void the_default_speed_scales_with_the_radius_and_the_trait_replaces_it(void) {
    CHECK_NEAR(speed_after(30, 0.5f, 0), 4, 1e-4);
    CHECK_NEAR(speed_after(30, 16, 0), 128, 1e-3);
    CHECK_NEAR(speed_after(5, 16, 0), 128.0 / 3, 1e-3);
    CHECK_NEAR(speed_after(30, 16, 7), 7, 1e-4);
    CHECK_NEAR(speed_after(30, 0, 7), 7, 1e-4);
}

static void switching_the_layer_off_lets_go_of_the_controls(void) {
    motion_rig rig = rig_walker();
    rig_open(&rig);
    rig_goal(&rig, "plan", far_goal);
    rig_run(&rig, 1);
    lam_agent_switch_layer(rig.world, rig.agent, "motion", false);
    rig_run(&rig, 1);
    CHECK_NEAR(rig.body.velocity.y, 0, 0);
    lam_agent_switch_layer(rig.world, rig.agent, "motion", true);
    rig_run(&rig, 1);
    CHECK_NEAR(rig.body.velocity.y, 3, 1e-3);
    rig_close(&rig);
}

static void a_drive_and_an_arrival_lead_back_to_the_goal_s_cause(void) {
    motion_rig rig = rig_walker();
    rig_open(&rig);
    lam_world_set_tracing(rig.world, true);
    const lam_cause order = lam_cause_record(rig.world, rig.agent, &(lam_reason){"ordered", "go"});
    const lam_cause threat = lam_cause_record(rig.world, rig.agent, &(lam_reason){"saw", "wolf"});
    const lam_goal goal = {LAM_GOAL_ARRIVE, .position = {1, 0}};
    const lam_aim aim = {.position = {0, 9}};
    lam_signal_write(rig.world, rig.agent, LAM_SIGNAL_MOVE, "plan",
                     &(lam_write){LAM_PAYLOAD(goal), .cause = order});
    lam_signal_write(rig.world, rig.agent, LAM_SIGNAL_AIM, "gunner",
                     &(lam_write){LAM_PAYLOAD(aim), .cause = threat});
    rig_run(&rig, 2);
    CHECK(order.id != 0 && rig_winner(&rig, LAM_SIGNAL_VELOCITY).cause.id == order.id);
    CHECK(rig_winner(&rig, LAM_SIGNAL_STEER).cause.id == threat.id);
    lam_cause_info link;
    REQUIRE(lam_cause_inspect(rig.world, rig.event_cause, &link));
    REQUIRE(lam_cause_inspect(rig.world, link.reason.parent, &link));
    CHECK_CONTAINS(link.reason.verb, "arrived");
    CHECK(link.reason.parent.id == order.id);
    rig_close(&rig);
}

static void keep_circle(void *user, lam_vec2 center, float radius, lam_color color) {
    (void)color;
    *(lam_body *)user = (lam_body){.position = center, .radius = radius};
}

static void the_goal_is_drawn_on_the_near_side_of_the_wrap(void) {
    motion_rig rig = rig_walker();
    rig.world_def.plane.wrap = lam_vec2_make(100, 100);
    rig_open(&rig);
    rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_ARRIVE, .position = {90, 0}, .distance = 2});
    rig_aim(&rig, (lam_aim){.position = {5, 5}});
    lam_world_step(rig.world);
    lam_body circle = {0};
    lam_agent_draw(rig.world, rig.agent, "motion",
                   &(lam_draw){.circle = keep_circle, .user = &circle});
    CHECK_NEAR(circle.position.x, -10, 0);
    CHECK_NEAR(circle.radius, 2, 0);
    rig_close(&rig);
}

int main(void) {
    const test_case cases[] = {
        TEST(with_no_goal_nothing_is_written_and_the_drive_is_neutral),
        TEST(a_reflex_outranks_the_human_and_a_plan_does_not),
        TEST(an_aim_alone_writes_only_steering),
        TEST(a_moving_aim_is_not_trailed),
        TEST(with_a_response_of_one_tick_a_turn_lands_in_one_tick),
        TEST(a_thruster_s_nose_serves_the_aim_unless_the_goal_outranks_it),
        TEST(a_walker_aims_one_way_and_walks_another),
        TEST(the_default_speed_scales_with_the_radius_and_the_trait_replaces_it),
        TEST(switching_the_layer_off_lets_go_of_the_controls),
        TEST(a_drive_and_an_arrival_lead_back_to_the_goal_s_cause),
        TEST(the_goal_is_drawn_on_the_near_side_of_the_wrap),
    };
    return test_run(cases, LAM_COUNT(cases));
}
