/* The pit wall's calls and team orders, and the stop itself. */
#include "stage.h"
#include "support/harness.h"

#include <lamina/core/fact.h>

/* The distance raced, on the first lap, at so many metres before the pit lane. */
static float before_pits(const stage *scene, float metres) {
    REQUIRE(scene->circuit->pits.lane != NULL);
    return lam_racetrack_wrap(scene->circuit->track, scene->circuit->pits.entry - metres);
}

static void approach(stage *scene, uint32_t car, float metres, game_tyres tyres, float wear) {
    game_fit_tyres(scene->game, car, tyres, wear);
    stage_place(scene, car, (stage_spot){before_pits(scene, metres), 0, 20});
}

static const char *call_for(game_weather weather, game_tyres tyres, float wear, uint32_t laps) {
    stage *scene = stage_open(&(stage_def){.laps = laps, .weather = weather});
    approach(scene, 0, 400, tyres, wear);
    stage_play(scene, 2);
    const char *call = assembly_radio(scene->minds, 0);
    stage_close(scene);
    return call;
}

static void the_wall_calls_a_stop_only_when_it_pays(void) {
    CHECK_TEXT(call_for(GAME_WEATHER_DRY, GAME_SLICKS, 0, 4), "");
    CHECK_CONTAINS(call_for(GAME_WEATHER_DRY, GAME_SLICKS, 1, 14), "slicks");
    CHECK_TEXT(call_for(GAME_WEATHER_DRY, GAME_SLICKS, 1, 2), "");
    CHECK_CONTAINS(call_for(GAME_WEATHER_WET, GAME_SLICKS, 0, 14), "wets");
    CHECK_TEXT(call_for(GAME_WEATHER_WET, GAME_WETS, 0, 4), "");
    CHECK_CONTAINS(call_for(GAME_WEATHER_DRY, GAME_WETS, 0.5f, 14), "slicks");
}

/* The driver is shown a dry road, and a forecast that the game's own weather does not have. */
static void the_wall_heeds_the_forecast(void) {
    stage *scene = stage_open(&(stage_def){.laps = 14});
    approach(scene, 0, 400, GAME_SLICKS, 1);
    for (uint32_t tick = 0; tick < 2 * MODEL_TICK_RATE; tick++) {
        scene->seen.wetness = 0.2f;
        scene->seen.rain_ahead = 1;
        CHECK_INT(assembly_observe(scene->minds, &scene->seen, NULL), LAM_OK);
        stage_step(scene);
    }
    CHECK_CONTAINS(assembly_radio(scene->minds, 0), "wets");
    stage_close(scene);
}

static void the_wear_of_a_lap_is_measured(void) {
    stage *scene = stage_open(&(stage_def){.laps = 9, .on_grid = true});
    const game_car *car = &scene->seen.cars[0];
    while (car->distance < scene->circuit->pits.entry - 100) {
        stage_step(scene);
    }
    const lam_world *world = assembly_world(scene->minds);
    const lam_agent driver = assembly_agent(scene->minds, 0);
    const lam_fact stint = lam_fact_find(world, "stint");
    const lam_table *table = lam_fact_inspect(world, driver, stint).table;
    const float *gains_and_duty = lam_fact_get(world, driver, stint, table);
    CHECK_TEXT(table->fields[2].name, "duty");
    const float life = scene->seen.rules->compounds[GAME_SLICKS].life;
    CHECK_NEAR(gains_and_duty[2], car->wear * life / car->distance, 0.1);
    stage_close(scene);
}

static float race_time(bool with_wall) {
    stage *scene = stage_open(&(stage_def){.laps = 6, .weather = GAME_WEATHER_WET});
    CHECK_INT(assembly_switch_layer(scene->minds, "strategy", with_wall), LAM_OK);
    approach(scene, 0, 400, GAME_SLICKS, 0.5f);
    while (scene->seen.cars[0].timing.finished == 0 && scene->seen.clock < 600) {
        stage_step(scene);
    }
    CHECK_INT(scene->seen.cars[0].stops, with_wall);
    const float seconds = scene->seen.clock;
    stage_close(scene);
    return seconds;
}

static void a_called_stop_does_pay(void) {
    CHECK_BETWEEN(race_time(false) - race_time(true), 1, 200);
}

