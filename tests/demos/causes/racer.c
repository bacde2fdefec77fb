/* Why the drivers do what they do. */
#include "chain.h"
#include "stage.h"

#include "racer/match.h"

#include <string.h>

static stage *open_traced(const stage_def *def) {
    stage *scene = stage_open(def);
    lam_world_set_tracing(assembly_world(scene->minds), true);
    return scene;
}

static const chain *behind(const stage *scene, uint32_t car, lam_signal signal) {
    return chain_behind(assembly_world(scene->minds), assembly_agent(scene->minds, car), signal);
}

static void play_until_it_brakes(stage *scene, uint32_t car) {
    for (uint32_t ticks = 0; ticks == 0 || scene->applied.cars[car].levers.throttle > -0.3f;
         ticks++) {
        REQUIRE(ticks < 20 * MODEL_TICK_RATE);
        stage_step(scene);
    }
}

static void braking_leads_to_the_corner_and_not_to_the_car_behind(void) {
    stage *scene = open_traced(&(stage_def){.cars = 2});
    const uint32_t rival = 1;
    stage_place(scene, 0, (stage_spot){640, 0, 30});
    stage_place(scene, rival, (stage_spot){600, 0, 30});
    play_until_it_brakes(scene, 0);
    const chain *links = behind(scene, 0, LAM_SIGNAL_THROTTLE);
    CHECK_TEXT(links->root.reason.name, "corner");
    CHECK(!chain_involves(links, assembly_agent(scene->minds, rival)));
    stage_close(scene);
}

static void braking_on_a_straight_leads_to_the_slow_car_ahead(void) {
    stage *scene = open_traced(&(stage_def){.cars = 4});
    const uint32_t rival = stage_rival(scene, 0);
    stage_clear_but(scene, 0, rival);
    stage_place(scene, 0, (stage_spot){600, 0, 35});
    stage_place(scene, rival, (stage_spot){618, 0, 18});
    play_until_it_brakes(scene, 0);
    const chain *links = behind(scene, 0, LAM_SIGNAL_THROTTLE);
    CHECK(links->whole && chain_involves(links, assembly_agent(scene->minds, rival)));
    CHECK(!strstr(links->text, "corner"));
    stage_close(scene);
}

/* In the rain the tyres are half worn too. */
static void a_stop_leads_through_the_wall_to_the_wear_or_the_rain(void) {
    for (int wet = 0; wet <= 1; wet++) {
        stage *scene = open_traced(
            &(stage_def){.laps = 14, .weather = wet ? GAME_WEATHER_WET : GAME_WEATHER_DRY});
        const lam_world *world = assembly_world(scene->minds);
        game_fit_tyres(scene->game, 0, GAME_SLICKS, wet ? 0.5f : 1);
        stage_place(scene, 0,
                    (stage_spot){
                        lam_racetrack_wrap(scene->circuit->track, scene->circuit->pits.entry - 400),
                        0, 20});
        REQUIRE(stage_play_until(scene, 0, "pit", 25));
        stage_play(scene, 1);
        const chain *links = behind(scene, 0, LAM_SIGNAL_STEER);
        CHECK(chain_involves(links, lam_agent_group(world, assembly_agent(scene->minds, 0))));
        CHECK_CONTAINS(links->text, wet ? "on new wets" : "on new slicks");
        CHECK_TEXT(links->root.reason.name, wet ? "wetness" : "wear");
        stage_close(scene);
    }
}

static void an_assist_that_overrides_the_human_leads_to_the_corner(void) {
    stage *scene = open_traced(&(stage_def){0});
    stage_place(scene, 0, (stage_spot){640, 0, 30});
    scene->seat =
        (assembly_seat){true, {.throttle = 1, .braking_assist = true, .steering_assist = true}};
    stage_step(scene);
    CHECK_TEXT(behind(scene, 0, LAM_SIGNAL_THROTTLE)->root.writer, "game");
    play_until_it_brakes(scene, 0);
    CHECK_TEXT(behind(scene, 0, LAM_SIGNAL_THROTTLE)->root.reason.name, "corner");
    stage_close(scene);
}

static match_settings settings = {.cars = 8, .laps = 3, .weather = GAME_WEATHER_CHANGING};

static void tracing_changes_no_hash(void) {
    chain_check_hashes(&(chain_run){match_program(), "layered", &settings, 14});
}

static void every_driver_can_say_why(void) {
    chain_sweep(&(chain_run){match_program(), "layered", &settings, 40});
}

int main(void) {
    const test_case cases[] = {
        TEST(braking_leads_to_the_corner_and_not_to_the_car_behind),
        TEST(braking_on_a_straight_leads_to_the_slow_car_ahead),
        TEST(a_stop_leads_through_the_wall_to_the_wear_or_the_rain),
        TEST(an_assist_that_overrides_the_human_leads_to_the_corner),
        TEST(tracing_changes_no_hash),
        TEST(every_driver_can_say_why),
    };
    return test_run(cases, LAM_COUNT(cases));
}
