/* The Chipmunk space. It moves every thing, finds what touches the ship, bounces things off the
 * planet and traces shots. After each step its results are rounded to floats and become the state.
 */
#ifndef ASTEROIDS_GAME_PHYSICS_H
#define ASTEROIDS_GAME_PHYSICS_H

#include "state.h"

/* Makes a space that holds the things of the state. */
void physics_open(game_session *game);
void physics_close(game_session *game);

void physics_add(game_session *game, game_thing *thing);
void physics_remove(game_session *game, const game_thing *thing);

/* Tells the space that the rules changed a thing's motion, or moved it to another index. */
void physics_update(game_session *game, game_thing *thing);

/* Moves everything by one tick, and sets `touches_ship` and `bounced`. */
void physics_step(game_session *game);

/* The share of the step just taken at which a shot met a target, or a negative number. */
float physics_trace(game_session *game, const game_thing *shot, const game_thing *target);

#endif
