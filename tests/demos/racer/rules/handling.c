/* What the road, the air and the tyres do to a car, and that nothing else does. */
#include "cases.h"

#include <lamina/base/random.h>

/* Far down the back straight, where there is no pit lane. */
static float back_straight(void) {
    return lam_racetrack_length(scene_stadium()->track) / 2 - 250;
}

void a_lone_car_moves_as_the_library_s_model_does(void) {
    scene *race = scene_open(&(scene_def){.trial = true});
    scene_put(race, 0, back_straight(), 0, 20);
    const lam_car *car = &game_observe(race->game).entries[0].car;
    lam_car_motion expected = scene_car(race, 0)->motion;
    for (int tick = 0; tick < 120; tick++) {
        const lam_car_controls levers = {0.03f * lam_cos((float)tick / 10), tick < 80 ? 1 : -0.5f};
        race->controls.cars[0].levers = levers;
        scene_step(race);
        lam_car_step(car, &expected, &levers, NULL, MODEL_TICK);
    }
    const lam_car_motion *motion = &scene_car(race, 0)->motion;
    CHECK_NEAR(lam_vec2_length(lam_vec2_subtract(motion->position, expected.position)), 0, 0.01);
    CHECK_NEAR(lam_angle_wrap(motion->heading - expected.heading), 0, 1e-3);
    scene_close(race);
}

/* The speed lost in a quarter of a second of full braking. */
static float braking_at(scene *race, float distance, float across) {
    scene_put(race, 0, distance, across, 15);
    race->controls.cars[0].levers = (lam_car_controls){.throttle = -1};
    scene_run(race, 0.25f);
    return 15 - scene_speed(race, 0);
}

void grass_has_less_grip_but_a_wheel_just_over_the_edge_loses_little(void) {
    scene *race = scene_open(&(scene_def){0});
    race->tuning.model.grounds[MODEL_GRASS].resistance = 0;
    scene_retune(race);
    const float along = back_straight() + 200;
    const float tarmac = braking_at(race, along, 0);
    CHECK_BETWEEN(braking_at(race, along, SCENE_HALF_WIDTH - 0.55f) / tarmac, 0.95, 0.999);
    CHECK_NEAR(braking_at(race, along, SCENE_HALF_WIDTH + 1.6f) / tarmac,
               race->tuning.model.grounds[MODEL_GRASS].grip, 0.04);
    CHECK_INT(scene_car(race, 0)->surface, MODEL_GRASS);
    scene_close(race);
}

void oil_is_slippery_in_a_race_and_gone_in_a_trial(void) {
    const circuit_slick slick = {{back_straight() + 100, 0}, 30, 6};
    game_circuit oily = *scene_stadium();
    oily.slicks = &slick;
    oily.slick_count = 1;
    for (int trial = 0; trial < 2; trial++) {
        scene *race = scene_open(&(scene_def){&oily, .trial = trial});
        const float tarmac = braking_at(race, back_straight(), 0);
        CHECK_NEAR(braking_at(race, slick.center.along, 0) / tarmac,
                   trial ? 1 : race->tuning.model.grounds[MODEL_OIL].grip, 0.04);
        CHECK_INT(scene_car(race, 0)->surface, trial ? MODEL_TARMAC : MODEL_OIL);
        CHECK_INT(game_observe(race->game).slick_count, !trial);
        scene_close(race);
    }
}

void wets_are_better_in_the_wet_and_slicks_in_the_dry(void) {
    float braking[2][GAME_TYRE_KINDS];
    for (int wet = 0; wet < 2; wet++) {
        scene *race =
            scene_open(&(scene_def){.weather = wet ? GAME_WEATHER_WET : GAME_WEATHER_DRY});
        CHECK_INT(scene_car(race, 0)->tyres, wet ? GAME_WETS : GAME_SLICKS);
        for (game_tyres tyres = 0; tyres < GAME_TYRE_KINDS; tyres++) {
            game_fit_tyres(race->game, 0, tyres, 0);
            braking[wet][tyres] = braking_at(race, back_straight(), 0);
        }
        scene_close(race);
    }
    CHECK(braking[0][GAME_SLICKS] > 1.05f * braking[0][GAME_WETS]);
    CHECK(braking[0][GAME_WETS] > 1.05f * braking[1][GAME_WETS]);
    CHECK(braking[1][GAME_WETS] > 1.05f * braking[1][GAME_SLICKS]);
}

