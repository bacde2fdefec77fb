/* What can be known of the game as the last tick left it. `sight` is the player's share, and all
 * that the bot and the ghost may use. `backstage` is for the level's own inhabitants.
 */
#ifndef PLATFORMER_GAME_OBSERVE_H
#define PLATFORMER_GAME_OBSERVE_H

#include "model.h"

enum {
    GAME_SCREEN_COLUMNS = 32,
    GAME_SCREEN_ROWS = 17,
    GAME_MAX_EVENTS = 256,
};

typedef struct game_box {
    lam_vec2 least, most;
} game_box;

typedef enum game_kind {
    GAME_HERO,
    GAME_FOE,      /* shells too. Unless its habit is MODEL_DRIFTS, a game_command moves it */
    GAME_FOE_SHOT, /* a cannon's or a thrower's */
    GAME_SHOT,     /* the hero's */
    GAME_PRIZE,    /* a power-up or a life, out of its block */
    GAME_COMPANION,
    GAME_GHOST, /* moves as the hero does, and touches nothing */
    GAME_KINDS
} game_kind;

typedef struct game_thing {
    uint32_t id; /* from 1, rising, never used again; the hero takes a new one with each life */
    game_kind kind;
    uint32_t breed; /* an index; the hero, the companion and the ghost have breeds too */
    model_body body;
    lam_vec2 home;    /* where it woke */
    uint32_t spawn;   /* one more than the index of the level's spawn that it came from, or 0 */
    uint32_t health;  /* the hero's is 1, 2 when powered up, and 3 when he can throw too */
    uint32_t age;     /* ticks since it woke */
    uint32_t reload;  /* ticks until it can throw */
    uint32_t mercy;   /* ticks for which it neither takes harm nor, if a foe, does any */
    uint32_t carries; /* the companion's: one more than the breed of a prize for the hero, or 0 */
    bool guarded;
    bool striking;
    bool on_screen;
} game_thing;

typedef enum game_prop_kind {
    GAME_CRATE,
    GAME_SEESAW,
    GAME_PLANK, /* of a rope bridge */
    GAME_DEBRIS,
} game_prop_kind;

/* A box that Chipmunk moves. */
typedef struct game_prop {
    uint32_t id;
    game_prop_kind kind;
    lam_vec2 position, half;
    float angle;
} game_prop;

typedef enum game_event_kind {
    GAME_EVENT_JUMPED,
    GAME_EVENT_LANDED,
    GAME_EVENT_THREW,
    GAME_EVENT_FIRED,   /* a cannon; `thing` is the shot */
    GAME_EVENT_STRUCK,  /* the tile at `position`, from below */
    GAME_EVENT_BROKE,   /* the brick there */
    GAME_EVENT_COIN,    /* taken by `thing` */
    GAME_EVENT_PRIZE,   /* `thing` came out of a block */
    GAME_EVENT_POWERED, /* the hero took a power-up */
    GAME_EVENT_LIFE,
    GAME_EVENT_STOMPED, /* `thing` was */
    GAME_EVENT_KICKED,
    GAME_EVENT_PARRIED,
    GAME_EVENT_DEFEATED,
    GAME_EVENT_HURT,
    GAME_EVENT_DIED,
    GAME_EVENT_CHECKPOINT,
    GAME_EVENT_BEGAN, /* a life or a level: every thing is new */
    GAME_EVENT_CLEARED,
    GAME_EVENT_OVER,
} game_event_kind;

typedef struct game_event {
    game_event_kind kind;
    game_thing thing; /* as it was at that moment */
    lam_vec2 position;
} game_event;

typedef struct game_cell {
    int32_t column, row;
} game_cell;

/* A map with the cells that changed in the last tick. After GAME_EVENT_BEGAN any may have. */
typedef struct game_tiles {
    model_map map;
    const game_cell *changes;
    uint32_t change_count;
} game_tiles;

/* A foe's `home`, `spawn` and `age` are zero here, since they tell of what happened unseen. */
typedef struct game_sight {
    game_box screen;
    game_tiles tiles; /* each as last seen on the screen, or MODEL_UNSEEN; the ledges on it now */
    const game_thing *things; /* on the screen and out of their pipes, by rising id */
    uint32_t thing_count;
    const game_prop *props;
    uint32_t prop_count;
    bool finish_seen;
    float finish; /* once seen: the level is won when the hero's centre reaches this x */
    bool barred;  /* the finish, once seen, is shut until the boss is beaten */
} game_sight;

/* What a level says of one of its inhabitants. */
typedef struct game_spawn {
    uint32_t breed;
    lam_vec2 feet; /* the middle of the bottom of its box */
    int32_t facing;
    const char *archetype; /* its mind's file, where that is not its breed's; or NULL */
    const lam_vec2 *route;
    uint32_t route_count;
} game_spawn;

/* A foe that waits for the screen to come near. */
typedef struct game_sleeper {
    uint32_t spawn; /* an index */
    lam_vec2 feet;
} game_sleeper;

typedef struct game_trigger {
    const char *name;
    const char *text; /* for a sign; or "" */
    game_box box;
} game_trigger;

typedef struct game_backstage {
    game_tiles tiles;
    const game_thing *things; /* all that are awake, by rising id */
    uint32_t thing_count;
    const game_spawn *spawns;
    uint32_t spawn_count;
    const game_sleeper *sleepers;
    uint32_t sleeper_count;
    const game_trigger *triggers;
    uint32_t trigger_count;
} game_backstage;

typedef enum game_phase {
    GAME_PLAYING,
    GAME_DYING,    /* a short pause before the next life */
    GAME_CHEERING, /* the same before the next level */
    GAME_ENDED,
} game_phase;

/* The pointers are good until the next tick. */
typedef struct game_observation {
    uint64_t tick; /* how many have run */
    game_phase phase;
    uint32_t level; /* from 0 */
    uint32_t lives, coins, deaths;
    uint32_t checkpoints; /* how many of this level's the hero has passed */
    uint32_t pause;       /* ticks left of GAME_DYING or GAME_CHEERING */
    const model_breed *breeds;
    uint32_t breed_count;
    const game_thing *hero; /* never NULL */
    const game_event *events;
    uint32_t event_count;
    game_sight sight;
    game_backstage backstage;
} game_observation;

#endif
