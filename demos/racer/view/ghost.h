/* The player's best lap of this race, driven again beside the present one. */
#ifndef RACER_VIEW_GHOST_H
#define RACER_VIEW_GHOST_H

#include "stage.h"

typedef struct ghost_sample {
    stage_place place;
    float seconds; /* into the lap */
} ghost_sample;

typedef struct ghost_lap {
    ghost_sample *samples;
    uint32_t count, capacity;
    bool whole; /* it was seen from its start */
} ghost_lap;

/* Start from zero. */
typedef struct view_ghost {
    ghost_lap current, best;
    float best_seconds;
    uint32_t laps; /* that the player had completed at the last look */
} view_ghost;

/* After each tick. A lap for which there is no memory is not kept. */
void ghost_watch(view_ghost *ghost, const game_observation *seen);
void ghost_release(view_ghost *ghost);

/* Where it is so long into a lap. False if there is none, or it has finished. */
bool ghost_find(const view_ghost *ghost, float seconds, stage_place *place);

#endif
