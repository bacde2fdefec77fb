/* A race or a staged scene with the real rules and minds, and no window.
 *
 *     stage *scene = stage_open(&(stage_def){.cars = 2});
 *     stage_place(scene, 1, (stage_spot){.distance = 200, .speed = 30});
 *     CHECK(stage_play_until(scene, 0, "pass", 20));
 *     stage_close(scene);
 *
 * Whatever goes wrong, a warning or a failed layer included, fails the test's case.
 */
#ifndef TESTS_RACER_STAGE_H
#define TESTS_RACER_STAGE_H

#include "racer/ai/assembly.h"
#include "racer/documents.h"

typedef struct stage_def {
    uint64_t seed;
    const char *level;              /* the path of a track or a circuit file */
    const lam_racetrack_def *track; /* or points; with neither, stage_track() */
    uint32_t cars, laps;            /* 1; 3 */
    bool trial;
    game_weather weather;     /* dry */
    const char *difficulty;   /* normal */
    const char *brain;        /* of the player's car; layered */
    const char *brain_text;   /* or a file's text, as if it lay in data/drivers */
    const circuit_slick *oil; /* one, in place of the circuit's own */
    uint32_t threads;
    bool on_grid; /* otherwise the lights are out already */
} stage_def;

typedef struct stage {
    lam_draft shelf;
    lam_data *data;
    const game_circuit *circuit;
    game_circuit oiled;
    game_session *game;
    assembly *minds;
    assembly_seat seat;    /* for the test to set */
    game_controls applied; /* in the last tick */
    game_observation seen; /* after it */
} stage;

/* About 1.4 km, anticlockwise and 12 m wide: two long straights, a hairpin and an S. */
const lam_racetrack_def *stage_track(void);

stage *stage_open(const stage_def *def);
void stage_close(stage *scene);

typedef struct stage_spot {
    float distance; /* raced */
    float across;
    float speed; /* the way that it faces */
    float turn;  /* radians from the track's direction */
} stage_spot;

void stage_place(stage *scene, uint32_t car, stage_spot spot);

/* After changing the game by hand. */
void stage_observe(stage *scene);

void stage_step(stage *scene);
void stage_play(stage *scene, float seconds);

/* False if the driver is not in that state within the time. */
bool stage_play_until(stage *scene, uint32_t car, const char *state, float seconds);

/* Sends every other car a long way back, out of the scene. */
void stage_clear_but(stage *scene, uint32_t first, uint32_t second);

/* The other car of a car's team, and a car of another team. */
uint32_t stage_mate(const stage *scene, uint32_t car);
uint32_t stage_rival(const stage *scene, uint32_t car);

/* Metres inside the nearer edge. */
float stage_margin(const stage *scene, uint32_t car);

bool stage_is(const stage *scene, uint32_t car, const char *state);
float stage_speed(const stage *scene, uint32_t car);
float stage_fact(const stage *scene, uint32_t car, const char *name);
void stage_set_trait(stage *scene, uint32_t car, const char *name, float value);

#endif
