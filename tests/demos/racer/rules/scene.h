/* A staged race under the game's own files, with no minds. Any failure ends the test's case.
 *
 *     scene *race = scene_open(&(scene_def){.cars = 2});
 *     scene_put(race, 0, 100, 0, 30);
 *     scene_cruise(race, 0, 30, 0);
 *     scene_run(race, 2);
 *     CHECK_NEAR(scene_car(race, 0)->distance, 160, 1);
 *     scene_close(race);
 */
#ifndef TESTS_RACER_SCENE_H
#define TESTS_RACER_SCENE_H

#include "racer/documents.h"

/* The stadium runs anticlockwise, with the line in the middle of a straight that heads along +x. */
#define SCENE_STRAIGHT 600.0f
#define SCENE_RADIUS 80.0f
#define SCENE_HALF_WIDTH 7.0f

/* Each is laid out once, and lasts as long as the program. */
const game_circuit *scene_stadium(void);
const game_circuit *scene_eight(void); /* with a bridge */

typedef struct scene_def {
    const game_circuit *circuit; /* the stadium */
    uint32_t cars;               /* 1 */
    uint32_t laps;               /* 3 */
    uint64_t seed;
    bool trial;
    game_weather weather;
    bool on_grid; /* leaves the lights to run */
} scene_def;

/* Follows the centre line at an offset, or the pit lane's. It slows for nothing. */
typedef struct scene_pilot {
    bool on, in_lane;
    float speed, across;
} scene_pilot;

typedef struct scene {
    lam_data *data;
    game_tuning tuning; /* change it, and call scene_retune() */
    game_session *game;
    game_controls controls; /* of cars with no pilot; they stand until changed */
    scene_pilot pilots[GAME_MAX_CARS];
    uint32_t events[GAME_EVENT_FINISH + 1]; /* how many of each kind so far */
} scene;

scene *scene_open(const scene_def *def);
void scene_close(scene *race);
void scene_retune(scene *race);

const game_car *scene_car(const scene *race, uint32_t car);
float scene_speed(const scene *race, uint32_t car);

/* Puts a car on the track, heading along it. `distance` counts whole laps too. */
void scene_put(scene *race, uint32_t car, float distance, float across, float speed);
void scene_cruise(scene *race, uint32_t car, float speed, float across);

void scene_step(scene *race);
void scene_run(scene *race, float seconds);

uint64_t scene_hash(const scene *race);

#endif
