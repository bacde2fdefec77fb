/* The inside of a session, and what each file of the rules offers the others. */
#ifndef PLATFORMER_GAME_STATE_H
#define PLATFORMER_GAME_STATE_H

#include "camera.h"
#include "game.h"

#include <lamina/base/random.h>

enum {
    GAME_MOST_HEALTH = 3,
    GAME_MAX_PARTS = 224, /* crates, see-saws and planks; a body names its ledge in a byte */
    GAME_MAX_DEBRIS = 32,
    GAME_MAX_CHANGES = (GAME_SCREEN_COLUMNS + 2) * (GAME_SCREEN_ROWS + 2),
    GAME_MARGIN = 128, /* nothing is further than this outside the map */
};

typedef struct game_progress {
    uint64_t tick;
    lam_random random;
    game_tally tally;
    uint32_t phase; /* a game_phase */
    uint32_t pause;
    uint32_t level, lives, checkpoints;
    bool one_life; /* it began with one, and gains none */
    bool finish_seen;
    uint32_t last_id, last_debris_id;
    uint32_t cannon_seed;
    uint32_t companion_away; /* ticks for which it has been off the screen */
    uint32_t ghost_wait;
    float ghost_goal;                  /* the x at which it has shown the way */
    float failures[GAME_MAX_FAILURES]; /* the x of each death in this level, as a ring */
    uint32_t failure_count;
} game_progress;

/* Of something that Chipmunk moves. */
typedef struct game_motion {
    lam_vec2 position, velocity;
    float angle, spin;
} game_motion;

typedef struct game_debris {
    uint32_t id, ticks_left;
    game_motion motion;
} game_debris;

typedef struct game_grid {
    uint8_t *tiles; /* with room for the largest level */
    game_cell changes[GAME_MAX_CHANGES];
    uint32_t change_count;
} game_grid;

/* All that is saved. */
typedef struct game_state {
    game_progress progress;
    game_camera camera;
    game_thing things[GAME_MAX_THINGS]; /* the hero first */
    game_event events[GAME_MAX_EVENTS];
    game_sleeper sleepers[LEVEL_MAX_SPAWNS];
    game_motion parts[GAME_MAX_PARTS];
    game_debris debris[GAME_MAX_DEBRIS];
    uint32_t thing_count, event_count, sleeper_count, part_count, debris_count;
    game_grid real, seen;
} game_state;

/* A crate, a see-saw or a plank, as its level places it. */
typedef struct game_part {
    const level_prop *prop;
    lam_vec2 half;
    game_motion home;
    bool first, last; /* of its prop */
} game_part;

/* The player's share of the state. */
typedef struct game_shown {
    game_thing things[GAME_MAX_THINGS];
    game_prop props[GAME_MAX_PARTS + GAME_MAX_DEBRIS];
    model_ledge ledges[GAME_MAX_PARTS];
    uint32_t thing_count, prop_count, ledge_count;
} game_shown;

/* The breeds that the rules make by name. */
typedef struct game_cast {
    uint32_t hero, companion, ghost, cannonball, berry, heart;
} game_cast;

struct game_session {
    lam_allocator allocator;
    game_tuning tuning;
    model_breed breeds[GAME_MAX_BREEDS];
    uint32_t breed_count;
    game_cast cast;
    const game_level **levels;
    uint32_t level_count;
    size_t most_cells; /* of any level */

    game_state state;

    /* These follow from the state. */
    game_part parts[GAME_MAX_PARTS];
    model_ledge ledges[GAME_MAX_PARTS]; /* one for each part */
    game_shown shown;
    struct game_physics *physics;
};

static inline uint32_t game_ticks_in(float seconds) {
    return (uint32_t)(seconds * MODEL_TICK_RATE + 0.5f);
}

static inline game_thing *game_hero(game_session *game) {
    return &game->state.things[0];
}

