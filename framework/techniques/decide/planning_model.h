/* The compiled model that planners and networks share, and carrying out its actions. */
#ifndef LAMINA_PLANNING_MODEL_H
#define LAMINA_PLANNING_MODEL_H

#include "../bits.h"

#include <lamina/techniques/decide/parts.h>
#include <lamina/techniques/decide/planning.h>

enum {
    /* The `most` of a fact with no limit. No plan gets from a sensed value to it. */
    PLAN_UNCAPPED = 2 * LAM_PLAN_MAX_VALUE,
    PLAN_MAX_PACKED = 4 * LAM_PLAN_MAX_FACTS,
};

/* Sets of actions are bits. */
typedef uint64_t plan_set;

typedef struct plan_state {
    int32_t values[LAM_PLAN_MAX_FACTS];
} plan_state;

typedef struct plan_fact {
    const char *name;
    const char *values;
    int32_t least;
    int32_t most;
    uint32_t width; /* bits, when packed */
    bool is_number;
    bool is_used;

    const lam_expression *sense; /* NULL for the plan's own */
    const lam_name *names;       /* of its values, if what it senses is a name */
    lam_variable named;          /* that name */
    uint32_t kept; /* state: a number's int32_t or a truth's byte, as the last action began */
} plan_fact;

/* The fact is from `low` to `high`, or with `outside` is not. */
typedef struct plan_condition {
    int32_t low;
    int32_t high;
    uint32_t fact;
    bool outside;
    plan_set makers;   /* can turn it true */
    plan_set helpers;  /* those, and any that can bring it nearer */
    plan_set breakers; /* can turn it false */
} plan_condition;

typedef struct plan_needs {
    const uint16_t *conditions;
    uint32_t count;
} plan_needs;

typedef enum plan_change {
    PLAN_SETS,
    PLAN_ADDS,
    PLAN_SPENDS,
} plan_change;

typedef struct plan_effect {
    uint32_t fact;
    plan_change change;
    int32_t amount; /* below 0 when spending */
} plan_effect;

typedef struct plan_action {
    const char *name;
    plan_needs needs; /* with what its spending implies */
    const plan_effect *effects;
    uint32_t effect_count;
    uint64_t touches; /* a bit for each fact */

    lam_name id;
    const lam_expression *when;
    const lam_task *task;
    const struct plan_model *model;
    uint32_t part;
    uint32_t failures;  /* state: uint8_t, in a row */
    uint32_t failed_at; /* state: a tick */
} plan_action;

typedef struct plan_model {
    plan_fact *facts;
    plan_action *actions;
    plan_condition *conditions;
    uint32_t fact_count;
    uint32_t action_count;
    uint32_t condition_count;
    uint32_t length;
    uint32_t packed_size;
    uint64_t effort;
    uint64_t fingerprint; /* of all that gives a stored plan or search its meaning */

    uint32_t budget;
    uint32_t retry; /* ticks */
    uint32_t tries;
    uint32_t settle;  /* ticks */
    uint32_t current; /* state: the action under way */
    uint32_t edition; /* state: part of the fingerprint that the agent's plan was made under */
} plan_model;

static inline plan_set plan_bit(uint32_t index) {
    return (plan_set)1 << index;
}

static inline bool plan_has(plan_set set, uint32_t index) {
    return (set >> index & 1) != 0;
}

/* The lowest member of a set that is not empty. */
static inline uint32_t plan_first(plan_set set) {
    return (uint32_t)lowest_bit(set);
}

static inline int32_t plan_clamp(int64_t value, int32_t least, int32_t most) {
    return value < least ? least : value > most ? most : (int32_t)value;
}

static inline bool plan_admits(const plan_condition *condition, int32_t value) {
    return (value >= condition->low && value <= condition->high) != condition->outside;
}

static inline bool plan_holds(const plan_condition *condition, const plan_state *state) {
    return plan_admits(condition, state->values[condition->fact]);
}

static inline const plan_condition *plan_need(const plan_model *model, plan_needs needs,
                                              uint32_t index) {
    return &model->conditions[needs.conditions[index]];
}

static inline bool plan_meets(const plan_model *model, plan_needs needs, const plan_state *state) {
    for (uint32_t i = 0; i < needs.count; i++) {
        if (!plan_holds(plan_need(model, needs, i), state)) {
            return false;
        }
    }
    return true;
}

static inline int32_t plan_changed(const plan_model *model, const plan_effect *effect,
                                   int32_t value) {
    const plan_fact *fact = &model->facts[effect->fact];
    return effect->change == PLAN_SETS
               ? effect->amount
               : plan_clamp((int64_t)value + effect->amount, fact->least, fact->most);
}

static inline void plan_apply(const plan_model *model, uint32_t index, plan_state *state) {
    const plan_action *action = &model->actions[index];
    for (uint32_t i = 0; i < action->effect_count; i++) {
        int32_t *value = &state->values[action->effects[i].fact];
        *value = plan_changed(model, &action->effects[i], *value);
    }
}

