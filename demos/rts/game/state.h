/* The state of a match, and what the files of the rules ask of each other. */
#ifndef RTS_GAME_STATE_H
#define RTS_GAME_STATE_H

#include "game.h"

#include <lamina/base/random.h>
#include <lamina/techniques/space/fog.h>

enum {
    GAME_MINUTE = 60 * MODEL_TICK_RATE,
    GAME_MAX_EVENTS = 8192, /* of a side in a tick: more than a battle of full sides makes */
    GAME_MAX_SHOTS = 2048,
    GAME_MAX_OTHERS = 2 * GAME_MAX_SLOTS,
    GAME_MAX_SAMPLES = 512,
    GAME_CRUMBS = 16,
};

#define GAME_TICK_SECONDS (1.0f / MODEL_TICK_RATE)
#define GAME_SLACK 0.02f /* allowed beyond any range, so that rounding never decides */

/* What no player is told of a thing. */
typedef struct game_secret {
    uint32_t generation, freed_at; /* these two are the slot's, and outlast the thing */
    uint32_t seen_by;              /* a bit for each other side */
    uint32_t revealed_until;       /* to the other player */
    uint32_t rooted;               /* ticks */
    uint32_t deposit;              /* that its `progress` was made at */
    lam_vec2 knock;                /* the velocity with which it was thrown */

    /* These last for part of a tick. */
    uint32_t hands; /* that have worked at it */
    bool is_reordered;
    bool has_mined; /* in the tick before */
    bool is_dying;
} game_secret;

/* Where a unit has lately been. */
typedef struct game_trail {
    lam_vec2 crumbs[GAME_CRUMBS];
    uint32_t fresh_until[GAME_CRUMBS];
    uint32_t here; /* the crumb that it is at */
    uint32_t rest; /* ticks without an order */
    lam_vec2 goal; /* of its latest order */
} game_trail;

typedef struct game_account {
    game_stock stock;
    game_sample now;
    uint64_t random;
    uint32_t credit; /* toward commands, each of which costs GAME_MINUTE */
    uint32_t commands, busiest_minute;
    uint32_t orders_failed, longest_stall;
    float debt[MODEL_RESOURCES]; /* for repairs: less than 1 */
    bool resigned;
    uint8_t given[GAME_MINUTE]; /* commands in each tick of the last minute */

    /* These follow from the rest. */
    uint32_t this_minute;
    model_kinds standing;
    uint32_t vitals, units;
} game_account;

typedef struct game_side {
    game_account account;
    uint32_t slot_count, other_count, memory_count, event_count;
    game_thing things[GAME_MAX_SLOTS];
    game_secret secrets[GAME_MAX_SLOTS];
    game_inner inner[GAME_MAX_SLOTS];
    game_trail trails[GAME_MAX_SLOTS];
    game_thing others[GAME_MAX_OTHERS];
    game_thing memories[GAME_MAX_OTHERS];
    game_event events[GAME_MAX_EVENTS];
    game_sample samples[GAME_MAX_SAMPLES];
} game_side;

/* Who dealt a blow, and how hard. It outlives the striker. */
typedef struct game_blow {
    uint32_t striker, kind;
    lam_vec2 origin;
} game_blow;

typedef struct game_missile {
    game_shot shot;
    game_blow blow;
    uint32_t target; /* that it follows; 0 for a shell, or once that is gone */
    lam_vec2 aim;
} game_missile;

typedef struct game_progress {
    uint32_t tick, winner, start, scenario;
    uint32_t sample_count, sample_ticks;
    bool bare;
} game_progress;

typedef struct game_state {
    game_progress progress;
    lam_fog *fog;
    uint32_t missile_count;
    game_missile missiles[GAME_MAX_SHOTS];
    game_side sides[GAME_SIDES];
} game_state;

/* What follows from the map and the things that stand on it. Each array has a border of a tile. */
typedef struct game_ground {
    int32_t stride;
    uint32_t tile_count;
    uint8_t *solid;
    uint16_t *lands;   /* which stretch of open terrain a tile is in, or 0 */
    uint16_t *regions; /* likewise, with buildings and deposits in the way */
    uint32_t *region_sizes;
    uint32_t *queue;
    uint16_t *heads; /* for lists of units by tile: all 0 between uses */
    bool regions_are_stale;
} game_ground;

