/* What the files of the unit AI share: the corps, which is one side's record of the things that it
 * knows, and a unit's view of it. It changes only on the game's thread, between steps of the world.
 * docs/rts-units.md has the whole account.
 */
#ifndef RTS_AI_UNITS_CORPS_H
#define RTS_AI_UNITS_CORPS_H

#include "../side.h"

#include <lamina/core/fact.h>
#include <lamina/layers/behavior/action.h>
#include <lamina/techniques/navigate/terrain.h>

enum {
    CORPS_MAX_SQUADS = 32,
    CORPS_MAX_LISTED = 512, /* deposits; and own buildings that store or shelter */
};

/* Which mind a kind gets follows from its numbers. */
typedef enum corps_role {
    CORPS_WORKER,
    CORPS_SOLDIER,
    CORPS_TOWER,
    CORPS_BUILDING,
    CORPS_BEAST,
    CORPS_SQUAD,
    CORPS_STRANGER, /* a body and no layers */
    CORPS_ROLES
} corps_role;

typedef enum corps_stance {
    CORPS_BOLD,
    CORPS_WARY, /* its paths pay for hazards */
    CORPS_FIRM, /* friends go round it */
} corps_stance;

/* The signal "deed": what a unit does besides moving, until its behavior next updates. */
typedef struct corps_deed {
    uint32_t act; /* a game_act */
    uint32_t target;
    uint32_t claim;  /* the deposit or the foe that it means to work on */
    uint32_t stance; /* a corps_stance */
} corps_deed;

/* The signal "work": what a building is making. It is only shown. */
typedef struct corps_work {
    lam_name making;
} corps_work;

/* A thing of any side, as the world has it. */
typedef struct corps_entry {
    uint32_t id;
    uint32_t kind;
    lam_agent agent;   /* none for a deposit */
    lam_vec2 position; /* of one that stands on tiles */
    uint32_t dead;     /* the last id of this slot that was seen to die */
    uint32_t struck;   /* the tick in which it last hurt one of ours */
    float incoming;    /* the damage of the shots that are in flight toward it */
    uint32_t landed;   /* the tick by which those have landed */
} corps_entry;

/* What more is kept of one of its own. */
typedef struct corps_member {
    game_order order;  /* as posted to its tactics */
    uint32_t serial;   /* of that posting */
    uint32_t posted;   /* its tick */
    uint32_t resource; /* that it is to gather */
    lam_vec2 goal;     /* of a move, on open ground */
    lam_vec2 spot;     /* its own place among all who go there */
    float area;        /* the radius that they take up */
    uint32_t breach;   /* the enemy building that bars its way */
    lam_vec2 post;     /* where it stands while idle */
    uint32_t hurt;     /* the tick */
    uint32_t hurt_by;
    float health, speed, stalled; /* as its facts have them */
    uint32_t stance;              /* likewise */
    corps_deed deed;              /* of the last tick */
    bool in_ranks;
    game_work work; /* of a building, as its signal has it */
} corps_member;

/* All who share a move that has a shape. */
typedef struct corps_squad {
    uint32_t number; /* of the order; 0 in a free one */
    lam_agent agent; /* none while they fight */
    lam_vec2 goal;
    uint32_t contact; /* the tick in which one of them last fought */
    bool halted;      /* at the goal */
    bool changed;     /* it has yet to take in new members */
} corps_squad;

/* What is worked out afresh in each tick, for a thing of any side. */
typedef struct corps_sighting {
    const game_thing *thing;
    bool visible;
    uint16_t claims; /* of own units; for a shelter, how many are in it */
    float volley;    /* one blow of each of those that are near enough */
    float pledged;   /* the blows that this tick's deeds will deal it */
} corps_sighting;

typedef struct corps_list {
    const game_thing *items[CORPS_MAX_LISTED];
    uint32_t count;
} corps_list;

typedef struct corps {
    assembly *minds;
    lam_archetype archetypes[CORPS_ROLES];
    lam_signal deed, work;
    lam_fact health, speed, stalled, rank, caution, priority, order_number, listening;
    lam_name verbs[GAME_STOP];

    const lam_influence *hazard; /* NULL for the wild */
    lam_terrain *terrain;        /* the world owns it */
    const lam_passage *passages[MODEL_MAX_KINDS];
    lam_terrain *sieged; /* the same, but that enemy buildings are only dear */
    lam_pathfinder *sapper;
    lam_spatial *foes; /* those in sight, by slot */
    uint32_t foe_count;

    /* The rules as its own technologies have them. */
    model_rules rules;
    model_techs techs;
    model_kind kinds[MODEL_MAX_KINDS];
    float dealt[MODEL_MAX_KINDS][MODEL_MAX_KINDS]; /* by own kind, to another's */
    float taken[MODEL_MAX_KINDS][MODEL_MAX_KINDS]; /* likewise, each second */

    corps_sighting sightings[GAME_SIDES][GAME_MAX_SLOTS];
    corps_list deposits, havens;

    /* The state. */
    uint32_t counts[GAME_SIDES]; /* no entry from here on is in use */
    corps_entry entries[GAME_SIDES][GAME_MAX_SLOTS];
    corps_member members[GAME_MAX_SLOTS];
    corps_squad squads[CORPS_MAX_SQUADS];
    uint32_t serial;
} corps;

