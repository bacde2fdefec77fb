/* The grid, laps, places, passes, the pits and the flag. */
#include "cases.h"

#include <string.h>

static float lap(void) {
    return lam_racetrack_length(scene_stadium()->track);
}

static void cruise_from(scene *race, uint32_t car, float distance, float across, float speed) {
    scene_put(race, car, distance, across, speed);
    scene_cruise(race, car, speed, across);
}

void the_cars_are_held_until_the_lights_go_out(void) {
    scene *race = scene_open(&(scene_def){.cars = 2, .on_grid = true});
    const float start = scene_car(race, 0)->distance;
    race->controls.cars[0].levers.throttle = 1;
    for (int tick = 0; tick < 600 && game_observe(race->game).phase == GAME_GRID; tick++) {
        scene_step(race);
    }
    CHECK_INT(race->events[GAME_EVENT_LIGHT], GAME_LIGHTS);
    CHECK_INT(race->events[GAME_EVENT_START], 1);
    CHECK(start < 0);
    CHECK_NEAR(scene_car(race, 0)->distance, start, 1e-3);
    CHECK_NEAR(game_observe(race->game).clock, 0, 0);
    scene_run(race, 1);
    CHECK(scene_speed(race, 0) > 4);
    CHECK_NEAR(game_observe(race->game).clock, 1, 1e-6);
    scene_close(race);
}

void faster_cars_start_behind_and_the_player_in_the_back_half(void) {
    const lam_raceline_def def = {scene_stadium()->track, .aim = LAM_RACELINE_SMOOTHEST};
    lam_raceline *line = lam_raceline_create(&def, NULL);
    static float speeds[2000];
    REQUIRE(line != NULL);
    for (uint32_t count = 1; count <= GAME_MAX_CARS; count++) {
        scene *race = scene_open(&(scene_def){.cars = count, .seed = count, .on_grid = true});
        const game_observation seen = game_observe(race->game);
        uint32_t in_team[GAME_MAX_TEAMS] = {0};
        float slowest = 1e9f;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t index = seen.order[i];
            const game_entry *entry = &seen.entries[index];
            const float time =
                lam_raceline_profile(line, &entry->car.limits, (lam_surface){0}, speeds);
            CHECK_INT(seen.cars[index].grid_place, i + 1);
            CHECK_NEAR(seen.cars[index].motion.position.x, seen.circuit->grid[i].position.x, 0);
            CHECK(index == seen.player || time <= slowest * 1.002f);
            slowest = index == seen.player ? slowest : time;
            in_team[entry->team]++;
            for (uint32_t j = 0; j < index; j++) {
                CHECK(seen.entries[j].number != entry->number);
                CHECK((seen.entries[j].team == entry->team) ==
                      (strcmp(seen.entries[j].team_name, entry->team_name) == 0));
            }
        }
        CHECK(seen.cars[seen.player].place > count / 2);
        CHECK_INT(in_team[seen.entries[seen.player].team], count >= 4 ? 2 : 1);
        scene_close(race);
    }
    lam_raceline_destroy(line);
}

void the_seed_varies_the_field(void) {
    bool raced[100] = {false};
    uint32_t drivers = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        scene *race = scene_open(&(scene_def){.cars = 8, .seed = seed});
        for (uint32_t i = 0; i < 8; i++) {
            const uint32_t number = game_observe(race->game).entries[i].number;
            drivers += !raced[number];
            raced[number] = true;
        }
        scene_close(race);
    }
    CHECK_BETWEEN(drivers, 14, GAME_MAX_CARS);
}

void times_are_taken_within_the_tick(void) {
    scene *race = scene_open(&(scene_def){.cars = 2, .trial = true});
    scene_put(race, 0, lap() - 10.1f, -2, 40);
    scene_put(race, 1, lap() - 10.3f, 2, 40);
    scene_run(race, 1);
    CHECK_NEAR(scene_car(race, 0)->timing.last_lap, 10.1 / 40, 1e-3);
    CHECK_NEAR(scene_car(race, 1)->timing.last_lap, 10.3 / 40, 1e-3);
    CHECK_NEAR(scene_car(race, 1)->timing.gap, 0.2 / 40, 1e-3);
    scene_close(race);
}