/* Applies the action if it is available and its needs are met. */
static inline bool plan_try(const plan_model *model, plan_set available, uint32_t action,
                            plan_state *state) {
    if (!plan_has(available, action) || !plan_meets(model, model->actions[action].needs, state)) {
        return false;
    }
    plan_apply(model, action, state);
    return true;
}

static inline void *plan_at(void *state, uint32_t offset) {
    return (uint8_t *)state + offset;
}

/* ---- Compiling (planning_model.c, planning_text.c) ---- */

/* In this order: begin, read any other conditions, finish, and add to the fingerprint. False means
 * that the lists are unusable. */
bool lami_plan_begin(lam_compiler *compiler, const lam_plan_domain *def, plan_model *model);
plan_needs lami_plan_read_needs(lam_compiler *compiler, plan_model *model, const char *text);
void lami_plan_read_action(lam_compiler *compiler, plan_model *model, const lam_plan_action *def,
                           plan_action *action);
bool lami_plan_finish(lam_compiler *compiler, const lam_plan_domain *def, plan_model *model);
void lami_plan_note(plan_model *model, uint64_t number);
void lami_plan_note_text(plan_model *model, const char *text);
void lami_plan_note_needs(plan_model *model, plan_needs needs);

/* A whole setting whose 0 means `usual`. */
uint32_t lami_plan_limit(lam_compiler *compiler, const char *setting, const uint32_t *value,
                         uint32_t usual, uint32_t most);
uint32_t lami_plan_bytes(lam_compiler *compiler, const char *name, uint32_t count);
const lam_form *lami_plan_domain_form(void);

/* ---- States (planning_state.c) ---- */

void lami_plan_pack(const plan_model *model, const plan_state *state, uint8_t *bytes);
void lami_plan_unpack(const plan_model *model, const uint8_t *bytes, plan_state *state);

/* A search alone is a decider that is never run, so its checks and its state are a task's. */
typedef struct plan_alone {
    lam_allocator allocator;
    lam_decider *decider;
    const void *plan;
    void *state;
} plan_alone;

/* Returns a block of `size` bytes that begins with a plan_alone, or NULL. `compile` is a kind's. */
void *lami_plan_alone_create(size_t size, size_t plan_size,
                             void (*compile)(lam_compiler *, const void *, void *), const void *def,
                             const lam_allocator *allocator, lam_error *error);
void lami_plan_alone_destroy(plan_alone *alone, size_t size);
void lami_plan_alone_clear(plan_alone *alone);
void lami_plan_alone_transfer(plan_alone *alone, const plan_model *model, lam_archive *archive);
lam_status lami_plan_read_start(const plan_model *model, const int32_t *values, plan_state *state,
                                lam_error *error);

/* ---- Sensing and acting, for tasks (planning_acting.c) ---- */

typedef struct plan_view {
    plan_state now;
    plan_set available;
} plan_view;

enum {
    PLAN_NO_ACTION = LAM_PLAN_MAX_ACTIONS
};

void lami_plan_compile_acting(lam_compiler *compiler, const lam_plan_domain *def,
                              plan_model *model);
void lami_plan_start_acting(const plan_model *model, lam_turn *turn);

/* Whether the definition has changed under the agent, so that its indices may mean other things.
 * The action under way, failures and the plan's own facts are kept by name, and stay right. */
bool lami_plan_is_edited(const plan_model *model, const lam_turn *turn);
void lami_plan_accept_edit(const plan_model *model, lam_turn *turn);

/* Senses, and returns whether the action under way has just been completed. */
bool lami_plan_look(const plan_model *model, lam_turn *turn, plan_view *view);

/* Changes when anything in the view, or `more`, does. Never 0. */
uint32_t lami_plan_signature(const plan_model *model, const plan_view *view, uint64_t more);

/* The action under way, or PLAN_NO_ACTION. */
uint32_t lami_plan_current(const plan_model *model, const lam_turn *turn);

/* The state once the action under way, if any, is complete; and whether it can go on. */
bool lami_plan_foresee(const plan_model *model, const lam_turn *turn, const plan_view *view,
                       plan_state *after);

/* Whether the action under way has used up something, so that to begin again would be a loss. */
bool lami_plan_is_invested(const plan_model *model, const lam_turn *turn, const plan_view *view);

/* Runs the action for this turn, having halted any other. */
void lami_plan_act(const plan_model *model, lam_turn *turn, const plan_view *view, uint32_t index);
void lami_plan_halt(const plan_model *model, lam_turn *turn, lam_result why);

/* For the task itself: its `describe` is the plan, which none of its parts shows. */
lam_part_probe lami_plan_probe;

/* Appends "mine x2, buy". */
void lami_plan_describe(const plan_model *model, const uint8_t *actions, uint32_t count,
                        lam_writer *text);

#endif
