/* What the general's files share. Its tasks are serial, so they may change the household. */
#ifndef RTS_AI_STAFF_GENERAL_HOUSEHOLD_H
#define RTS_AI_STAFF_GENERAL_HOUSEHOLD_H

#include "../army/forecast.h"
#include "../staff.h"
#include "survey.h"
#include "tech_tree.h"

#include <lamina/core/decision.h>
#include <lamina/techniques/decide/effort.h>

enum {
    HOUSEHOLD_ACCOUNTS = 8,
    HOUSEHOLD_ATTEMPTS = 12,
    HOLDINGS_PLACES = 160, /* buildings that it keeps in mind, walls aside */
    CHORE_SETTINGS = 3,
};

#define TOWN_REACH 11.0f /* a deposit or a tower so near a store belongs to it */

/* What a need may ask for, besides an item of the tree. Each is found by a kind's numbers. */
typedef enum town_role {
    ROLE_WORKER,
    ROLE_BASE,
    ROLE_DEPOT,
    ROLE_BARRACKS,
    ROLE_WORKSHOP,
    ROLE_TOWER,
    ROLE_WALL,
    ROLE_SIEGE,
    ROLE_STURDY,
    ROLE_SWIFT,
    ROLE_SOLDIER, /* these two are chosen anew each time */
    ROLE_RESEARCH,
    TOWN_ROLES
} town_role;

/* A plot that a builder was sent to. If nothing came of it, it is avoided for a while. */
typedef struct town_attempt {
    lam_vec2 position;
    uint32_t tick;
} town_attempt;

typedef struct town_account {
    lam_name name;
    float credit;
    uint32_t item; /* that it is saving for, or NO_ITEM */
} town_account;

typedef struct household_state {
    game_selection claimed; /* workers that were given a command in `claim_tick` */
    uint32_t claim_tick;
    game_selection militia;
    uint32_t scout, scout_site, scout_left; /* an id or 0; where it goes; when it set out */
    uint32_t scout_visits;
    uint32_t scouted; /* this and the next are ticks, or 0 for never */
    uint32_t balanced, alarmed, despaired;
    uint32_t wanted[MODEL_RESOURCES]; /* for what is next in line, and cannot be paid for */
    uint32_t no_room[MODEL_MAX_KINDS];
    town_attempt attempts[HOUSEHOLD_ATTEMPTS];
    uint32_t attempt_count; /* ever */
    town_account accounts[HOUSEHOLD_ACCOUNTS];
} household_state;

typedef struct household {
    const staff *office;
    household_state state;
    lam_signal wants;
    survey *land;
    tech_tree *tree;
    struct layout *plots;
} household;

/* ---- holdings.c: the ledger and the desk, summed up ---- */

typedef struct holding {
    lam_vec2 position;
    uint32_t kind;
    uint32_t id; /* 0 while its builder is on the way */
    bool finished;
} holding;

typedef struct holdings {
    uint32_t roles[TOWN_ROLES]; /* kinds, or NO_ITEM */
    uint32_t have[TREE_ITEMS];  /* finished */
    uint32_t coming[TREE_ITEMS];
    int32_t purse[MODEL_RESOURCES]; /* less what is promised */
    int32_t supply_left;
    game_selection busy; /* things that a command at the desk is for */
    holding buildings[HOLDINGS_PLACES];
    uint32_t building_count;
    lam_vec2 seat; /* its chief base; or else what is left of the town */
} holdings;

void holdings_take(const household *home, holdings *count);
void holdings_promise(holdings *count, const model_rules *rules, uint32_t item, lam_vec2 position);
uint32_t holdings_total(const holdings *count, uint32_t item); /* 0 for NO_ITEM */

/* To the nearest building of the kinds, planned ones too unless `finished`; INFINITY if none. */
float holdings_gap(const holdings *count, model_kinds kinds, bool finished, lam_vec2 place);
model_kinds holdings_stores(const model_rules *rules);

