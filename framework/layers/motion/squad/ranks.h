/* What the files of a squad share. A squad and its members read each other's facts, each as of the
 * last barrier. */
#ifndef LAMINA_MOTION_RANKS_H
#define LAMINA_MOTION_RANKS_H

#include "../plan.h"

#include <lamina/core/fact.h>

#define SQUAD_SUMMARY_FACT "formation"
#define SQUAD_PLACES_FACT "formation.places"
#define MEMBER_REPORT_FACT "march"
#define SQUAD_OFFER "squad" /* the plan, under the name of the summary */
#define MEMBER_SOURCE "formation"

/* What a squad shows to one member. */
typedef struct squad_place {
    lam_agent agent; /* null while it has no slot */
    lam_vec2 position;
    lam_vec2 velocity;
    lam_vec2 facing;
    bool halted;
} squad_place;

/* What a member shows to its squad. */
typedef struct member_report {
    float speed;
    float rank;
    bool ready; /* its layer is running */
    bool placed;
    bool away;
} member_report;

struct squad_plan {
    lam_formation_def def;
    uint32_t capacity;
    lam_topic drills;
    lam_state_slot state, formation, agents, marchers, crumbs;
    lam_own_slot summary, places;
    lam_fact reports;
};

struct member_plan {
    lam_source move, aim;
    lam_state_slot state;
    lam_own_slot report;
    lam_slot rank;
    lam_fact summary, places;
};

typedef enum squad_errand {
    SQUAD_AT_EASE, /* it has no goal */
    SQUAD_LEADING, /* the way is being laid */
    SQUAD_ENDED,   /* the way is laid to the goal */
    SQUAD_SHORT,   /* or as near to it as any goes */
} squad_errand;

typedef struct squad_state {
    lam_drill drill;   /* the sum of those that it has had */
    uint32_t count;    /* of agents and marchers in use */
    uint32_t revision; /* of the formation's way, that way-finding knows of */
    lam_vec2 goal;     /* as last heeded: a place, or for a travel a direction */
    lam_vec2 scout;    /* where way-finding has got to */
    float stalled;     /* seconds for which it has had a goal, and no way on or nobody to send */
    uint8_t errand;    /* a squad_errand */
    bool turned;       /* the scout is on a turn of its path */
} squad_state;

typedef struct member_state {
    uint32_t seat; /* where among the places its own was last found */
    bool adrift;   /* it is finding its own way there */
    bool pressing; /* it is out of its place, and has right of way */
} member_state;

/* One squad, for one update. */
typedef struct squad_turn {
    lam_self *self;
    const squad_plan *plan;
    squad_state *state;
    lam_agent *agents; /* beside the formation's members */
    lam_formation formation;
    float speed;  /* of its slowest member */
    float radius; /* of its largest */
    bool drilled; /* it has had a drill in this update */
    bool faced;   /* which gave a facing */
} squad_turn;

static inline const squad_plan *squad_plan_of(const void *motion) {
    return ((const motion_plan *)motion)->squad;
}

static inline bool squad_is_zero(lam_vec2 vector) {
    return vector.x == 0 && vector.y == 0;
}

/* compile.c */
extern const lam_table lami_squad_summary_table;
extern const lam_table lami_squad_place_table;
extern const lam_table lami_member_report_table;
extern const lam_table lami_drill_table;

/* drill.c. The first takes the squad's mail. The second is the shape that a drill makes of it. */
void lami_squad_hear(squad_turn *squad);
lam_formation_def lami_squad_shape(const squad_plan *plan, const lam_drill *drill);
/* With a NULL plan, any squad's slots are taken on trust. */
lam_status lami_drill_check(const squad_plan *plan, const lam_drill *drill, lam_error *error);

/* squad.c */
void lami_squad_lower_flags(lam_self *self);

/* lead.c. Lays the way toward a goal, which is a new one unless it `continues`. */
void lami_squad_lead(squad_turn *squad, motion_task *task, bool continues);

/* member.c. NULL unless the group has a place for the member. `seat` is a guess, kept up to date.
 */
const squad_place *lami_member_place(const lam_world *world, const member_plan *plan,
                                     lam_agent member, uint32_t *seat);

#endif