static void a_stop_keeps_to_the_lane_and_the_limit(void) {
    stage *scene = stage_open(&(stage_def){.laps = 14, .weather = GAME_WEATHER_WET});
    const circuit_pits *pits = &scene->circuit->pits;
    approach(scene, 0, 400, GAME_SLICKS, 0.5f);
    REQUIRE(stage_play_until(scene, 0, "pit", 25));
    float fastest = 0;
    uint32_t off_tarmac = 0;
    while (stage_is(scene, 0, "pit") && scene->seen.clock < 90) {
        stage_step(scene);
        const game_car *car = &scene->seen.cars[0];
        const float along =
            lam_racetrack_find(pits->lane, car->motion.position, (lam_vec2){0}).along;
        if (car->pit != GAME_ON_TRACK && along > pits->limit_from && along < pits->limit_to) {
            fastest = lam_max(fastest, stage_speed(scene, 0));
        }
        off_tarmac += car->surface == MODEL_GRASS;
    }
    CHECK_NEAR(fastest, scene->seen.rules->pit_speed, 1);
    CHECK_INT(off_tarmac, 0);
    CHECK_INT(scene->seen.cars[0].stops, 1);
    CHECK_INT(scene->seen.cars[0].tyres, GAME_WETS);
    CHECK(stage_play_until(scene, 0, "race", 10));
    CHECK_TEXT(assembly_radio(scene->minds, 0), "");
    stage_close(scene);
}

static void a_whole_field_changes_tyres_without_stacking_or_touching(void) {
    stage *scene = stage_open(&(stage_def){.cars = 8, .laps = 20, .weather = GAME_WEATHER_WET});
    for (uint32_t car = 0; car < 8; car++) {
        approach(scene, car, 400 + 18 * (float)car, GAME_SLICKS, 0.3f);
    }
    uint32_t stacked = 0;
    uint32_t done = 0;
    while (done < 8 && scene->seen.clock < 240) {
        stage_step(scene);
        done = 0;
        for (uint32_t car = 0; car < 8; car++) {
            const game_car *seen = &scene->seen.cars[car];
            stacked += seen->pit == GAME_PIT_IN &&
                       scene->seen.cars[stage_mate(scene, car)].pit == GAME_PIT_SERVICE;
            done += seen->tyres == GAME_WETS && !stage_is(scene, car, "pit");
        }
    }
    CHECK_INT(done, 8);
    CHECK_INT(stacked, 0);
    CHECK_INT(game_figures(scene->game).stops, 8);
    CHECK_INT(game_figures(scene->game).contacts, 0);
    stage_close(scene);
}

static void place_in_lane(stage *scene, uint32_t car, float along, float speed) {
    const circuit_pits *pits = &scene->circuit->pits;
    const lam_racetrack_section section = lam_racetrack_section_at(pits->lane, along);
    const lam_car_motion motion = {section.center, lam_vec2_scale(section.direction, speed),
                                   lam_vec2_angle(section.direction)};
    game_place_car(scene->game, car, motion, pits->entry + along);
    stage_observe(scene);
}

static void a_car_that_comes_in_behind_its_mate_queues(void) {
    stage *scene = stage_open(&(stage_def){.cars = 8, .laps = 14});
    const uint32_t mate = stage_mate(scene, 0);
    const float limit_from = scene->circuit->pits.limit_from;
    place_in_lane(scene, 0, limit_from, 10);
    place_in_lane(scene, mate, limit_from - 12, 10);
    stage_clear_but(scene, 0, mate);
    while (scene->seen.cars[mate].pit != GAME_PIT_OUT && scene->seen.clock < 40) {
        stage_step(scene);
    }
    CHECK_INT(scene->seen.cars[0].stops, 1);
    CHECK_INT(scene->seen.cars[mate].stops, 1);
    CHECK_INT(scene->seen.cars[0].contacts, 0);
    stage_close(scene);
}

static void a_human_who_parks_in_the_lane_holds_nobody_up(void) {
    for (int across = -1; across <= 2; across += 3) {
        stage *scene = stage_open(&(stage_def){.cars = 4, .laps = 14});
        const circuit_pits *pits = &scene->circuit->pits;
        const uint32_t human = scene->seen.player;
        const uint32_t car = stage_rival(scene, human);
        const float along = pits->boxes[GAME_MAX_TEAMS - 2].along;
        place_in_lane(scene, human, along, 0);
        lam_car_motion motion = scene->seen.cars[human].motion;
        motion.position = lam_racetrack_position(
            pits->lane, (lam_racetrack_spot){along, pits->side * (float)across});
        game_place_car(scene->game, human, motion, scene->seen.cars[human].distance);
        scene->seat.human = true;
        place_in_lane(scene, car, pits->limit_from - 10, 10);
        stage_clear_but(scene, human, car);
        CHECK(stage_play_until(scene, car, "recover", 35));
        CHECK_INT(scene->seen.cars[car].contacts, 0);
        stage_close(scene);
    }
}

