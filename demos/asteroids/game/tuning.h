/* The numbers of the arcade rules, and its waves. data/tuning.yaml and data/waves.yaml give each
 * its value and meaning, and tuning.c its range.
 */
#ifndef ASTEROIDS_GAME_TUNING_H
#define ASTEROIDS_GAME_TUNING_H

#include "model.h"

#include <lamina/base/form.h>

typedef struct game_ship_tuning {
    float radius, thrust, drag, speed, turn;
} game_ship_tuning;

typedef struct game_gun_tuning {
    float rate, speed, life;
    uint32_t shots;
} game_gun_tuning;

typedef struct game_power_tuning {
    float soonest, latest, stay, lasts, radius, speed, rapid, spread;
    uint32_t pierce, points;
} game_power_tuning;

typedef struct game_visit_tuning {
    float soonest, latest, stay, shot_speed, shot_life;
} game_visit_tuning;

typedef struct game_saucer_tuning {
    float radius, speed, acceleration, reload;
    uint32_t hits, points;
} game_saucer_tuning;

typedef struct game_planet_tuning {
    float radius;
} game_planet_tuning;

typedef struct game_tuning {
    bool assist;
    uint32_t lives, extra_life, rock_points;
    float respawn, invulnerable, hyperspace, wave_pause;
    game_ship_tuning ship;
    game_gun_tuning gun;
    game_power_tuning power;
    game_visit_tuning saucer;
    game_saucer_tuning dancer, hunter, lurker;
    game_planet_tuning planet;
} game_tuning;

const lam_form *game_tuning_form(void);

/* Puts in the gauntlet's own ship, gun and scoring. */
void game_tuning_fit_gauntlet(game_tuning *tuning);

enum {
    GAME_MAX_WAVES = 100
};

typedef struct game_wave {
    uint32_t rocks[MODEL_LARGEST_ROCK]; /* how many of each size, from the smallest */
    float slowest, fastest;
    uint32_t saucers; /* a bit for each game_saucer_kind */
} game_wave;

typedef struct game_waves {
    const game_wave *items;
    uint32_t count;
} game_waves;

const lam_form *game_waves_form(void);

/* A document's `check`, which refuses waves that the field cannot hold. */
void game_waves_check(void *user, lam_draft *draft, void *document);

#endif
