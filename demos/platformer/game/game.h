/* The platformer's rules and state. The same seed and controls give the same bits.
 *
 *     game_session *game = game_create(&(game_def){.seed = 7, rules, levels, 3}, &error);
 *     game_step(game, &controls);
 *     const game_observation seen = game_observe(game);
 */
#ifndef PLATFORMER_GAME_GAME_H
#define PLATFORMER_GAME_GAME_H

#include "level.h"
#include "tuning.h"

#include <lamina/base/archive.h>

typedef struct game_session game_session;

/* All is copied. */
typedef struct game_rules {
    const game_tuning *tuning;
    const model_breed *breeds;
    uint32_t breed_count;
} game_rules;

typedef struct game_def {
    uint64_t seed;
    game_rules rules;
    const game_level *const *levels; /* played in order; they must outlive the game */
    uint32_t level_count;
    uint32_t lives;          /* the tuning's */
    lam_allocator allocator; /* Chipmunk does not use it */
} game_def;

typedef struct game_tally {
    uint32_t levels_won, coins, deaths, stomps;
    bool won; /* every level */
    bool gave_up;
    bool over;
} game_tally;

game_session *game_create(const game_def *def, lam_error *error);
void game_destroy(game_session *game);

/* Changes the rules from the next tick on. Breeds are matched by name, so each keeps its index and
 * none is lost: take them from the observation. */
void game_set_rules(game_session *game, game_rules rules);

void game_step(game_session *game, const game_controls *controls);

game_observation game_observe(const game_session *game);
game_tally game_figures(const game_session *game);
const game_level *game_level_of(const game_session *game);

/* Hashes, saves or loads all state. A load that fails changes nothing; one that succeeds rebuilds
 * Chipmunk's space from the state alone. */
void game_transfer(game_session *game, lam_archive *archive);

/* ---- For staging a scene ---- */

/* Puts the hero's feet there, at rest and with that health, and cuts the camera to him. */
void game_place_hero(game_session *game, lam_vec2 feet, uint32_t health);

/* Wakes a foe or a prize that is not the level's. Returns its id, or 0 if there is no room. */
uint32_t game_put(game_session *game, const game_spawn *spawn);

#endif
