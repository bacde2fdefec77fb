/* What the army's files share. All their tasks and computations are serial, so they may change the
 * camp. Strengths are prices, as forecast_worth() gives them.
 */
#ifndef RTS_AI_STAFF_ARMY_CAMP_H
#define RTS_AI_STAFF_ARMY_CAMP_H

#include "../charts.h"
#include "army.h"
#include "forecast.h"

#include <lamina/core/target.h>
#include <lamina/layers/perception/computation.h>
#include <lamina/techniques/navigate/terrain.h>

enum {
    CAMP_ANY_FORCE = ARMY_FORCES + 1,
    CAMP_ROUTE_POINTS = 96,
};

typedef struct camp_soldier {
    uint32_t id;
    uint32_t force; /* from 1; 0 is none */
} camp_soldier;

/* A force may be under two commands at once, as siege and its escort are. */
typedef enum camp_part {
    CAMP_BODY,
    CAMP_DETAIL,
    CAMP_PARTS
} camp_part;

typedef struct camp_force {
    lam_agent commander;
    game_order given[CAMP_PARTS];
    uint32_t asked[CAMP_PARTS]; /* ticks */
    uint32_t raised;            /* the tick at which it last had no objective */
} camp_force;

/* What the marshal's computations tell each other. */
typedef struct camp_marks {
    lam_vec2 post;
    lam_vec2 spearhead; /* the heart of the main force */
    lam_vec2 prize, bastion;
    float fallen, slain; /* the strength of the soldiers that it and the enemy have lost */
    model_techs foe_techs;
    bool has_prize;
    bool prize_moves;   /* it is an army */
    bool start_cleared; /* the enemy's start has been seen with nothing on it */
    uint32_t spied;     /* the tick at which one of the enemy's trainers was last in sight */
    uint32_t allotted;  /* and at which forces last were */
    lam_cause enemy_seen, intruder_seen, prize_seen;
} camp_marks;

typedef struct camp {
    const staff *office;
    const charts *maps;
    lam_archetype marshal_kind, commander_kind;
    lam_agent marshal;

    /* The ground alone. A search may block some of it, and opens that again. */
    lam_terrain *ground;
    lam_pathfinder *finder;

    camp_soldier soldiers[GAME_MAX_SLOTS];
    uint32_t soldier_count;             /* no slot from here on is in use */
    camp_force forces[ARMY_FORCES + 1]; /* the first is the marshal's own, of those in no other */
    camp_marks marks;
} camp;

camp *camp_of(const lam_world *world);

/* The number of a commander's force; 0 for any other agent. */
uint32_t camp_force_of(const camp *army, lam_agent agent);

static inline float camp_distance(lam_vec2 from, lam_vec2 to) {
    return lam_vec2_length(lam_vec2_subtract(to, from));
}

static inline bool camp_is_within(lam_vec2 from, lam_vec2 to, float range) {
    return lam_vec2_length_squared(lam_vec2_subtract(to, from)) <= range * range;
}

static inline float camp_seconds_since(const camp *army, uint32_t tick) {
    return (float)(lam_world_tick(army->office->world) - tick) / MODEL_TICK_RATE;
}

static inline const model_kind *camp_kind(const camp *army, const game_thing *thing) {
    return &army->office->rules.kinds[thing->kind];
}

static inline lam_vec2 camp_home(const camp *army) {
    return army->office->map->sites[army->office->start].position;
}

static inline lam_vec2 camp_enemy_home(const camp *army) {
    return army->office->map->sites[1 - army->office->start].position;
}

static inline lam_percept camp_place(lam_vec2 position) {
    return (lam_percept){.visible = true, .known = true, .position = position, .count = 1};
}

/* ---- census.c: who is where ---- */

bool census_is_tower(const camp *army, const game_thing *thing); /* that is finished */
bool census_outranges_towers(const camp *army, const model_kind *kind);
bool census_is_swift(const camp *army, const model_kind *kind); /* no soldier is faster */

/* How far from its centre a tower can hit one. */
float census_reach(const model_kind *tower);

/* Whether an enemy is a building, or has been seen in the last few seconds. */
bool census_is_fresh(const camp *army, const ledger_other *foe);

