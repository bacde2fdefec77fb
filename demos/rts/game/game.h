/* The skirmish's rules and state. The same seed and controls give the same bits.
 *
 *     game_session *game = game_create(&(game_def){.seed = 7, tuning, rules, level}, &error);
 *     game_step(game, &controls);
 *     const game_sight seen = game_observe(game, 0);
 *
 * Side 0 is the player's and side 1 the opponent's, whichever start each has.
 */
#ifndef RTS_GAME_GAME_H
#define RTS_GAME_GAME_H

#include "level.h"
#include "observe.h"
#include "tuning.h"

#include <lamina/base/archive.h>

typedef struct game_session game_session;

typedef struct game_def {
    uint64_t seed;
    const game_tuning *tuning; /* this and the next are copied */
    const model_rules *rules;
    const game_level *level; /* it must outlive the game */
    uint32_t start;          /* side 0's: 0 or 1 */
    bool bare;               /* for staging a scene: the sides start with nothing, and none loses */
    lam_allocator allocator; /* Chipmunk does not use it */
} game_def;

typedef enum game_winner {
    GAME_UNDECIDED,
    GAME_SIDE_0,
    GAME_SIDE_1,
    GAME_DRAWN,
} game_winner;

/* One side at one moment, for the graphs. */
typedef struct game_sample {
    uint32_t workers, army;  /* the second is its cost */
    uint32_t gathered, lost; /* so far; the second is a cost too */
} game_sample;

typedef struct game_side_tally {
    game_sample now;
    const game_sample *samples;             /* one each `sample_seconds` from the start */
    uint32_t commands, commands_per_minute; /* in all, and in the busiest 60 s */
    uint32_t orders_failed;
    float longest_stall; /* seconds */
    bool resigned;
} game_side_tally;

typedef struct game_tally {
    game_winner winner;
    game_side_tally sides[GAME_PLAYERS];
    uint32_t sample_count;
    float sample_seconds;
} game_tally;

/* An open field for GAME_BATTLE, where no other map is asked for. */
const game_level *game_battlefield(void);

game_session *game_create(const game_def *def, lam_error *error);
void game_destroy(game_session *game);

/* Changes the numbers from the next tick on. Kinds and technologies keep their indices. */
void game_set_rules(game_session *game, const game_tuning *tuning, const model_rules *rules);

void game_step(game_session *game, const game_controls *controls);

game_sight game_observe(const game_session *game, uint32_t side);
game_tally game_figures(const game_session *game);

/* Hashes, saves or loads all state. A load that fails changes nothing; one that succeeds rebuilds
 * Chipmunk's space from the state alone, and leaves each side's sight and events as they were. */
void game_transfer(game_session *game, lam_archive *archive);

/* ---- For staging a scene. Each shows in the sights at once ---- */

/* A finished thing at full health. Returns its id, or 0 if there is no room. */
uint32_t game_put(game_session *game, uint32_t side, uint32_t kind, lam_vec2 position);
void game_remove(game_session *game, uint32_t id);
void game_set_health(game_session *game, uint32_t id, float health);
void game_grant(game_session *game, uint32_t side, uint32_t ore, uint32_t timber,
                model_techs techs);

#endif