static void a_driver_who_stalls_in_the_lane_holds_nobody_up(void) {
    static const char *const layers[] = {"behavior", "motion"};
    for (uint32_t i = 0; i < LAM_COUNT(layers); i++) {
        stage *scene = stage_open(&(stage_def){.cars = 4, .laps = 14});
        const circuit_pits *pits = &scene->circuit->pits;
        const uint32_t car = stage_rival(scene, scene->seen.player);
        CHECK_INT(assembly_switch_layer(scene->minds, layers[i], false), LAM_OK);
        place_in_lane(scene, scene->seen.player, pits->boxes[GAME_MAX_TEAMS - 2].along, 0);
        place_in_lane(scene, car, pits->limit_from - 10, 10);
        stage_clear_but(scene, scene->seen.player, car);
        CHECK(stage_play_until(scene, car, "recover", 35));
        CHECK_INT(scene->seen.cars[car].contacts, 0);
        stage_close(scene);
    }
}

/* The driver has been called in, and a car stands on its way to the lane. */
static void a_car_parked_on_the_way_in_holds_nobody_up(void) {
    for (int before = 20; before <= 80; before += 60) {
        for (int across = 2; across <= 6; across += 3) {
            stage *scene =
                stage_open(&(stage_def){.cars = 2, .laps = 14, .weather = GAME_WEATHER_WET});
            const uint32_t car = 1 - scene->seen.player;
            scene->seat.human = true;
            stage_place(scene, scene->seen.player,
                        (stage_spot){before_pits(scene, (float)before),
                                     scene->circuit->pits.side * (float)across});
            approach(scene, car, 200, GAME_SLICKS, 0);
            stage_play(scene, 35);
            CHECK(scene->seen.cars[car].distance > scene->circuit->pits.entry + 60);
            CHECK_INT(scene->seen.cars[car].contacts, 0);
            stage_close(scene);
        }
    }
}

static void a_car_parked_at_the_entry_holds_nobody_up(void) {
    for (int along = -10; along <= 30; along += 20) {
        stage *scene = stage_open(&(stage_def){.cars = 2, .laps = 14, .weather = GAME_WEATHER_WET});
        const uint32_t car = 1 - scene->seen.player;
        scene->seat.human = true;
        place_in_lane(scene, scene->seen.player, (float)along, 0);
        approach(scene, car, 200, GAME_SLICKS, 0);
        REQUIRE(stage_play_until(scene, car, "pit", 20));
        stage_play(scene, 25);
        CHECK(scene->seen.cars[car].distance > scene->circuit->pits.entry + 60);
        CHECK_INT(scene->seen.cars[car].contacts, 0);
        stage_close(scene);
    }
}

static void a_car_that_cannot_be_served_drives_through(void) {
    for (uint32_t finished = 0; finished < 2; finished++) {
        stage *scene = stage_open(&(stage_def){.cars = 2, .laps = 1});
        const circuit_pits *pits = &scene->circuit->pits;
        const float box = pits->boxes[scene->seen.entries[0].team].along;
        if (finished) {
            stage_place(scene, 0,
                        (stage_spot){lam_racetrack_length(scene->circuit->track) - 5, 0, 20});
            stage_play(scene, 1);
        }
        place_in_lane(scene, 0, finished ? box - 40 : box, 0);
        CHECK(stage_play_until(scene, 0, "recover", 25));
        CHECK_INT(scene->seen.cars[0].stops, 0);
        stage_close(scene);
    }
}

