/* A compiled planner, and its search.
 *
 * The search goes depth first within a bound on cost, which rises in rounds. So all that it keeps
 * between slices is its start and the path that it is on; a state is got by replaying that path.
 */
#ifndef LAMINA_PLANNER_SEARCH_H
#define LAMINA_PLANNER_SEARCH_H

#include "planning_model.h"

#include <lamina/techniques/decide/planner.h>

enum {
    COST_UNITS = 1000 /* in a cost of 1. Whole numbers add up alike in any order */
};

#define PLANNER_NEVER UINT64_MAX

/* The most that one use of an action moves a fact in a flow's direction. */
typedef struct flow_term {
    int64_t gain;
    uint32_t action;
} flow_term;

/* A fact's rise, or its fall. Flow 2 * fact is the rise, and the next the fall. */
typedef struct planner_flow {
    const flow_term *terms;
    uint32_t count;
} planner_flow;

typedef struct planner_action {
    plan_set rivals;            /* those that doing this one earlier could spoil */
    const lam_expression *cost; /* if it varies */
    uint32_t fixed_cost;
    uint32_t slot; /* among the search's costs, and 1; 0 if it needs none */
} planner_action;

typedef struct planner_goal {
    const char *name;
    plan_needs wants;
    const lam_expression *when;
    const lam_expression *as_long_as;
    const lam_expression *priority;
    uint32_t dwell; /* ticks */
} planner_goal;

typedef struct planner_plan {
    plan_model model;
    planner_action *actions;
    planner_goal *goals;
    planner_flow *flows;
    uint32_t goal_count;
    uint32_t memory;
    float margin;
    struct {
        uint32_t progress;
        uint32_t start;
        uint32_t costs;
        uint32_t path;
        uint32_t best;
        uint32_t visits;
        uint32_t pursuit; /* this and the next are a task's */
        uint32_t steps;
    } state;
} planner_plan;

typedef struct planner_request {
    const plan_state *start;
    const uint32_t *costs;
    plan_set available;
    uint32_t target; /* a goal; or after the goals, an action whose needs are to be met */
    uint32_t length;
} planner_request;

typedef struct planner_problem {
    const planner_plan *plan;
    plan_needs target;
    plan_set usable;
    uint32_t costs[LAM_PLAN_MAX_ACTIONS];
} planner_problem;

/* No plan from a state costs less, or has fewer actions. */
typedef struct planner_estimate {
    uint64_t cost; /* PLANNER_NEVER if there is none */
    uint64_t length;
} planner_estimate;

/* Compiles what a search needs. Returns false if the rest cannot be checked. */
bool lami_planner_compile(lam_compiler *compiler, const lam_planner_def *def, bool is_alone,
                          planner_plan *plan);
uint32_t lami_planner_units(float cost);

/* Those of `among` that can play a part in meeting the needs. */
plan_set lami_planner_relevant(const plan_model *model, plan_needs needs, plan_set among);
planner_estimate lami_planner_estimate(const planner_problem *problem, const plan_state *state);

/* Actions that can be done now, one of which begins a cheapest plan. The target must be unmet. */
plan_set lami_planner_branches(const planner_problem *problem, const plan_state *state);

void lami_planner_declare_search(lam_compiler *compiler, planner_plan *plan);
void lami_planner_begin(const planner_plan *plan, void *state, const planner_request *request);

/* Takes the steps that it uses from `budget`. */
lam_plan_result lami_planner_run(const planner_plan *plan, void *state, uint64_t *budget);

#endif
