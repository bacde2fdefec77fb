/* Asteroids' rules and state, on Chipmunk. The same seed and controls give the same bits.
 *
 *     game_session *game = game_create(&(game_def){.seed = 7, .rules = rules}, &error);
 *     game_step(game, &controls);
 *     const game_observation seen = game_observe(game);
 */
#ifndef ASTEROIDS_GAME_GAME_H
#define ASTEROIDS_GAME_GAME_H

#include "observe.h"
#include "tuning.h"

#include <lamina/base/archive.h>

typedef struct game_session game_session;

/* Both are copied. */
typedef struct game_rules {
    const game_tuning *tuning;
    const game_waves *waves;
} game_rules;

typedef struct game_def {
    uint64_t seed;
    bool gauntlet;
    game_rules rules;
    lam_allocator allocator; /* Chipmunk does not use it */
} game_def;

typedef struct game_tally {
    uint32_t wave, score, lives;
    uint32_t shots; /* fired by the ship */
    uint32_t hits;  /* those that hit something */
    uint32_t deaths;
    bool over; /* the last ship is lost, and the field drifts on without one */
} game_tally;

game_session *game_create(const game_def *def, lam_error *error);
void game_destroy(game_session *game);

/* Changes the rules from the next tick on. What is on the field keeps its size. */
void game_set_rules(game_session *game, game_rules rules);
const game_tuning *game_tuning_of(const game_session *game);

/* Runs one tick, as model.h describes it. */
void game_step(game_session *game, const game_controls *controls);

game_observation game_observe(const game_session *game);
game_tally game_figures(const game_session *game);

/* Hashes, saves or loads all state. A load that fails changes nothing; one that succeeds rebuilds
 * the space. */
void game_transfer(game_session *game, lam_archive *archive);

/* Replaces the Chipmunk space by one made from the state alone. A run that does this when it saves
 * goes on exactly as one that loads the save. */
void game_rebuild(game_session *game);

/* For reading only. The space lasts until the next rebuild, and a body as long as its thing too. */
struct cpSpace *game_space(const game_session *game);
struct cpBody *game_body(const game_session *game, const game_thing *thing);

/* ---- Staging a scene ---- */

/* Removes all but the ship and the planet. With `hold`, no wave, saucer or power-up comes by itself
 * until the next call without it. */
void game_clear(game_session *game, bool hold);

/* Each returns the new thing's id, or 0 if there is no room for it. */
uint32_t game_add_rock(game_session *game, uint32_t size, lam_vec2 position, lam_vec2 velocity);
uint32_t game_add_saucer(game_session *game, game_saucer_kind kind, lam_vec2 position);
uint32_t game_add_power_up(game_session *game, game_power power, lam_vec2 position,
                           lam_vec2 velocity);

/* Moves the ship, if there is one. */
void game_place_ship(game_session *game, model_motion motion, uint32_t invulnerable_ticks);

#endif