static float wear_a_metre(scene *race, game_tyres tyres, lam_car_controls levers) {
    scene_put(race, 0, back_straight(), 0, 30);
    game_fit_tyres(race->game, 0, tyres, 0);
    race->controls.cars[0].levers = levers;
    scene_run(race, 0.5f);
    return scene_car(race, 0)->wear / (scene_car(race, 0)->distance - back_straight());
}

void tyres_wear_by_the_work_that_they_do(void) {
    scene *race = scene_open(&(scene_def){0});
    const model_compound *slicks = &race->tuning.model.compounds[GAME_SLICKS];
    const lam_car_controls brake = {.throttle = -0.95f};
    const float braking = wear_a_metre(race, GAME_SLICKS, brake);
    CHECK_NEAR(braking * slicks->life, game_observe(race->game).entries[0].appetite, 0.2);
    CHECK(wear_a_metre(race, GAME_SLICKS, (lam_car_controls){0}) < braking / 5);
    CHECK(wear_a_metre(race, GAME_WETS, brake) > 1.5f * braking);
    CHECK(wear_a_metre(race, GAME_SLICKS, (lam_car_controls){1, 0, LAM_CAR_HANDBRAKE}) > braking);

    game_fit_tyres(race->game, 0, GAME_SLICKS, 0);
    const float fresh = braking_at(race, back_straight(), 0);
    game_fit_tyres(race->game, 0, GAME_SLICKS, 1);
    CHECK_NEAR(braking_at(race, back_straight(), 0) / fresh, slicks->worn, 0.03);
    CHECK_NEAR(scene_car(race, 0)->wear, 1, 0);
    scene_close(race);
}

/* The speed of car 0 after a second at full throttle, with another some way ahead and aside. */
static float speed_behind(bool trial, float gap, float aside) {
    scene *race = scene_open(&(scene_def){.cars = 2, .trial = trial});
    scene_put(race, 0, back_straight(), 0, 55);
    scene_put(race, 1, back_straight() + gap, aside, 55);
    race->controls.cars[0].levers.throttle = race->controls.cars[1].levers.throttle = 1;
    scene_run(race, 1);
    const float speed = scene_speed(race, 0);
    scene_close(race);
    return speed;
}

void a_slipstream_helps_only_close_behind_and_only_in_a_race(void) {
    const float alone = speed_behind(false, 200, 0);
    CHECK(speed_behind(false, 12, 0) > speed_behind(false, 40, 0));
    CHECK(speed_behind(false, 40, 0) > alone + 0.1f);
    CHECK_NEAR(speed_behind(false, 12, 4), alone, 0);
    CHECK_NEAR(speed_behind(false, -12, 0), alone, 0);
    CHECK_NEAR(speed_behind(true, 12, 0), speed_behind(true, 200, 0), 0);
}

void a_shower_is_forecast_and_wets_the_road_gradually(void) {
    int began_wet = 0;
    const int seeds = 6;
    for (int seed = 0; seed < seeds; seed++) {
        scene *race = scene_open(
            &(scene_def){.seed = (uint64_t)seed, .laps = 4, .weather = GAME_WEATHER_CHANGING});
        game_observation seen = game_observe(race->game);
        const float first = seen.wetness;
        float fastest = 0;
        began_wet += first > 0;
        for (int minute = 0; minute < 2; minute++) {
            const float forecast = seen.rain_ahead;
            for (int second = 0; second < 60; second++) {
                const float before = seen.wetness;
                scene_run(race, 1);
                seen = game_observe(race->game);
                fastest = lam_max(fastest, fabsf(seen.wetness - before));
            }
            CHECK_NEAR(seen.rain, forecast, 1e-4);
        }
        CHECK(fabsf(seen.wetness - first) > 0.3f);
        CHECK_BETWEEN(fastest, 0.001, 1.01f / race->tuning.weather.soak);
        scene_close(race);
    }
    CHECK_BETWEEN(began_wet, 1, seeds - 1);
}

void a_bare_track_is_dry_and_so_is_any_trial(void) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        const bool trial = seed % 2;
        scene *race = scene_open(&(scene_def){
            .seed = seed, .laps = 1, .trial = trial, .weather = trial ? GAME_WEATHER_WET : 0});
        const game_observation seen = game_observe(race->game);
        CHECK_NEAR(seen.wetness + seen.rain + seen.rain_ahead, 0, 0);
        scene_close(race);
    }
}