void gaps_follow_the_order_and_grow_for_a_car_that_stands(void) {
    scene *race = scene_open(&(scene_def){.cars = 3, .trial = true});
    cruise_from(race, 0, -5, 0, 25);
    cruise_from(race, 1, -15, -3, 12);
    cruise_from(race, 2, -60, 3, 22);
    uint32_t muddled = 0;
    for (uint32_t i = 0; i < 100; i++) {
        scene_run(race, 0.1f);
        const game_car *slow = scene_car(race, 1);
        const game_car *quick = scene_car(race, 2);
        muddled += slow->place < quick->place ? slow->timing.gap > quick->timing.gap
                                              : slow->timing.gap < quick->timing.gap;
    }
    CHECK_INT(scene_car(race, 2)->place, 2);
    CHECK_INT(muddled, 0);
    cruise_from(race, 1, scene_car(race, 1)->distance, -3, 0);
    const float gap = scene_car(race, 1)->timing.gap;
    scene_run(race, 10);
    CHECK_BETWEEN(scene_car(race, 1)->timing.gap - gap, 8, 12);
    scene_close(race);
}

void a_whole_race_is_timed_by_laps_and_sectors(void) {
    scene *race = scene_open(&(scene_def){.cars = 2, .laps = 2, .trial = true});
    cruise_from(race, 0, -10, 0, 25);
    cruise_from(race, 1, -60, 0, 25);
    scene_run(race, lap() / 25);
    CHECK_NEAR(scene_car(race, 1)->timing.gap, 2, 0.05);
    scene_run(race, lap() / 25 + 6);
    const game_timing *timing = &scene_car(race, 0)->timing;
    CHECK_INT(timing->laps, 2);
    CHECK_NEAR(timing->last_lap, lap() / 25, 1);
    CHECK_NEAR(timing->sectors[0] + timing->sectors[1] + timing->sectors[2], timing->last_lap,
               1e-3);
    CHECK_NEAR(timing->sectors[0], scene_stadium()->sector_ends[0] / 25, 0.5);
    CHECK_NEAR(timing->best_lap, timing->last_lap, 0);
    CHECK_NEAR(scene_car(race, 1)->timing.gap,
               scene_car(race, 1)->timing.finished - timing->finished, 1e-3);
    CHECK_INT(race->events[GAME_EVENT_SECTOR], 2 * 2 * CIRCUIT_SECTORS);
    CHECK_INT(game_figures(race->game).finished, 2);
    CHECK(game_figures(race->game).over);
    scene_close(race);
}

void reversing_over_the_line_gains_no_lap(void) {
    scene *race = scene_open(&(scene_def){0});
    scene_put(race, 0, lap() - 2, 0, 0);
    for (int round = 0; round < 3; round++) {
        race->controls.cars[0].levers = (lam_car_controls){.throttle = 0.5f};
        for (int tick = 0; tick < 900 && scene_car(race, 0)->distance < lap() + 2; tick++) {
            scene_step(race);
        }
        race->controls.cars[0].levers.buttons = LAM_CAR_REVERSE;
        for (int tick = 0; tick < 900 && scene_car(race, 0)->distance > lap() - 2; tick++) {
            scene_step(race);
        }
        CHECK_NEAR(scene_car(race, 0)->distance, lap() - 2, 0.5);
        CHECK_INT(scene_car(race, 0)->timing.laps, 1);
    }
    CHECK_INT(race->events[GAME_EVENT_LAP], 1);
    scene_close(race);
}

void a_short_cut_costs_more_than_it_gains(void) {
    game_circuit open = *scene_stadium();
    open.barrier_count = 0;
    scene *race = scene_open(&(scene_def){&open, .cars = 2, .laps = 1, .trial = true});
    race->tuning.model.grounds[MODEL_GRASS] = (model_ground){1, 0};
    race->tuning.model.pit_speed = 10;
    scene_retune(race);
    const float bend = lap() - SCENE_STRAIGHT / 2 - LAM_PI * SCENE_RADIUS;
    cruise_from(race, 0, bend, 30, 20);
    cruise_from(race, 1, bend, 0, 20);
    scene_run(race, 1.5f);
    CHECK(scene_car(race, 0)->distance > scene_car(race, 1)->distance + 10);
    CHECK(scene_car(race, 0)->penalty > 0);
    scene_run(race, 5);
    race->pilots[0].across = 4;
    scene_run(race, 45);
    CHECK_INT(game_figures(race->game).finished, 2);
    CHECK_INT(scene_car(race, 0)->place, 2);
    CHECK_NEAR(scene_car(race, 0)->timing.best_lap, 0, 0);
    CHECK(scene_car(race, 1)->timing.best_lap > 0);
    scene_close(race);
}