extern const lam_table corps_deed_table;

corps *corps_of(const lam_world *world);
corps_role corps_role_of(const model_kind *kind);

static inline bool corps_is_id(uint32_t id) {
    return id != 0 && game_side_of(id) < GAME_SIDES && game_slot_of(id) < GAME_MAX_SLOTS;
}

/* NULL unless it is its own, in sight or remembered. */
static inline const corps_sighting *corps_find(const corps *all, uint32_t id) {
    const corps_sighting *found =
        corps_is_id(id) ? &all->sightings[game_side_of(id)][game_slot_of(id)] : NULL;
    return found && found->thing && found->thing->id == id ? found : NULL;
}

static inline const game_thing *corps_thing(const corps *all, uint32_t id) {
    const corps_sighting *found = corps_find(all, id);
    return found ? found->thing : NULL;
}

static inline const corps_entry *corps_entry_of(const corps *all, uint32_t id) {
    return &all->entries[game_side_of(id)][game_slot_of(id)];
}

/* Seconds since a tick, of which 0 means never. */
static inline float corps_since(const corps *all, uint32_t tick) {
    return tick == 0 ? LAM_NEVER : (float)(all->minds->seen.tick - tick) / MODEL_TICK_RATE;
}

static inline float corps_distance(lam_vec2 first, lam_vec2 second) {
    return lam_vec2_length(lam_vec2_subtract(first, second));
}

static inline bool corps_is_move(uint32_t verb) {
    return verb == GAME_MOVE || verb == GAME_ATTACK_MOVE;
}

/* ---- One of its own ---- */

typedef struct unit {
    const corps *all;
    const game_thing *thing;
    const game_inner *inner;
    const model_kind *kind;
    const corps_member *member;
} unit;

unit unit_at(const corps *all, uint32_t slot);

/* The seconds for which its orders have got it nowhere, as any player can see. */
static inline float unit_stalled(const unit *me) {
    return (float)me->inner->stalled / MODEL_TICK_RATE;
}

/* From edge to edge. */
float unit_gap(const unit *me, const game_thing *other);

/* Whether the other is going away at more than this share of the unit's own speed. */
bool unit_is_left_by(const unit *me, const game_thing *other, float share);

/* ---- Each tick's work, in order ---- */

lam_status mirror_observe(corps *all); /* bodies and tiles */
void mirror_tally(corps *all);         /* blows and claims */
lam_status orders_post(corps *all);
void breaches_find(corps *all);
lam_status squads_muster(corps *all);
void orders_conclude(corps *all, game_deed *deeds);

/* squads.c. NULL if the order has none. */
const corps_squad *squad_of(const corps *all, const game_order *order);
void squads_enlist(corps *all, uint32_t slot);

/* ---- ground.c ---- */

bool ground_is_open(const corps *all, lam_vec2 point);
bool ground_connects(const unit *me, lam_vec2 place);

/* Whether only buildings and deposits lie on the straight way. */
bool ground_is_level(const corps *all, lam_vec2 from, lam_vec2 to);

/* Where a unit may stand to reach a thing that covers tiles. */
typedef struct ground_wish {
    const model_kind *kind;
    lam_vec2 center;
    float scatter; /* how far each goes out of its way for a place of its own */
    bool founding; /* it is not there yet, and must not shut the unit in */
} ground_wish;

/* False if there is no way to any. */
bool ground_berth(const unit *me, const ground_wish *wish, lam_vec2 *berth);

/* ---- What the files can name ---- */

typedef struct unit_plan {
    const corps *all;
    lam_source deed;
    lam_slot arrived, unreachable; /* none without a motion layer */
} unit_plan;

/* acting.c. Registers an action whose plan is a unit_plan, and which a new order wakes. */
lam_status unit_action_register(lam_world *world, lam_action_def def);

/* False for an agent that is none of the side's things. */
bool unit_of(const lam_self *self, const corps *all, unit *me);
bool unit_acting(const lam_self *self, const lam_activity *activity, unit *me);

void unit_do(lam_self *self, const lam_activity *activity, corps_deed deed);
void unit_stop(lam_self *self, const lam_activity *activity);

/* For a walk from one place to another. */
corps_stance unit_stance(const corps *all, lam_vec2 from, lam_vec2 to);

/* Makes for a place, and returns the stance for that. */
corps_stance unit_walk(lam_self *self, const lam_activity *activity, lam_vec2 place);

/* What motion says of this action's own goal. */
bool unit_has_arrived(const lam_self *self, const lam_activity *activity);
bool unit_finds_no_way(const lam_self *self, const lam_activity *activity);

/* Backs away from a place, by a clear way if there is one. */
void unit_back_off(lam_self *self, const lam_activity *activity, const unit *me, lam_vec2 from);

/* The berth at one thing, kept until that or the tiles change. */
typedef struct unit_berth {
    uint32_t id;
    uint32_t revision;
    lam_vec2 place;
    bool found;
} unit_berth;

extern const lam_table unit_berth_table;

bool unit_keep_berth(const unit *me, unit_berth *berth, uint32_t id, const ground_wish *wish);

lam_status senses_register(lam_world *world);
lam_status going_register(lam_world *world);
lam_status working_register(lam_world *world);
lam_status fighting_register(lam_world *world);

#endif
