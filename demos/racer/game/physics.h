/* The cars as Chipmunk bodies. The state is the truth: each step copies it in and back out, and the
 * space keeps only its cache of contacts.
 */
#ifndef RACER_GAME_PHYSICS_H
#define RACER_GAME_PHYSICS_H

#include "state.h"

typedef struct physics physics;

/* The hardest in the last step. */
typedef struct physics_touch {
    bool happened;
    lam_vec2 position;
    float speed; /* at which the two closed */
} physics_touch;

/* NULL if out of memory. */
physics *physics_create(game_session *game);
void physics_destroy(physics *world);

/* Makes a new space, for the entries as they now are. */
void physics_rebuild(physics *world);

/* Moves each car for a tick, as lam_car_step() would unless it hits something. */
void physics_step(physics *world, const lam_car_forces *forces);

/* `first` is below `second`. */
const physics_touch *physics_touch_between(const physics *world, uint32_t first, uint32_t second);
const physics_touch *physics_touch_of_barrier(const physics *world, uint32_t car);

#endif