static void run_until_leading(scene *race, uint32_t car) {
    for (int tick = 0; tick < 600 && scene_car(race, car)->place != 1; tick++) {
        scene_step(race);
    }
    REQUIRE(scene_car(race, car)->place == 1);
}

void a_pass_is_a_change_of_place_that_lasts_three_seconds(void) {
    scene *race = scene_open(&(scene_def){.cars = 2});
    cruise_from(race, 0, 20, -2, 20);
    cruise_from(race, 1, 18, 2, 22);
    run_until_leading(race, 1);
    scene_cruise(race, 1, 18, 2);
    run_until_leading(race, 0);
    scene_run(race, 4);
    CHECK_INT(game_figures(race->game).overtakes, 0);

    cruise_from(race, 0, 20, -2, 20);
    cruise_from(race, 1, 18, 2, 22);
    run_until_leading(race, 1);
    scene_run(race, 3 - MODEL_TICK);
    CHECK_INT(game_figures(race->game).overtakes, 0);
    scene_step(race);
    CHECK_INT(game_figures(race->game).overtakes, 1);
    scene_run(race, 4);
    CHECK_INT(scene_car(race, 1)->overtakes, 1);
    CHECK_INT(race->events[GAME_EVENT_PASS], 1);
    scene_close(race);
}

void lapping_a_car_is_no_pass_and_shows_it_the_blue_flag(void) {
    scene *race = scene_open(&(scene_def){.cars = 3});
    cruise_from(race, 0, 80, -3, 20);
    cruise_from(race, 1, lap() + 10, 3, 35);
    cruise_from(race, 2, lap() + 50, 0, 35);
    scene_step(race);
    CHECK(scene_car(race, 0)->blue_flag);
    CHECK(!scene_car(race, 1)->blue_flag && !scene_car(race, 2)->blue_flag);
    scene_run(race, 8);
    CHECK(!scene_car(race, 0)->blue_flag);
    CHECK_INT(game_figures(race->game).overtakes, 0);
    scene_close(race);
}

void a_lapped_car_finishes_at_its_next_crossing(void) {
    scene *race = scene_open(&(scene_def){.cars = 3});
    cruise_from(race, 0, 3 * lap() - 10, 0, 20);
    cruise_from(race, 1, 2 * lap() - 40, 3, 20);
    cruise_from(race, 2, 3 * lap() - 120, -3, 40);
    scene_run(race, 2.5f);
    CHECK_INT(game_observe(race->game).phase, GAME_FLAG);
    CHECK_INT(game_figures(race->game).finished, 2);
    CHECK_INT(scene_car(race, 1)->timing.laps, 2);
    CHECK_INT(scene_car(race, 1)->place, 3);
    scene_run(race, 6);
    CHECK_INT(game_observe(race->game).phase, GAME_OVER);
    CHECK(scene_car(race, 2)->distance > scene_car(race, 0)->distance);
    CHECK_INT(scene_car(race, 0)->place, 1);
    CHECK_INT(scene_car(race, 2)->place, 2);
    CHECK_INT(game_figures(race->game).overtakes, 0);
    scene_close(race);
}

void a_race_ends_though_a_car_never_finishes(void) {
    scene *race = scene_open(&(scene_def){.cars = 2, .laps = 1});
    race->tuning.race.patience = 5;
    scene_retune(race);
    cruise_from(race, 0, lap() - 20, 0, 20);
    scene_put(race, 1, 800, 0, 0);
    scene_run(race, 7.8f);
    CHECK(!game_figures(race->game).over);
    scene_run(race, 0.4f);
    CHECK(game_figures(race->game).over);
    CHECK_INT(game_figures(race->game).finished, 1);
    scene_close(race);

    race = scene_open(&(scene_def){.on_grid = true});
    race->tuning.race.abandon = 10;
    scene_retune(race);
    scene_run(race, 12);
    CHECK(!game_figures(race->game).over);
    scene_run(race, 4);
    CHECK(game_figures(race->game).over);
    CHECK_INT(game_figures(race->game).finished, 0);
    scene_close(race);
}

