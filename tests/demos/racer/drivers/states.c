/* The driver's state machine, a scene for each state that does not concern a rival. */
#include "stage.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

static uint32_t contacts(const stage *scene) {
    return game_figures(scene->game).contacts;
}

static void a_driver_reacts_to_the_lights_and_holds_its_lane(void) {
    stage *scene = stage_open(&(stage_def){.cars = 8, .on_grid = true});
    float lanes[8];
    for (uint32_t car = 0; car < 8; car++) {
        lanes[car] = scene->seen.cars[car].spot.across;
    }
    while (scene->seen.phase == GAME_GRID) {
        stage_step(scene);
    }
    stage_play(scene, 0.1f);
    for (uint32_t car = 0; car < 8; car++) {
        CHECK(stage_is(scene, car, "start"));
        CHECK_BETWEEN(stage_speed(scene, car), 0, 0.05);
    }
    stage_play(scene, 3);
    for (uint32_t car = 0; car < 8; car++) {
        CHECK_BETWEEN(stage_speed(scene, car), 5, 30);
        CHECK_NEAR(scene->seen.cars[car].spot.across, lanes[car], 0.5);
    }
    stage_play(scene, 10);
    for (uint32_t car = 0; car < 8; car++) {
        CHECK(!stage_is(scene, car, "start"));
    }
    CHECK_INT(contacts(scene), 0);
    stage_close(scene);
}

static void a_driver_on_the_grass_recovers_and_races_on(void) {
    stage *scene = stage_open(&(stage_def){0});
    stage_place(scene, 0, (stage_spot){750, -11, 5});
    CHECK(stage_play_until(scene, 0, "off_track", 1));
    CHECK(stage_play_until(scene, 0, "recover", 15));
    CHECK(stage_play_until(scene, 0, "race", 10));
    CHECK(stage_margin(scene, 0) > 0);
    stage_close(scene);
}

static void a_driver_who_faces_backward_turns_round(void) {
    stage *scene = stage_open(&(stage_def){0});
    stage_place(scene, 0, (stage_spot){750, 0, 0, LAM_PI});
    CHECK(stage_play_until(scene, 0, "wrong_way", 1));
    CHECK(stage_play_until(scene, 0, "race", 25));
    CHECK(scene->seen.cars[0].distance > 750);
    stage_close(scene);
}

/* Returns the time at which its middle is back on the track. */
static float rejoin(bool with_traffic) {
    stage *scene = stage_open(&(stage_def){.cars = 2});
    stage_place(scene, 0, (stage_spot){800, -9, 0, 0.5f});
    stage_place(scene, 1, (stage_spot){with_traffic ? 670 : 200, 0, 35});
    while (stage_margin(scene, 0) < 0 && scene->seen.clock < 20) {
        stage_step(scene);
    }
    const float back = scene->seen.clock;
    CHECK(!with_traffic || scene->seen.cars[1].distance > scene->seen.cars[0].distance);
    CHECK(stage_play_until(scene, 0, "race", 12));
    CHECK_INT(contacts(scene), 0);
    stage_close(scene);
    return back;
}

static void rejoining_gives_way_to_traffic(void) {
    CHECK_BETWEEN(rejoin(true) - rejoin(false), 1, 8);
}

static void a_parked_car_keeps_no_driver_on_the_grass(void) {
    for (int ahead = 6; ahead <= 18; ahead += 12) {
        for (int across = -9; across <= -3; across += 2) {
            for (int own = -10; own <= -8; own += 2) {
                stage *scene = stage_open(&(stage_def){.cars = 2});
                const uint32_t car = 1 - scene->seen.player;
                scene->seat.human = true;
                stage_place(scene, scene->seen.player,
                            (stage_spot){750 + (float)ahead, (float)across});
                stage_place(scene, car, (stage_spot){750, (float)own});
                while (scene->seen.cars[car].distance < 800 && scene->seen.clock < 40) {
                    stage_step(scene);
                }
                CHECK(scene->seen.cars[car].distance >= 800);
                const bool nose_to_tail = ahead == 6 && abs(across - own) < 2;
                CHECK(nose_to_tail || contacts(scene) == 0);
                stage_close(scene);
            }
        }
    }
}

static void after_the_flag_a_driver_eases_off_at_the_edge(void) {
    stage *scene = stage_open(&(stage_def){.cars = 2, .laps = 1});
    const float length = lam_racetrack_length(scene->circuit->track);
    stage_place(scene, 0, (stage_spot){length - 60, 0, 45});
    stage_place(scene, 1, (stage_spot){200, 0, 30});
    CHECK(stage_play_until(scene, 0, "cool_down", 3));
    const float at_flag = stage_speed(scene, 0);
    stage_play(scene, 4);
    CHECK_BETWEEN(at_flag - stage_speed(scene, 0), 6, 20);
    CHECK_BETWEEN(stage_margin(scene, 0), 0, 2);
    stage_close(scene);
}

/* A flap is a return to a state within half a second of leaving it, other than a pass that is
 * called off. */
static void no_driver_flaps_between_states_in_a_race(void) {
    stage *scene = stage_open(&(stage_def){.seed = 3, .cars = 8, .laps = 2});
    struct {
        const char *state, *before;
        float since;
    } drivers[8] = {0};
    uint32_t changes = 0;
    uint32_t flaps = 0;
    while (scene->seen.phase != GAME_OVER && scene->seen.clock < 200) {
        stage_step(scene);
        for (uint32_t car = 0; car < 8; car++) {
            const char *state = assembly_state(scene->minds, car);
            if (!drivers[car].state || strcmp(state, drivers[car].state) != 0) {
                changes++;
                flaps += drivers[car].before && strcmp(state, drivers[car].before) == 0 &&
                         strcmp(drivers[car].state, "pass") != 0 &&
                         scene->seen.clock - drivers[car].since < 0.49f;
                drivers[car].before = drivers[car].state;
                drivers[car].state = state;
                drivers[car].since = scene->seen.clock;
            }
        }
    }
    CHECK_INT(game_figures(scene->game).finished, 8);
    CHECK(changes >= 24);
    CHECK_INT(flaps, 0);
    stage_close(scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_driver_reacts_to_the_lights_and_holds_its_lane),
        TEST(a_driver_on_the_grass_recovers_and_races_on),
        TEST(a_driver_who_faces_backward_turns_round),
        TEST(rejoining_gives_way_to_traffic),
        TEST(a_parked_car_keeps_no_driver_on_the_grass),
        TEST(after_the_flag_a_driver_eases_off_at_the_edge),
        TEST(no_driver_flaps_between_states_in_a_race),
    };
    return test_run(cases, LAM_COUNT(cases));
}
