/* The human's seat: the keys, the assists, Tab, and how the car looks whoever drives it. */
#include "stage.h"
#include "support/harness.h"

#include <lamina/base/random.h>

enum {
    GLANCE_TICKS = 12 /* between a clumsy player's decisions */
};

/* Presses left or right, or neither, to head for a place. */
static float key_toward(const stage *scene, lam_vec2 place) {
    const lam_car_motion *motion = &scene->seen.cars[scene->seen.player].motion;
    const float off = lam_angle_wrap(lam_vec2_angle(lam_vec2_subtract(place, motion->position)) -
                                     motion->heading);
    return (float)((off > 0.05f) - (off < -0.05f));
}

static float sight(const stage *scene) {
    return 8 + 0.7f * stage_speed(scene, scene->seen.player);
}

/* A clumsy player never lifts or brakes, and five times a second steers for the road's middle. */
static void step_clumsily(stage *scene) {
    if (scene->seen.tick % GLANCE_TICKS == 0) {
        const lam_racetrack *track = scene->circuit->track;
        const float along = scene->seen.cars[scene->seen.player].spot.along + sight(scene);
        scene->seat.hands.steer = key_toward(
            scene, lam_racetrack_section_at(track, lam_racetrack_wrap(track, along)).center);
    }
    stage_step(scene);
}

typedef struct outing {
    float finished;
    float off, braked, steered; /* shares of the time */
    uint32_t place;
} outing;

static outing go_out(stage_def def, assembly_hands hands, bool steers) {
    stage *scene = stage_open(&def);
    const uint32_t car = scene->seen.player;
    scene->seat = (assembly_seat){true, hands};
    outing result = {0};
    while (scene->seen.cars[car].timing.finished == 0 && scene->seen.clock < 70 * (float)def.laps) {
        (steers ? step_clumsily : stage_step)(scene);
        const assembly_assists assists = assembly_assisting(scene->minds);
        result.off += stage_margin(scene, car) < -1 ? 1.0f : 0;
        result.braked += assists.braking ? 1.0f : 0;
        result.steered += assists.steering ? 1.0f : 0;
    }
    const float ticks = (float)scene->seen.tick;
    result = (outing){scene->seen.cars[car].timing.finished, result.off / ticks,
                      result.braked / ticks, result.steered / ticks, scene->seen.cars[car].place};
    stage_close(scene);
    return result;
}

static const assembly_hands FLAT_OUT = {.throttle = 1};
static const assembly_hands ASSISTED = {
    .throttle = 1, .braking_assist = true, .steering_assist = true};

static void holding_the_throttle_gets_round_only_with_the_assists(void) {
    const outing helped = go_out((stage_def){.laps = 2}, ASSISTED, false);
    CHECK(helped.finished > 0);
    CHECK_NEAR(helped.off, 0, 0);
    CHECK_BETWEEN(helped.braked, 0.05, 0.7);
    CHECK_BETWEEN(helped.steered, 0.05, 0.8);
    const outing alone = go_out((stage_def){.laps = 1}, FLAT_OUT, false);
    CHECK(alone.finished == 0);
    CHECK(alone.braked == 0 && alone.steered == 0);
    CHECK(go_out((stage_def){.laps = 1}, FLAT_OUT, true).off > 0.1f);
}

static void each_assist_takes_only_its_own_control(void) {
    const stage_def def = {.laps = 1};
    const outing braked =
        go_out(def, (assembly_hands){.throttle = 1, .braking_assist = true}, true);
    CHECK(braked.braked > 0 && braked.steered == 0);
    CHECK(braked.finished > 0);
    const outing steered =
        go_out(def, (assembly_hands){.throttle = 1, .steering_assist = true}, true);
    CHECK(steered.braked == 0 && steered.steered > 0);
}

static void the_assists_leave_alone_a_human_who_is_safe(void) {
    stage *scene = stage_open(&(stage_def){0});
    stage_place(scene, 0, (stage_spot){20, 2, 20});
    scene->seat = (assembly_seat){true, ASSISTED};
    for (uint32_t tick = 0; tick < 3 * MODEL_TICK_RATE; tick++) {
        scene->seat.hands.throttle = tick < 2 * MODEL_TICK_RATE ? 1 : -1;
        stage_step(scene);
        CHECK(scene->applied.cars[0].levers.throttle == scene->seat.hands.throttle);
        CHECK(scene->applied.cars[0].levers.steer == 0);
    }
    CHECK(stage_is(scene, 0, "human"));
    stage_close(scene);
}

static void a_clumsy_player_with_assists_beats_easy_but_not_hard(void) {
    CHECK_INT(go_out((stage_def){.cars = 4, .laps = 4, .difficulty = "easy"}, ASSISTED, true).place,
              1);
    CHECK(go_out((stage_def){.cars = 4, .laps = 2, .difficulty = "hard"}, ASSISTED, true).place >
          2);
}

static void a_held_key_turns_at_the_limit_without_a_spin(void) {
    for (uint32_t speed = 15; speed <= 55; speed += 20) {
        stage *scene = stage_open(&(stage_def){0});
        stage_place(scene, 0, (stage_spot){20, -5, (float)speed});
        scene->seat = (assembly_seat){true, {.steer = 1}};
        stage_step(scene);
        const float first = scene->applied.cars[0].levers.steer;
        stage_play(scene, 1);
        const lam_car_motion *motion = &scene->seen.cars[0].motion;
        CHECK_BETWEEN(first, 1e-5, scene->applied.cars[0].levers.steer / 4);
        CHECK_BETWEEN(motion->spin * stage_speed(scene, 0) / scene->seen.entries[0].car.limits.grip,
                      0.7, 1.3);
        CHECK_NEAR(lam_angle_wrap(lam_vec2_angle(motion->velocity) - motion->heading), 0, 0.2);
        stage_close(scene);
    }
}

