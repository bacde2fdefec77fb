/* The sparring partners: the task `spar`, which plays one fixed plan of data/sparring/ as hard as
 * it can. It sees both sides, and commands through the desk as a general does. It decides afresh
 * from the sights in each turn, so it keeps next to no state.
 */
#ifndef RTS_AI_SPARRING_SPARRING_H
#define RTS_AI_SPARRING_SPARRING_H

#include "../side.h"

enum {
    SPAR_MAX_WANTS = 48,
    SPAR_FAR = UINT16_MAX, /* steps to a tile that cannot be reached */
};

/* What it keeps up: so many of a kind, or a technology. */
typedef struct spar_want {
    uint32_t index;
    bool is_tech;
    uint32_t count;
    uint32_t builders;
    bool in_front; /* built on the way to the foe, rather than behind the base */
} spar_want;

typedef struct spar_plan {
    spar_want wants[SPAR_MAX_WANTS]; /* the most pressing first */
    uint32_t want_count;
    uint32_t gatherers; /* any more workers fight */
    float timber;       /* the share of its spending that is */
    uint32_t wave;      /* the upkeep of the army that it waits for */
    float daring;       /* it takes on a force of up to so many times its own strength */
} spar_plan;

/* Of the map, which never changes. */
typedef struct spar_ground {
    uint16_t steps[MODEL_MAX_SIDE * MODEL_MAX_SIDE]; /* from its start */
    lam_vec2 home;
    lam_vec2 gate; /* just outside, on the way to the other start */
} spar_ground;

/* One turn. */
typedef struct spar_turn {
    lam_self *self;
    const desk *hands;
    const spar_plan *plan;
    const spar_ground *ground;
    const game_sight *own, *foe;
    int32_t commands;      /* left to give */
    game_selection taken;  /* those who have been commanded, or are in the army */
    game_selection troops; /* the army */
} spar_turn;

static inline const model_kind *spar_kind(const spar_turn *turn, const game_thing *thing) {
    return &turn->own->rules->kinds[thing->kind];
}

static inline float spar_distance(lam_vec2 first, lam_vec2 second) {
    return lam_vec2_length(lam_vec2_subtract(first, second));
}

/* The present order of one of its own; GAME_IDLE if it has none. */
static inline game_order spar_order(const spar_turn *turn, uint32_t slot) {
    const game_inner *inner = &turn->own->inner[slot];
    return inner->order_count > 0 ? inner->orders[0] : (game_order){0};
}

/* False if the rate allows no more. */
bool spar_command(spar_turn *turn, const game_selection *who, game_order order, const char *why);
bool spar_command_one(spar_turn *turn, uint32_t slot, game_order order, const char *why);

/* ---- ground.c ---- */

/* False for want of memory. */
bool spar_survey(spar_ground *ground, const staff *office);

/* The nearest place to `wish` where the building shuts nobody in. False if there is none. */
bool spar_find_plot(const spar_turn *turn, const model_kind *kind, lam_vec2 wish, lam_vec2 *place);

/* ---- army.c ---- */

/* Picks the troops and leads them. `marching` is whether the wave has set out. */
void spar_lead(spar_turn *turn, bool *marching);

/* ---- town.c ---- */

void spar_run_town(spar_turn *turn);

extern const side_part sparring_part;

#endif
