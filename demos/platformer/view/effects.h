/* Dust, sparks, beaten foes, and the shaking of the screen. */
#ifndef PLATFORMER_VIEW_EFFECTS_H
#define PLATFORMER_VIEW_EFFECTS_H

#include "stage.h"

enum {
    EFFECTS_MAX_PARTICLES = 256, /* a new one replaces the oldest */
};

typedef struct effects_particle {
    art_clip clip;  /* played once over its life; or, with no tag, the atlas's first frame */
    lam_vec2 place; /* this and the velocity are those at its birth */
    lam_vec2 velocity;
    float gravity;
    float spin;
    float born, life; /* seconds */
    lam_sprite style;
} effects_particle;

/* Start from zeros. */
typedef struct view_effects {
    effects_particle particles[EFFECTS_MAX_PARTICLES];
    uint32_t count; /* ever */
    lam_random random;
    float quake; /* tiles, dying away */
} view_effects;

/* After a tick. The stage has no canvas then. */
void effects_watch(view_effects *effects, const view_stage *stage);

void effects_draw(const view_effects *effects, const view_stage *stage);

/* How far the picture is thrown. */
lam_vec2 effects_shake(const view_effects *effects, float seconds);

#endif
