/* A compiled list of forces. A force that is an action by itself is a list of one, with its guards.
 */
#ifndef LAMINA_LAYERS_BEHAVIOR_STEERING_PLAN_H
#define LAMINA_LAYERS_BEHAVIOR_STEERING_PLAN_H

#include <lamina/base/form.h>
#include <lamina/core/target.h>
#include <lamina/layers/behavior.h>
#include <lamina/techniques/steer/stations.h>

/* In the order of lam_force_kind. */
#define FORCE_NAMES                                                                                \
    "seek pursue intercept arrive flee evade wander separate align cohere flock match follow "     \
    "interpose hide orbit follow_lane follow_field patrol avoid_obstacles avoid_walls contain "    \
    "queue match_speed"

enum {
    FORCE_KINDS = LAM_FORCE_MATCH_SPEED + 1
};

typedef enum target_use {
    TAKES_NO_TARGET,
    MAY_TAKE_TARGET,
    NEEDS_TARGET,
} target_use;

/* One of the percepts that `others` names. */
typedef struct company_slot {
    lam_slot percept;
    lam_slot tracks; /* none if it has no list */
    struct company_slot *next;
} company_slot;

typedef struct force_plan {
    lam_force_kind kind;
    lam_name name;
    lam_target_slot target; /* none for the entry's */
    lam_target_slot ward;
    company_slot *others;
    const lam_direction_field *field;
    const lam_expression *when;
    const lam_expression *degree;
    float weight, chance;
    lam_steering_def with; /* without its texts */
    lam_state_slot state;
} force_plan;

typedef struct combine_plan {
    force_plan *forces;
    uint32_t count;
    lam_combining by;
    float budget, smoothing;
    bool alone; /* the last force is the action */
    lam_slot handling;
    lam_own_slot published;
    lam_state_slot parts; /* of the last result, for drawing */
} combine_plan;

/* One force's turn. */
typedef struct force_turn {
    lam_self *self;
    const force_plan *plan;
    void *state;
    lam_steerer steerer; /* at the force's pace */
    bool has_target;
    lam_steer_body target;
    lam_vec2 wanted; /* for a guard: what it amends */

    /* What a force adds to its answer. A guard is given those of the force that leads. */
    float range; /* how far it means to go; 0 for no end */
    lam_result result;
    bool has_station;
    bool is_walled; /* the station that it wanted is in or behind a wall */
    lam_station station;
} force_turn;

typedef struct force_kind {
    lam_vec2 (*steer)(force_turn *turn);
    target_use target;
    const char *takes; /* keys of lam_steering_def */
    const char *needs; /* those of them that must be given */
    const lam_table *(*state)(void);
} force_kind;

static inline bool is_guard(lam_force_kind kind) {
    return kind >= LAM_FORCE_AVOID_OBSTACLES;
}

/* Where these are concerned, a thing that is only remembered is still there. */
static inline bool heeds_obstacles(lam_force_kind kind) {
    return kind == LAM_FORCE_AVOID_OBSTACLES || kind == LAM_FORCE_HIDE;
}

/* kinds.c */
const force_kind *lami_force_kind(lam_force_kind kind);

/* senses.c. The first two are false if the thing is not known. */
bool lami_force_find(const lam_self *self, const lam_target_slot *slot, lam_steer_body *found);
bool lami_force_believe(const lam_self *self, const lam_target *target, lam_steer_body *found);
/* Writes up to LAM_MAX_FORCE_OTHERS. */
uint32_t lami_force_gather(const force_turn *turn, lam_steer_body *others);

/* compile.c. A lone force's action has the name of its kind. */
void lami_combine_declare(lam_builder *builder, const lam_action_setup *setup);
void lami_combine_bind(lam_builder *builder, const lam_action_setup *setup);
void lami_lone_force_declare(lam_builder *builder, const lam_action_setup *setup);
void lami_lone_force_bind(lam_builder *builder, const lam_action_setup *setup);

/* form.c */
extern const lam_form lami_steering_form;
extern const lam_form lami_combine_form;

#endif
