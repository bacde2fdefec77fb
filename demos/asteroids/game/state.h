/* What the files of game/ share. */
#ifndef ASTEROIDS_GAME_STATE_H
#define ASTEROIDS_GAME_STATE_H

#include "game.h"

#include <lamina/base/random.h>

/* The distance that anything dangerous keeps from the ship when it appears. */
#define GAME_CLEARANCE 200.0f

/* Timers count ticks. */
typedef struct game_progress {
    uint64_t tick;
    lam_random random;
    game_tally tally;
    uint32_t last_id;
    uint32_t invulnerable;
    game_power power;
    uint32_t power_left;
    uint32_t until_ship, until_jump, until_wave, until_power_up, until_saucer;
    game_saucer_kind next_saucer;
    bool held;
} game_progress;

/* All that is hashed and saved. */
typedef struct game_state {
    game_progress progress;
    uint32_t thing_count, event_count;
    game_thing things[GAME_MAX_THINGS];
    game_event events[GAME_MAX_EVENTS];
} game_state;

/* A thing's part in the Chipmunk space, and what the current tick has done to it. */
typedef struct game_presence {
    struct cpBody *body;
    struct cpShape *shape; /* NULL for a shot */
    bool touches_ship;
    bool bounced;
    bool gone;
} game_presence;

struct game_session {
    lam_allocator allocator;
    game_tuning tuning;
    game_wave waves[GAME_MAX_WAVES];
    uint32_t wave_count;
    bool gauntlet;
    game_state state;
    struct cpSpace *space;
    game_presence presences[GAME_MAX_THINGS]; /* each beside the thing of the same index */
};

static inline game_presence *game_presence_of(game_session *game, const game_thing *thing) {
    return &game->presences[thing - game->state.things];
}

static inline model_motion game_motion_of(const game_thing *thing) {
    return (model_motion){thing->position, thing->velocity, thing->heading};
}

static inline uint32_t game_ticks_in(float seconds) {
    return (uint32_t)(seconds * MODEL_TICK_RATE + 0.5f);
}

/* ---- things.c ---- */

/* Gives it an id and a body. NULL if the field is full. */
game_thing *things_add(game_session *game, game_thing thing);

/* Marks it as gone, and reports why. It keeps its place until things_sweep(). */
void things_end(game_session *game, game_thing *thing, game_event_kind why, uint32_t other,
                uint32_t points);
void things_sweep(game_session *game);

/* The first of a kind that is not gone, or NULL. */
game_thing *things_find(game_session *game, game_kind kind);
game_thing *things_find_saucer(game_session *game, game_saucer_kind kind);
uint32_t things_count(const game_session *game, game_kind kind);

/* `thing` may be NULL. */
void things_report(game_session *game, game_event_kind kind, const game_thing *thing,
                   uint32_t other, uint32_t points);

/* ---- fleet.c: the ship's and saucers' specifications under the current rules ---- */

model_ship fleet_ship(const game_session *game);
model_gun fleet_gun(const game_session *game, game_power power);
model_saucer fleet_saucer(const game_session *game, game_saucer_kind kind);
const game_saucer_tuning *fleet_saucer_tuning(const game_session *game, game_saucer_kind kind);

/* ---- combat.c ---- */

bool combat_can_fire(const game_session *game, const game_thing *ship);
void combat_fire(game_session *game, game_thing *shooter, const model_gun *gun);

/* Steps 4 to 6 of a tick. */
void combat_resolve(game_session *game);

/* ---- arrivals.c: what enters the field, where and when ---- */

void arrivals_begin(game_session *game);
void arrivals_update(game_session *game);
void arrivals_add_ship(game_session *game, float heading, uint32_t reload);

/* A random place, clear of the planet and at least `clearance` from the ship. */
lam_vec2 arrivals_pick_place(game_session *game, float radius, float clearance);

#endif
