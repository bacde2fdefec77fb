/* The characters, shots and prizes, drawn between ticks in the poses that their minds give. */
#ifndef PLATFORMER_VIEW_ACTORS_H
#define PLATFORMER_VIEW_ACTORS_H

#include "stage.h"

typedef struct view_actor {
    game_thing thing;
    lam_vec2 before; /* its position in the tick before the last */
    float squash;    /* the share by which it is wider and lower, dying away */
    float flash;     /* from 1, white, to 0 */
} view_actor;

/* By rising id, so the hero is the first. Start from zeros. */
typedef struct view_actors {
    view_actor all[GAME_MAX_THINGS];
    uint32_t count;
    float since_death; /* seconds */
} view_actors;

void actors_watch(view_actors *actors, const game_observation *seen);

/* What comes out of the tiles is drawn before them, and the rest after. */
void actors_draw_behind(const view_actors *actors, const view_stage *stage);
void actors_draw(const view_actors *actors, const view_stage *stage);

/* The middle of its box in this frame. */
static inline lam_vec2 actors_place(const view_actor *actor, const view_stage *stage) {
    return stage_between(actor->before, actor->thing.body.position, stage->share);
}

#endif
