/* Sparks, debris, shock rings, score pop-ups and the shaking of the screen. Start it zeroed. */
#ifndef ASTEROIDS_VIEW_EFFECTS_H
#define ASTEROIDS_VIEW_EFFECTS_H

#include "stage.h"

#include <lamina/base/random.h>

enum {
    EFFECTS_CAPACITY = 1024 /* then the oldest give way */
};

typedef enum effects_shape {
    EFFECTS_SPARK,
    EFFECTS_SHARD,
    EFFECTS_RING,
    EFFECTS_INWARD_RING,
    EFFECTS_FLASH,
    EFFECTS_WORDS,
} effects_shape;

typedef struct effects_particle {
    effects_shape shape;
    lam_vec2 position, velocity;
    lam_color color;
    float size;
    float life; /* seconds */
    float age;
    float spin;
    uint32_t points; /* that the words show, if any */
    char words[16];
} effects_particle;

typedef struct view_effects {
    effects_particle particles[EFFECTS_CAPACITY];
    uint32_t next;
    lam_random dice;
    float shake; /* in field units */
} view_effects;

/* Moves everything on by a tick, then adds what that tick's events call for. */
void effects_watch(view_effects *effects, const game_observation *seen);

/* One tick's embers from the ship's main engine. */
void effects_add_exhaust(view_effects *effects, const game_thing *ship);

void effects_draw(const view_effects *effects, const view_stage *stage);

/* How far to move the camera. */
lam_vec2 effects_shake(const view_effects *effects, const view_stage *stage);

#endif
