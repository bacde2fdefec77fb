/* `--difficulty adaptive`: the other drivers' skill follows the player's pace. A round is a sector,
 * scored by the timing screen against the middle of the field. */
#ifndef RACER_AI_HANDICAP_H
#define RACER_AI_HANDICAP_H

#include "assembly.h"

#include <lamina/techniques/learn/difficulty.h>

typedef struct handicap {
    lam_difficulty difficulty;
    float skills[GAME_MAX_CARS];  /* of each driver, at `normal` */
    bool pitted[CIRCUIT_SECTORS]; /* the player's latest time for it says nothing of pace */
} handicap;

/* Once the drivers are loaded, at `normal`. It changes none of them. */
lam_status handicap_begin(handicap *field, const assembly *minds, lam_error *error);

/* After each tick: judges the player, and gives the other drivers their skill. */
lam_status handicap_observe(handicap *field, assembly *minds, const game_observation *seen,
                            lam_error *error);

void handicap_transfer(handicap *field, lam_archive *archive);

#endif
