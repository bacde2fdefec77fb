/* Looking ahead, with the game writing the forecast. */
#include "rig.h"

#include <lamina/techniques/steer/forecast.h>

#include <string.h>

static const lam_goal reflex = {LAM_GOAL_DODGE, .position = {300, 0}};
static const lam_disc from_the_side = {{0, -110}, {0, 150}, 20};

static void open_with_forecast(motion_rig *rig) {
    *rig = rig_thruster();
    rig->def.dodging = (lam_dodging_def){"forecast", "shield"};
    REQUIRE(rig_create_world(rig));
    lam_fact_declare_structs(rig->world, "forecast", lam_forecast_table(), 1);
    lam_fact_declare(rig->world, "shield", LAM_FLOAT);
    REQUIRE(rig_spawn(rig));
}

static void foresee(motion_rig *rig, lam_disc disc) {
    lam_forecast forecast = {0};
    lam_forecast_begin(&forecast, lam_world_plane(rig->world), lam_world_tick_seconds(rig->world));
    lam_forecast_add_disc(&forecast, &disc);
    CHECK_INT(lam_fact_set(rig->world, rig->agent, lam_fact_find(rig->world, "forecast"),
                           lam_forecast_table(), &forecast, 1),
              LAM_OK);
}

static lam_drive drive_among(motion_rig *rig, lam_disc disc) {
    foresee(rig, disc);
    CHECK_INT(lam_world_step(rig->world), LAM_OK);
    return lam_agent_drive(rig->world, rig->agent);
}

static void a_plan_that_leads_into_a_disc_is_bent_short_of_it(void) {
    motion_rig rig;
    open_with_forecast(&rig);
    const lam_disc rock = {{300, 0}, .radius = 40};
    foresee(&rig, rock);
    rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_SEEK, .position = {600, 0}});
    float nearest = INFINITY;
    for (int i = 0; i < 240; i++) {
        rig_run(&rig, lam_world_tick_seconds(rig.world));
        nearest = lam_min(nearest, rig_distance(&rig, rock.position));
    }
    CHECK_BETWEEN(nearest, 60, 120);
    rig_close(&rig);
}

static void a_dodge_keeps_the_aim_and_makes_for_its_position(void) {
    motion_rig rig;
    open_with_forecast(&rig);
    rig_goal(&rig, "reflex", reflex);
    rig_aim(&rig, (lam_aim){.position = {-100, 0}});
    rig.body.heading = LAM_PI;
    lam_agent_set_body(rig.world, rig.agent, &rig.body);
    CHECK_NEAR(drive_among(&rig, from_the_side).throttle, -1, 0);
    CHECK_INT(rig_winner(&rig, LAM_SIGNAL_STEER).priority, GUNNER_PRIORITY);
    CHECK_INT(rig_winner(&rig, LAM_SIGNAL_THROTTLE).priority, REFLEX_PRIORITY);

    lam_fact_set_float(rig.world, rig.agent, lam_fact_find(rig.world, "shield"), 2);
    CHECK_NEAR(drive_among(&rig, from_the_side).throttle, 0, 0);
    rig_close(&rig);
}

static bool human_has(const motion_rig *rig, lam_signal signal) {
    return strcmp(rig_winner(rig, signal).source, "human") == 0;
}

static void a_dodge_takes_from_a_human_only_what_it_needs(void) {
    motion_rig rig;
    open_with_forecast(&rig);
    const float rest = 0;
    lam_signal_write(rig.world, rig.agent, LAM_SIGNAL_STEER, "human",
                     &(lam_write){LAM_PAYLOAD(rest)});
    lam_signal_write(rig.world, rig.agent, LAM_SIGNAL_THROTTLE, "human",
                     &(lam_write){LAM_PAYLOAD(rest)});
    rig_goal(&rig, "reflex", reflex);
    drive_among(&rig, (lam_disc){{220, 0}, {-320, 0}, 30});
    CHECK(!human_has(&rig, LAM_SIGNAL_STEER) && !human_has(&rig, LAM_SIGNAL_THROTTLE));
    drive_among(&rig, from_the_side);
    CHECK(human_has(&rig, LAM_SIGNAL_STEER) && !human_has(&rig, LAM_SIGNAL_THROTTLE));
    drive_among(&rig, (lam_disc){{0, 200}, {100, 0}, 20});
    CHECK(human_has(&rig, LAM_SIGNAL_STEER) && human_has(&rig, LAM_SIGNAL_THROTTLE));
    rig_close(&rig);
}

static void it_is_trapped_only_while_nothing_helps(void) {
    motion_rig rig;
    open_with_forecast(&rig);
    rig_goal(&rig, "reflex", reflex);
    drive_among(&rig, (lam_disc){{0, -300}, {0, 900}, 200});
    CHECK(rig_flag(&rig, "trapped"));
    drive_among(&rig, from_the_side);
    CHECK(!rig_flag(&rig, "trapped"));
    rig_close(&rig);
}

static void a_walker_a_missing_forecast_and_a_bad_horizon_are_refused(void) {
    motion_rig rigs[] = {rig_walker(), rig_thruster(), rig_thruster()};
    const lam_dodging_def defs[] = {{"forecast"}, {"weather"}, {"forecast", .horizon = NAN}};
    const char *const words[] = {"cannot look ahead", "weather", "dodging.horizon"};
    for (uint32_t i = 0; i < LAM_COUNT(rigs); i++) {
        rigs[i].def.dodging = defs[i];
        REQUIRE(rig_create_world(&rigs[i]));
        lam_fact_declare_structs(rigs[i].world, "forecast", lam_forecast_table(), 1);
        CHECK(!rig_spawn(&rigs[i]));
        CHECK_CONTAINS(lam_world_error(rigs[i].world)->message, words[i]);
        rig_close(&rigs[i]);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_plan_that_leads_into_a_disc_is_bent_short_of_it),
        TEST(a_dodge_keeps_the_aim_and_makes_for_its_position),
        TEST(a_dodge_takes_from_a_human_only_what_it_needs),
        TEST(it_is_trapped_only_while_nothing_helps),
        TEST(a_walker_a_missing_forecast_and_a_bad_horizon_are_refused),
    };
    return test_run(cases, LAM_COUNT(cases));
}
