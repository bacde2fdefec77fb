/* The circuit's barriers as Chipmunk shapes. There are thousands, and the space is rebuilt often,
 * so each joins it only when a car comes near.
 */
#ifndef RACER_GAME_WALLS_H
#define RACER_GAME_WALLS_H

#include "circuit.h"

#include <chipmunk/chipmunk.h>

enum {
    WALLS_COLLISION_TYPE = 2
};

typedef struct walls {
    const game_circuit *circuit;
    struct wall *items; /* one for each barrier */
    cpSpatialIndex *index;
} walls;

/* False if out of memory. Close it either way, after walls_withdraw(). */
bool walls_open(walls *all, const game_circuit *circuit, const lam_allocator *allocator);
void walls_close(walls *all, const lam_allocator *allocator);

/* Puts every barrier within `reach` of a point into the space, and says whether there is any. */
bool walls_admit(walls *all, cpSpace *space, cpVect point, cpFloat reach);
void walls_withdraw(walls *all, cpSpace *space);

/* Whether a barrier stops a car that is at `along`, if it would push it in this direction. */
bool walls_stops(const walls *all, const cpShape *shape, float along, cpVect push);

static inline cpVect walls_widen(lam_vec2 vector) {
    return cpv((cpFloat)vector.x, (cpFloat)vector.y);
}

#endif