typedef struct census_band {
    const ledger_own *members[GAME_MAX_SLOTS];
    uint32_t count;
    float strength;
    lam_vec2 heart; /* where the member stands that is in the middle of its greatest cluster */
    float room;     /* the radius within which they count as gathered */
} census_band;

/* A force's soldiers; or with CAMP_ANY_FORCE, all. */
void census_muster(const camp *army, uint32_t force, census_band *band);

/* Moves to `picked` those that `pick` holds for. */
void census_split(const camp *army, census_band *band,
                  bool (*pick)(const camp *army, const model_kind *kind), census_band *picked);

/* The share of its strength that is within `range` of a place. */
float census_share_near(const camp *army, const census_band *band, lam_vec2 place, float range);

forecast_troop census_troop(const camp *army, const census_band *band);

/* An empty troop, with the technologies that the enemy is believed to have. */
forecast_troop census_no_foes(const camp *army);

/* Each adds to a troop. Workers count for little, as they mostly run. */
void census_add_foes(const camp *army, lam_vec2 place, float range, forecast_troop *troop);
void census_add_foe_towers(const camp *army, lam_vec2 place, float margin, forecast_troop *troop);
void census_add_own_towers(const camp *army, lam_vec2 place, float margin, forecast_troop *troop);

/* The nearest known tower that reaches within `margin` of a place; or NULL. */
const ledger_other *census_tower_over(const camp *army, lam_vec2 place, float margin);

/* ---- ways.c: where a force can stand and walk ---- */

lam_status ways_open(camp *army);

/* The nearest place that is open, clear of known buildings, and can be walked to from home. */
lam_vec2 ways_footing(const camp *army, lam_vec2 place);
bool ways_is_reachable(const camp *army, lam_vec2 place);
bool ways_is_clear(const camp *army, lam_vec2 from, lam_vec2 to);

typedef struct ways_query {
    lam_vec2 from, to;
    bool wary;        /* it pays to keep off the chart of hazards */
    lam_vec2 shunned; /* it keeps `berth` away from here */
    float berth;
} ways_query;

typedef struct ways_route {
    lam_vec2 points[CAMP_ROUTE_POINTS];
    uint32_t count; /* 0 if there is no way */
    float length;
    bool detours; /* so a unit that is sent to its end would go another way */
} ways_route;

void ways_find(camp *army, const ways_query *query, ways_route *route);
lam_vec2 ways_along(const ways_route *route, float distance);

/* How far along it first comes within `range` of a place, or `margin` of a known tower's reach. Its
 * length if it never does. */
float ways_until_near(const ways_route *route, lam_vec2 place, float range);
float ways_until_tower(const camp *army, const ways_route *route, float margin);

/* ---- orders.c: tasks' commands for the desk ---- */

/* The part of a commander's task's plan that all of them have. */
typedef struct camp_task {
    camp *army;
    const char *name, *place;
    lam_slot attention, order;
    lam_target_slot target;
} camp_task;

void camp_compile_task(lam_compiler *compiler, const char *target, camp_task *task);

/* The running commander's force. From the marshal, every soldier. */
void camp_muster_own(const camp_task *task, const lam_self *self, census_band *band);

typedef struct orders_wish {
    game_order order;
    camp_part part;
    float urgency;
} orders_wish;

/* Asks for a command for those of the band who are not yet doing as wished, unless it is too soon
 * after the last, by the general's `attention`. Call it in every turn. */
void orders_keep(const camp_task *task, lam_self *self, const census_band *band,
                 const orders_wish *wish);

/* ---- What the files can name ---- */

lam_status front_register(camp *army);   /* the marshal's view, and where it defends */
lam_status schemes_register(camp *army); /* where it attacks */
lam_status allot_register(camp *army);
lam_status force_register(camp *army); /* a commander's view */
lam_status march_register(camp *army);
lam_status combat_register(camp *army);
lam_status scour_register(camp *army);

/* Registers a serial computation whose value is a percept, and whose `user` is the camp. */
lam_status camp_register_place(camp *army, const char *name, lam_computation computation);

void army_draw(const staff *office, assembly_overlay overlay, const lam_draw *draw);

#endif
