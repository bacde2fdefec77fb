/* Chipmunk's space. Buildings are its static boxes; shots and thrown units are its moving bodies.
 * The bodies are set from the game's state in each tick and no contact outlasts one, so a space
 * that is rebuilt from a save goes on as the first would have. */
#ifndef RTS_GAME_PHYSICS_H
#define RTS_GAME_PHYSICS_H

#include "state.h"

typedef struct game_physics game_physics;

typedef struct physics_flyer {
    lam_vec2 position, velocity;
    float radius;
    uint32_t stopped_by; /* a bit for each player whose buildings are in its way */
    uint32_t owner;      /* the caller's */
    uint32_t hit;        /* the first building that it met in the step, or 0 */
} physics_flyer;

bool physics_open(game_session *game);
void physics_close(game_session *game);

/* Makes the space anew from the state. */
void physics_rebuild(game_session *game);

void physics_add_building(game_session *game, const game_thing *building);
void physics_remove_building(game_session *game, const game_thing *building);

/* Room for every shot and every unit. */
physics_flyer *physics_flyers(const game_session *game);

/* Moves the first `count` flyers through one tick. With none it costs nothing. */
void physics_step(game_session *game, uint32_t count);

/* Finds the buildings within `radius` of a point, and returns how many: their ids, in order. */
uint32_t physics_burst(game_session *game, lam_vec2 center, float radius, const uint32_t **ids);

#endif
