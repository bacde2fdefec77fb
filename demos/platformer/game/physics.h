/* Chipmunk's space, which moves the parts and the debris among the tiles. It is made from the state
 * when it is first needed, and may be thrown away at any time. */
#ifndef PLATFORMER_GAME_PHYSICS_H
#define PLATFORMER_GAME_PHYSICS_H

#include "state.h"

#define PHYSICS_DEBRIS_HALF 0.18f

/* No body moves or spins faster, in tiles or radians a second. */
#define PHYSICS_TOP_SPEED 30.0f

typedef struct game_physics game_physics;

/* What the hero does to the parts in one tick. Each part is one more than an index, or 0. */
typedef struct physics_load {
    uint32_t ridden;
    lam_vec2 feet;
    float landing; /* the speed at which he has just come down on it */
    uint32_t pushed;
    float way; /* -1 or 1 */
} physics_load;

game_physics *physics_create(const lam_allocator *allocator);
void physics_destroy(game_physics *physics, const lam_allocator *allocator);

/* Throws the space away. Call it whenever a solid tile, a part or the debris changes otherwise than
 * by physics_step(). */
void physics_close(game_physics *physics);

/* Moves the state's parts and debris on by a tick. */
void physics_step(game_session *game, const physics_load *load);

#endif
