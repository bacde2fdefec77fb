/* A level while it is being read: what the readers of both formats fill in. */
#ifndef PLATFORMER_GAME_LEVEL_PLAN_H
#define PLATFORMER_GAME_LEVEL_PLAN_H

#include "level.h"

typedef struct level_plan {
    lam_draft *draft;
    uint32_t failures; /* the draft's, before this level */
    const char *path;
    const model_breed *breeds;
    uint32_t breed_count;
    game_level *level;
    uint8_t *tiles, *prizes;
    game_spawn *spawns;
    lam_place start_place, finish_place; /* line 0 until the level has named them */
} level_plan;

/* Fill in `draft`, `path` and the breeds first. The title is the file's name until it is set. */
bool level_plan_begin(level_plan *plan, int32_t width, int32_t height);

/* A foe that faces left; or NULL after a fault. */
game_spawn *level_plan_spawn(level_plan *plan, const char *breed, lam_vec2 feet, lam_place place);

/* The first start and the first finish count; another earns a warning. */
void level_plan_start(level_plan *plan, lam_vec2 feet, lam_place place);
void level_plan_finish(level_plan *plan, float x, lam_place place);

/* Supplies the start and the finish if they were not named, and finds the cannons. NULL if there
 * has been any fault. */
const game_level *level_plan_end(level_plan *plan);

#endif