static inline model_kinds kind_bit(uint32_t item) {
    return item < MODEL_MAX_KINDS ? 1U << item : 0;
}

static inline float town_distance(lam_vec2 from, lam_vec2 to) {
    return lam_vec2_length(lam_vec2_subtract(to, from));
}

static inline bool kind_is_soldier(const model_kind *kind) {
    return kind->class_of == MODEL_UNIT && kind->load == 0 && kind->weapon.damage > 0;
}

/* Seconds since a tick; INFINITY for 0, which is never. */
float town_since(const staff *office, uint32_t tick);

/* An armed enemy that is in sight, or was a moment ago; or a tower that is known. */
bool town_is_menace(const staff *office, const ledger_other *foe);
bool town_is_menaced(const staff *office, lam_vec2 place, float margin);

/* How many workers a deposit keeps busy, so far from a store. */
float town_places_at(const model_kind *worker, const model_kind *deposit, float distance);

/* ---- chores.c: the tasks that give commands ---- */

/* One look at one chore. */
typedef struct errand {
    household *home;
    const staff *office;
    lam_self *self;
    holdings count;
    float settings[CHORE_SETTINGS];
    float foresight; /* seconds until a command that is asked for at the next look is given */
} errand;

typedef struct chore_def {
    const char *texts[CHORE_SETTINGS]; /* expressions */
} chore_def;

typedef struct chore {
    const char *name;
    const lam_form *form; /* of a chore_def */
    float defaults[CHORE_SETTINGS];
    void (*run)(errand *job);
} chore;

extern const chore buy_chore, gather_chore, mend_chore, rally_chore, rouse_chore, scout_chore,
    concede_chore;

lam_status chore_register(lam_world *world, const chore *kind);

/* Asks the desk, with `verb` and `name` as the newest link of the command's cause. */
void errand_ask(errand *job, const char *verb, const char *name, desk_request request);
game_selection errand_only(uint32_t id);

/* A worker that is not scouting, fighting or about to be given a command. */
bool errand_is_free(const errand *job, const ledger_own *own);

/* The free worker that is best spared for a place; or NULL. */
const ledger_own *errand_hand(const errand *job, lam_vec2 place);

/* ---- wants.c ---- */

enum {
    WANTS_NEEDS = 12,
    WANTS_OF_STRATEGY = 1, /* the priority of its sources, above the habits' 0 */
};

typedef struct town_need {
    lam_name name;
    uint32_t what;       /* an item, or TREE_ITEMS more than a town_role */
    float most, at_once; /* in all, and under way */
    float urgency;       /* above 0 it goes ahead of every account */
    bool at_gate;
    lam_cause cause;
} town_need;

/* The value of the signal `wants`. Each of its sources is an account. */
typedef struct town_wants {
    lam_name account;
    float weight;
    town_need needs[WANTS_NEEDS];
    uint32_t need_count;
} town_wants;

extern const lam_table town_wants_table;

lam_status wants_wire(household *home, lam_world *world);

/* An item; or the need's `what`, if that is chosen anew each time. NO_ITEM if it has enough. */
uint32_t need_goal(const model_rules *rules, const holdings *count, const town_need *need);

/* ---- reports.c: the computations ---- */

lam_status reports_wire(household *home, lam_world *world);

/* ---- choices.c. Each gives an item, or NO_ITEM ---- */

uint32_t choose_soldier(const staff *office, const holdings *count);
float choose_engines(const staff *office,
                     const holdings *count); /* how many siege it should have */
uint32_t choose_research(const staff *office, const holdings *count);

/* ---- layout.c ---- */

struct layout *layout_open(lam_world *world);

/* False if there is no room. */
bool layout_place(const household *home, const holdings *count, uint32_t kind, bool at_gate,
                  lam_vec2 *position);

/* The best site that nobody has, and that is worth a base; or NULL. */
const model_site *layout_next_site(const household *home, const holdings *count);
lam_vec2 layout_muster(const household *home, const holdings *count);

#endif