void the_trial_s_car_keeps_within_its_circle_whatever_the_tuning(void) {
    game_circuit open = *scene_stadium();
    open.barrier_count = 0;
    scene *race = scene_open(&(scene_def){&open, .trial = true});
    race->tuning.model.grounds[MODEL_GRASS] = (model_ground){1, 2};
    race->tuning.model.compounds[GAME_SLICKS] = (model_compound){0.5f, 0.5f, 0.2f, 100};
    scene_retune(race);
    lam_random dice = lam_random_make(3, 0);
    float hardest = 0;
    float quickest = 0;
    for (int run = 0; run < 60; run++) {
        const float along = lam_random_range(&dice, 0, 1500);
        const float across = lam_random_range(&dice, -10, 10);
        scene_put(race, 0, along, across, lam_random_range(&dice, 0, 70));
        lam_car_controls *levers = &race->controls.cars[0].levers;
        levers->steer = lam_random_range(&dice, -1, 1) * (float)(run % 2);
        levers->throttle = lam_random_range(&dice, -2, 2);
        levers->buttons = run % 3 == 0 ? lam_random_below(&dice, 4) : 0;
        for (int tick = 0; tick < 60; tick++) {
            const lam_vec2 before = scene_car(race, 0)->motion.velocity;
            scene_step(race);
            const lam_vec2 after = scene_car(race, 0)->motion.velocity;
            hardest = lam_max(hardest, lam_vec2_length(lam_vec2_subtract(after, before)));
            quickest = lam_max(quickest, lam_vec2_length(after) - lam_vec2_length(before));
        }
    }
    CHECK_NEAR(hardest * MODEL_TICK_RATE, 12, 0.01);
    CHECK_NEAR(quickest * MODEL_TICK_RATE, 6, 0.05);
    CHECK_NEAR(scene_car(race, 0)->wear, 0, 0);
    CHECK_NEAR(scene_car(race, 0)->grip, 1, 0);
    scene_close(race);
}

/* Drives one of two team-mates from a fixed spot, with the other so many laps ahead or behind. */
static game_car drive_as(uint32_t car, float lead_in_laps) {
    scene *race = scene_open(&(scene_def){.cars = 4, .laps = 9});
    const float length = lam_racetrack_length(scene_stadium()->track);
    for (uint32_t i = 0; i < 4; i++) {
        scene_put(race, i, (2 + lead_in_laps) * length + 20 * (float)i, 0, 0);
    }
    scene_put(race, car, 2 * length + back_straight(), 0, 30);
    for (int tick = 0; tick < 300; tick++) {
        race->controls.cars[car].levers = (lam_car_controls){0.01f * lam_cos((float)tick / 9), 1};
        scene_step(race);
    }
    const game_car driven = *scene_car(race, car);
    scene_close(race);
    return driven;
}

void no_car_gets_a_boost_for_its_place_or_its_driver(void) {
    const game_car leading = drive_as(0, -2);
    const game_car others[] = {drive_as(0, 2), drive_as(1, -2), drive_as(1, 2)};
    CHECK_INT(leading.place, 1);
    CHECK_INT(others[0].place, 4);
    for (size_t i = 0; i < LAM_COUNT(others); i++) {
        CHECK_NEAR(others[i].motion.position.x, leading.motion.position.x, 0);
        CHECK_NEAR(others[i].motion.position.y, leading.motion.position.y, 0);
        CHECK_NEAR(others[i].motion.velocity.x, leading.motion.velocity.x, 0);
        CHECK_NEAR(others[i].wear, leading.wear, 0);
    }
}

void controls_out_of_range_are_clamped_and_nan_is_zero(void) {
    const game_car_controls wild[] = {{{NAN, NAN}, 77}, {{-INFINITY, 1e30f, ~3U}}};
    const game_car_controls tame[] = {{{0, 0}}, {{-1, 1}}};
    for (size_t i = 0; i < LAM_COUNT(wild); i++) {
        uint64_t hashes[2];
        for (int j = 0; j < 2; j++) {
            scene *race = scene_open(&(scene_def){0});
            scene_put(race, 0, 50, 0, 20);
            game_place_car(race->game, 0, (lam_car_motion){.velocity = {NAN, 0}}, 0);
            race->controls.cars[0] = j ? wild[i] : tame[i];
            scene_run(race, 1);
            hashes[j] = scene_hash(race);
            scene_close(race);
        }
        CHECK(hashes[0] == hashes[1]);
    }
}