struct game_session {
    lam_allocator allocator;
    game_tuning tuning;
    model_rules rules;
    model_kind kinds[GAME_SIDES][MODEL_MAX_KINDS]; /* as each side has improved them */
    const game_level *level;
    game_state *state;
    game_state *spare; /* that a save is loaded into, and tried */
    game_ground ground;
    lam_grid *blinds;
    struct game_physics *physics;
    game_shot shots[GAME_PLAYERS][GAME_MAX_SHOTS]; /* that each sees */
    uint32_t shot_counts[GAME_PLAYERS];
    bool has_dying;
};

/* ---- Finding a thing's parts ---- */

static inline game_side *side_of(const game_session *game, uint32_t id) {
    return &game->state->sides[game_side_of(id)];
}

static inline const model_kind *kind_of(const game_session *game, const game_thing *thing) {
    return &game->kinds[game_side_of(thing->id)][thing->kind];
}

static inline game_inner *inner_of(const game_session *game, const game_thing *thing) {
    return &side_of(game, thing->id)->inner[game_slot_of(thing->id)];
}

static inline game_secret *secret_of(const game_session *game, const game_thing *thing) {
    return &side_of(game, thing->id)->secrets[game_slot_of(thing->id)];
}

/* Any number may be asked for. NULL unless it is the id of a thing. */
static inline game_thing *things_find(game_state *state, uint32_t id) {
    if (id == 0 || game_side_of(id) >= GAME_SIDES || game_slot_of(id) >= GAME_MAX_SLOTS) {
        return NULL;
    }
    game_thing *thing = &state->sides[game_side_of(id)].things[game_slot_of(id)];
    return thing->id == id ? thing : NULL;
}

/* The side's thing after `last`, or its first if that is NULL; NULL after its last. */
static inline game_thing *things_next(game_side *side, const game_thing *last) {
    for (size_t slot = last ? (size_t)(last - side->things) + 1 : 0; slot < side->slot_count;
         slot++) {
        if (side->things[slot].id != 0) {
            return &side->things[slot];
        }
    }
    return NULL;
}

#define EACH_THING(thing, side)                                                                    \
    for (game_thing * (thing) = things_next(side, NULL); (thing);                                  \
         (thing) = things_next(side, thing))

static inline bool is_seen_by(const game_session *game, const game_thing *thing, uint32_t side) {
    return game_side_of(thing->id) == side || secret_of(game, thing)->seen_by >> side & 1;
}

static inline float distance_squared(lam_vec2 from, lam_vec2 to) {
    return lam_vec2_length_squared(lam_vec2_subtract(to, from));
}

static inline uint32_t ticks_of(float seconds) {
    return (uint32_t)(seconds * MODEL_TICK_RATE + 0.5f);
}

static inline uint32_t price_of(const model_recipe *recipe) {
    return recipe->cost[MODEL_ORE] + recipe->cost[MODEL_TIMBER];
}

/* ---- game.c ---- */

/* An empty one, or NULL if there is no memory. */
game_state *game_make_state(const game_session *game);

/* ---- audit.c ---- */

/* What is impossible in a state that was loaded, or NULL. */
const char *audit_state(const game_session *game, game_state *state);

/* ---- things.c ---- */

/* NULL if the side has no free slot. The place must be free. */
game_thing *things_add(game_session *game, uint32_t side, uint32_t kind, lam_vec2 position);
/* The same at any place: NULL unless the kind suits the side and there is room. */
game_thing *things_place(game_session *game, uint32_t side, uint32_t kind, lam_vec2 position);
bool things_have_room(const game_session *game, uint32_t side);

/* Tells of its death now, and removes it at the next sweep. `blow` may be NULL. */
void things_kill(game_session *game, game_thing *thing, const game_blow *blow, float amount);
void things_sweep(game_session *game);

/* Brings up to date what follows from a side's things: supply, upkeep, what stands. */
void things_count(game_session *game, uint32_t side);

/* Remakes a side's kinds from the rules and its technologies. Health keeps its share. */
void things_improve(game_session *game, uint32_t side);

void events_tell(game_session *game, uint32_t side, const game_event *event);
void events_refuse(game_session *game, uint32_t side, const game_order *order, game_refusal why,
                   const game_thing *thing);