static float along_lane(const scene *race, uint32_t car) {
    const lam_car_motion *motion = &scene_car(race, car)->motion;
    return lam_racetrack_find(scene_stadium()->pits.lane, motion->position, motion->velocity).along;
}

void the_limiter_holds_a_car_in_the_pit_lane_and_places_lost_there_are_no_passes(void) {
    const circuit_pits *pits = &scene_stadium()->pits;
    REQUIRE(pits->lane != NULL);
    scene *race = scene_open(&(scene_def){.cars = 2});
    scene_put(race, 0, pits->entry, 3 * pits->side, 28);
    race->pilots[0] = (scene_pilot){true, true, 33};
    cruise_from(race, 1, pits->entry - 20, -3 * pits->side, 33);
    float fastest = 0;
    for (int tick = 0; tick < 2000 && along_lane(race, 0) < pits->limit_to; tick++) {
        fastest =
            along_lane(race, 0) < pits->limit_from ? 0 : lam_max(fastest, scene_speed(race, 0));
        scene_step(race);
    }
    CHECK_NEAR(fastest, race->tuning.model.pit_speed, 1);
    CHECK_INT(scene_car(race, 0)->pit, GAME_PIT_IN);
    CHECK_INT(scene_car(race, 0)->place, 2);
    scene_cruise(race, 1, 20, -3 * pits->side);
    for (int tick = 0; tick < 900 && scene_car(race, 0)->pit != GAME_ON_TRACK; tick++) {
        scene_step(race);
    }
    CHECK(scene_speed(race, 0) > race->tuning.model.pit_speed + 2);
    CHECK_INT(scene_car(race, 0)->pit, GAME_ON_TRACK);
    CHECK_INT(game_figures(race->game).overtakes, 0);
    CHECK_INT(game_figures(race->game).stops, 0);
    CHECK_NEAR(scene_car(race, 0)->penalty, 0, 0);
    scene_close(race);
}

static void roll_into_box(scene *race, uint32_t car, uint32_t team, float short_by, float speed) {
    const circuit_slot *box = &scene_stadium()->pits.boxes[team];
    const lam_vec2 facing = lam_vec2_from_angle(box->heading);
    const lam_vec2 position = lam_vec2_advance(box->position, facing, -short_by);
    game_place_car(race->game, car,
                   (lam_car_motion){position, lam_vec2_scale(facing, speed), box->heading},
                   lam_racetrack_find(scene_stadium()->track, position, facing).along);
    scene_run(race, 0.1f);
}

void a_crew_catches_its_own_car_holds_it_and_releases_it_once(void) {
    scene *race = scene_open(&(scene_def){.cars = 4});
    const game_car *car = scene_car(race, 0);
    game_fit_tyres(race->game, 0, GAME_SLICKS, 0.7f);
    roll_into_box(race, 0, 1, 0, 0);
    CHECK_INT(car->pit, GAME_PIT_IN);
    roll_into_box(race, 0, 0, 0, 10);
    CHECK_INT(car->pit, GAME_PIT_IN);
    roll_into_box(race, 0, 0, -2, 3);
    CHECK_INT(car->pit, GAME_PIT_SERVICE);
    roll_into_box(race, 1, 0, 3.5f, 0);
    CHECK_INT(scene_car(race, 1)->pit, GAME_PIT_IN);

    race->controls.cars[0] = (game_car_controls){{.throttle = 1}, GAME_WETS};
    scene_run(race, race->tuning.model.pit_seconds - 0.3f);
    CHECK_NEAR(scene_speed(race, 0), 0, 1e-3);
    CHECK(car->wear >= 0.7f);
    scene_run(race, 0.5f);
    CHECK_INT(car->pit, GAME_PIT_OUT);
    CHECK_INT(car->tyres, GAME_WETS);
    CHECK_NEAR(car->wear, 0, 1e-3);
    CHECK(scene_speed(race, 0) > 1);
    CHECK_INT(scene_car(race, 1)->pit, GAME_PIT_SERVICE);
    CHECK_INT(car->stops, 1);
    CHECK_INT(race->events[GAME_EVENT_RELEASE], 1);
    scene_close(race);
}