static void the_brake_stops_the_car_and_then_reverses_it(void) {
    stage *scene = stage_open(&(stage_def){0});
    stage_place(scene, 0, (stage_spot){100, 0, 10});
    scene->seat = (assembly_seat){true, {.steer = NAN, .throttle = -1}};
    stage_play(scene, 0.4f);
    CHECK(assembly_pose_of(scene->minds, 0).brake_lights);
    stage_play(scene, 5);
    CHECK(scene->seen.cars[0].distance < 95);
    CHECK(assembly_pose_of(scene->minds, 0).reverse_light);
    CHECK(!assembly_pose_of(scene->minds, 0).brake_lights);
    stage_close(scene);
}

static void a_human_takes_the_pit_lane_unhindered_and_the_driver_finishes_the_stop(void) {
    stage *scene = stage_open(&(stage_def){.weather = GAME_WEATHER_WET});
    const circuit_pits *pits = &scene->circuit->pits;
    const game_car *car = &scene->seen.cars[0];
    stage_place(scene, 0, (stage_spot){pits->entry - 20, pits->side * 3, 18});
    scene->seat = (assembly_seat){true, ASSISTED};
    scene->seat.hands.throttle = 0;
    uint32_t fought = 0;
    float along = 0;
    while (along < pits->limit_from && scene->seen.clock < 15) {
        along = lam_racetrack_find(pits->lane, car->motion.position, (lam_vec2){0}).along;
        scene->seat.hands.steer =
            key_toward(scene, lam_racetrack_section_at(pits->lane, along + sight(scene)).center);
        stage_step(scene);
        fought += assembly_assisting(scene->minds).steering;
    }
    CHECK_INT(fought, 0);
    CHECK_INT(car->pit, GAME_PIT_IN);
    scene->seat.human = false;
    CHECK(stage_play_until(scene, 0, "pit", 0.2f));
    CHECK(stage_play_until(scene, 0, "race", 50));
    CHECK_INT(car->stops, 1);
    CHECK_INT(car->tyres, GAME_WETS);
    stage_close(scene);
}

/* The human comes and goes at random, and does anything, through a race with a stop in it. */
static void tab_may_come_at_any_moment(void) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        stage *scene =
            stage_open(&(stage_def){seed, .laps = 8, .weather = GAME_WEATHER_WET, .on_grid = true});
        lam_random random = lam_random_make(seed, 0);
        game_fit_tyres(scene->game, 0, GAME_SLICKS, 1);
        const float length = lam_racetrack_length(scene->circuit->track);
        while (scene->seen.clock < 300 && scene->seen.cars[0].distance < 1.3f * length) {
            scene->seat = (assembly_seat){
                true,
                {(float)lam_random_below(&random, 3) - 1, (float)lam_random_below(&random, 3) - 1}};
            stage_play(scene, lam_random_range(&random, 0, 0.8f));
            scene->seat = (assembly_seat){0};
            stage_play(scene, lam_random_range(&random, 0, 8));
        }
        CHECK(scene->seen.clock < 300);
        CHECK(stage_play_until(scene, 0, "race", 40));
        stage_close(scene);
    }
}

static void a_lap_in_the_wet_shows_every_part_of_the_pose(void) {
    stage *scene = stage_open(&(stage_def){.weather = GAME_WEATHER_WET});
    enum {
        BRAKE,
        RAIN,
        FLAME,
        LEFT,
        RIGHT,
        TREAD,
        PARTS
    };
    uint32_t ticks[PARTS] = {0};
    const uint32_t total = 40 * MODEL_TICK_RATE;
    for (uint32_t tick = 0; tick < total; tick++) {
        stage_step(scene);
        const assembly_pose pose = assembly_pose_of(scene->minds, 0);
        const bool shown[PARTS] = {pose.brake_lights,   pose.rain_light,      pose.flame,
                                   pose.wheels > 0.02f, pose.wheels < -0.02f, pose.tread == 3};
        for (uint32_t part = 0; part < PARTS; part++) {
            ticks[part] += shown[part];
        }
    }
    for (uint32_t part = 0; part < PARTS; part++) {
        CHECK_BETWEEN(ticks[part], 1, 0.6 * total);
    }
    stage_place(scene, 0, (stage_spot){100, 0, 30});
    scene->seat = (assembly_seat){true, {.throttle = 0.3f}};
    stage_play(scene, 0.5f);
    CHECK(!assembly_pose_of(scene->minds, 0).skidding);
    scene->seat.hands = (assembly_hands){.steer = 1, .handbrake = true};
    stage_play(scene, 0.5f);
    CHECK(assembly_pose_of(scene->minds, 0).skidding);
    stage_close(scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(holding_the_throttle_gets_round_only_with_the_assists),
        TEST(each_assist_takes_only_its_own_control),
        TEST(the_assists_leave_alone_a_human_who_is_safe),
        TEST(a_clumsy_player_with_assists_beats_easy_but_not_hard),
        TEST(a_held_key_turns_at_the_limit_without_a_spin),
        TEST(the_brake_stops_the_car_and_then_reverses_it),
        TEST(a_human_takes_the_pit_lane_unhindered_and_the_driver_finishes_the_stop),
        TEST(tab_may_come_at_any_moment),
        TEST(a_lap_in_the_wet_shows_every_part_of_the_pose),
    };
    return test_run(cases, LAM_COUNT(cases));
}