/* To every side that sees its thing. */
void events_show(game_session *game, const game_event *event);

/* ---- ground.c ---- */

bool ground_open(game_session *game);
void ground_close(game_session *game);
/* From the map and the things. */
void ground_rebuild(game_session *game);
void ground_cover(game_session *game, model_plot plot, bool solid);

static inline uint32_t ground_index(const game_ground *ground, int32_t column, int32_t row) {
    return (uint32_t)((row + 1) * ground->stride + column + 1);
}

/* The point must be on the map. */
static inline uint32_t ground_index_at(const game_ground *ground, lam_vec2 point) {
    return ground_index(ground, (int32_t)point.x, (int32_t)point.y);
}

bool ground_holds(const model_map *map, lam_vec2 point);
bool ground_is_grass(const model_map *map, model_plot plot);
bool ground_is_free(const game_session *game, model_plot plot);

/* Where a circle gets to, sliding along whatever is in its way. */
lam_vec2 ground_slide(const game_ground *ground, lam_vec2 from, lam_vec2 step, float radius);

/* Puts a unit on open ground beside a plot, toward a point, and not where it would be shut in. */
void ground_set_down(game_session *game, game_thing *unit, model_plot plot, lam_vec2 toward);

/* Moves whoever a new building has covered or shut in. */
void ground_clear(game_session *game, model_plot plot);

/* ---- commands.c ---- */

void commands_run(game_session *game, uint32_t side, const game_commands *commands);

/* ---- orders.c ---- */

bool orders_give(game_session *game, game_thing *thing, const game_order *order, bool queued);
void orders_clear(game_session *game, game_thing *unit);
void orders_end(game_session *game, game_thing *unit, game_outcome outcome);
/* Ends the orders that are about the dying. */
void orders_drop_dying(game_session *game, uint32_t side);
/* Keeps the clock of each unit's stall, and tells of new orders. */
void orders_review(game_session *game, uint32_t side);
void orders_start_trail(game_session *game, const game_thing *unit);

/* ---- works.c: paying, training and research ---- */

bool works_are_open(const game_account *account, const model_recipe *recipe);
bool works_can_pay(const game_account *account, const model_recipe *recipe);
void works_pay(game_account *account, const model_recipe *recipe);
void works_refund(game_account *account, const model_recipe *recipe);
const model_recipe *works_recipe(const model_rules *rules, game_work work);
/* Takes back a building's last work, with its cost. */
void works_cancel(game_session *game, game_thing *building);
void works_run(game_session *game, uint32_t side);
/* A share of a job of so many seconds, one tick later. It ends on exactly 1. */
float works_advance(float progress, float seconds);

/* ---- labour.c. Each returns whether the worker did it ---- */

bool labour_mine(game_session *game, game_thing *worker, game_thing *deposit);
bool labour_deliver(game_session *game, game_thing *worker, const game_thing *store);
bool labour_found(game_session *game, game_thing *worker);
bool labour_work(game_session *game, game_thing *worker, game_thing *building);
bool labour_enter(game_session *game, game_thing *worker, const game_thing *building);
bool labour_leave(game_session *game, game_thing *worker, lam_vec2 toward);

/* ---- combat.c ---- */

bool combat_strike(game_session *game, game_thing *striker, game_thing *target);
/* Moves shots and thrown units through Chipmunk's space, and lands what arrives. */
void combat_fly(game_session *game);

/* ---- deeds.c ---- */

void deeds_run(game_session *game, const game_controls *controls);

/* ---- sight.c ---- */

/* Brings each side's sight up to date. The fog is redrawn only if it is to `look`. */
void sight_update(game_session *game, bool look);
/* Lists what is in sight, for a state that says who sees what. */
void sight_list(game_session *game);
/* A thing as a side knows it: its own, in sight or remembered; or NULL. */
const game_thing *sight_known(const game_session *game, uint32_t side, uint32_t id);
bool sight_shows(const game_session *game, uint32_t side, lam_vec2 point);

/* ---- start.c ---- */

bool start_match(game_session *game, lam_error *error);
/* In a battle, sends idle units at the other army. */
void start_urge(game_session *game);

#endif