/* Returns the seconds from the end of its service until it moves. */
static float release(bool with_traffic) {
    stage *scene = stage_open(&(stage_def){.cars = 8, .laps = 14});
    const circuit_pits *pits = &scene->circuit->pits;
    uint32_t car = 0; /* that has the last box */
    for (uint32_t other = 0; other < 8; other++) {
        const game_entry *entries = scene->seen.entries;
        car = pits->boxes[entries[other].team].along > pits->boxes[entries[car].team].along ? other
                                                                                            : car;
    }
    const float box = pits->boxes[scene->seen.entries[car].team].along;
    place_in_lane(scene, car, box - 30, 10);
    stage_clear_but(scene, car, car);
    while (!(scene->seen.cars[car].pit == GAME_PIT_SERVICE &&
             scene->seen.cars[car].service_left < 0.2f)) {
        stage_step(scene);
        REQUIRE(scene->seen.clock < 30);
    }
    if (with_traffic) {
        place_in_lane(scene, stage_rival(scene, car), box - 10, 8);
    }
    const float served = scene->seen.clock;
    while (stage_speed(scene, car) < 1 && scene->seen.clock < 40) {
        stage_step(scene);
    }
    const float waited = scene->seen.clock - served;
    stage_play(scene, 5);
    CHECK_INT(scene->seen.cars[car].contacts, 0);
    stage_close(scene);
    return waited;
}

static void a_release_waits_for_a_clear_lane(void) {
    CHECK_BETWEEN(release(false), 0.2, 0.8);
    CHECK_BETWEEN(release(true), 1.2, 4);
}

/* Two team-mates nose to tail, the one in front with tyres so worn. */
static stage *mates(float wear, uint32_t *front, uint32_t *back) {
    stage *scene = stage_open(&(stage_def){.cars = 8, .laps = 2});
    *front = scene->seen.player;
    *back = stage_mate(scene, *front);
    stage_set_trait(scene, *front, "skill", 0.9f);
    stage_set_trait(scene, *back, "skill", 0.92f);
    stage_set_trait(scene, *front, "mistakes", 0);
    stage_set_trait(scene, *back, "aggression", 1);
    game_fit_tyres(scene->game, *front, GAME_SLICKS, wear);
    stage_place(scene, *front, (stage_spot){620, 0, 25});
    stage_place(scene, *back, (stage_spot){605, 0, 25});
    stage_clear_but(scene, *front, *back);
    stage_play(scene, 1);
    return scene;
}

static void team_mates_of_like_pace_hold_station(void) {
    uint32_t front = 0;
    uint32_t back = 0;
    stage *scene = mates(0, &front, &back);
    CHECK_TEXT(assembly_radio(scene->minds, back), "Hold station");
    uint32_t fights = 0;
    for (uint32_t tick = 0; tick < 30 * MODEL_TICK_RATE; tick++) {
        stage_step(scene);
        fights += stage_is(scene, back, "pass") || stage_is(scene, front, "defend");
    }
    CHECK_INT(fights, 0);
    CHECK(scene->seen.cars[front].distance > scene->seen.cars[back].distance);
    stage_close(scene);
}

static void a_clearly_faster_mate_is_let_by(void) {
    uint32_t front = 0;
    uint32_t back = 0;
    stage *scene = mates(0.8f, &front, &back);
    CHECK_CONTAINS(assembly_radio(scene->minds, front), "Let your team-mate by");
    CHECK(stage_play_until(scene, front, "yield", 2));
    stage_play(scene, 20);
    CHECK(scene->seen.cars[back].distance > scene->seen.cars[front].distance);
    CHECK_INT(scene->seen.cars[front].contacts, 0);
    stage_close(scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(the_wall_calls_a_stop_only_when_it_pays),
        TEST(the_wall_heeds_the_forecast),
        TEST(the_wear_of_a_lap_is_measured),
        TEST(a_called_stop_does_pay),
        TEST(a_stop_keeps_to_the_lane_and_the_limit),
        TEST(a_whole_field_changes_tyres_without_stacking_or_touching),
        TEST(a_car_that_comes_in_behind_its_mate_queues),
        TEST(a_human_who_parks_in_the_lane_holds_nobody_up),
        TEST(a_driver_who_stalls_in_the_lane_holds_nobody_up),
        TEST(a_car_parked_on_the_way_in_holds_nobody_up),
        TEST(a_car_parked_at_the_entry_holds_nobody_up),
        TEST(a_car_that_cannot_be_served_drives_through),
        TEST(a_release_waits_for_a_clear_lane),
        TEST(team_mates_of_like_pace_hold_station),
        TEST(a_clearly_faster_mate_is_let_by),
    };
    return test_run(cases, LAM_COUNT(cases));
}