static inline const model_mover *game_mover(const game_session *game, const game_thing *thing) {
    return &game->breeds[thing->breed].mover;
}

/* The tiles as they are, with every ledge. */
static inline model_map game_map(const game_session *game) {
    const game_level *level = game->levels[game->state.progress.level];
    return (model_map){game->state.real.tiles, level->width, level->height, game->ledges,
                       game->state.part_count};
}

/* ---- things.c. A thing other than the hero is gone once its health is 0 ---- */

/* NULL if there is no room. Pointers to things are good until things_sweep(). */
game_thing *things_add(game_session *game, game_kind kind, uint32_t breed, lam_vec2 position);

/* The same, with its feet at the nearest place that is clear of walls. NULL if there is none. */
game_thing *things_stand(game_session *game, game_kind kind, uint32_t breed, lam_vec2 feet);

/* Moves a thing out of any wall, and notes whether it stands. False if it is walled in. */
bool things_settle(const game_session *game, game_thing *thing);

game_thing *things_find(game_session *game, game_kind kind);
bool things_touch(const game_session *game, const game_thing *first, const game_thing *second);
void things_sweep(game_session *game);

/* Whether a place is more than `depth` below the map, or far beside or above it. */
bool things_is_outside(const game_session *game, lam_vec2 place, float depth);
bool things_has_fallen(const game_session *game, const game_thing *thing);

void things_report(game_session *game, game_event_kind kind, const game_thing *thing);
void things_report_at(game_session *game, game_event_kind kind, const game_thing *thing,
                      game_cell cell);

/* ---- moves.c ---- */

/* Moves everyone, and makes their throws. */
void moves_step(game_session *game, const game_controls *controls);

/* ---- course.c: levels, lives and the finish ---- */

void course_begin(game_session *game);
void course_step(game_session *game, bool give_up);
void course_kill_hero(game_session *game);
void course_add_life(game_session *game);
bool course_is_barred(const game_session *game);

/* ---- blocks.c: tiles that change, and what comes of them ---- */

/* Lays out the level's tiles. For a second try, coins and lives that were taken stay so. */
void blocks_lay(game_session *game, bool again);
void blocks_strike(game_session *game, game_cell cell);
void blocks_take_coins(game_session *game, const game_thing *taker);
void blocks_give_prize(game_session *game, uint32_t breed);

/* ---- combat.c ---- */

void combat_throw(game_session *game, game_thing *thrower, lam_vec2 aim);
void combat_resolve(game_session *game);

/* A blow from a shot, a shell or a block. */
void combat_hit(game_session *game, game_thing *foe);

/* ---- foes.c: who is awake ---- */

void foes_begin(game_session *game);
void foes_post(game_session *game, const game_controls *controls);
void foes_step(game_session *game);
game_thing *foes_wake(game_session *game, const game_spawn *spawn);

/* ---- friends.c: the companion and the ghost ---- */

void friends_begin(game_session *game);
void friends_step(game_session *game, bool wants_ghost);

/* ---- props.c: crates, see-saws, bridges and debris, as the rest of the rules meet them ---- */

/* How many parts a level's props make. */
uint32_t props_count(const game_level *level);

/* Finds the parts and their ledges anew, after the state or the tuning was replaced. */
void props_refresh(game_session *game);

void props_begin(game_session *game);
void props_shatter(game_session *game, game_cell brick);

/* `before` is the hero as he was before this tick's move. */
void props_step(game_session *game, const model_body *before);

/* ---- sight.c ---- */

/* Whether a box is within `margin` of the screen. */
bool sight_reaches(const game_session *game, lam_vec2 position, lam_vec2 half, float margin);

/* The tiles as the player knows them, with the ledges on the screen. */
model_map sight_map(const game_session *game);

/* Brings what the player knows up to date. */
void sight_look(game_session *game);

/* Only lists what is on the screen, which changes no state. */
void sight_list(game_session *game);

#endif
