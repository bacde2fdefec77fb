/* What the location layer is told of a level, under the names that minds use. */
#ifndef PLATFORMER_AI_PLACES_H
#define PLATFORMER_AI_PLACES_H

#include "minds.h"

#define PLACES_HERO_TRAIL "hero_trail" /* over all his lives in this level */
#define PLACES_FOE_TRAIL "foe_trail"   /* of the foes that the player has seen */

/* The files of data/objects/. */
typedef enum places_kind {
    PLACES_COIN,
    PLACES_BLOCK,
    PLACES_BRICK,
    PLACES_POWER_UP,
    PLACES_KINDS
} places_kind;

typedef struct places_objects {
    lam_archetype kinds[PLACES_KINDS];
} places_objects;

/* Gives each coin, block, brick and power-up on the screen its smart object, and removes the rest.
 * It is given nothing but the player's sight. */
lam_status places_mirror_objects(const places_objects *objects, lam_world *world,
                                 const game_sight *sight);

#endif
