/* What goal-oriented planning (planner.h) and task networks (network.h) share: a small model of
 * the world in whole numbers, and the actions that change it.
 *
 *     static const lam_plan_fact facts[] = {{"gold", .most = 500}, {"armed"}};
 *     static const lam_plan_action actions[] = {
 *         {"mine", .gives = "gold += 100"},
 *         {"buy", .needs = "not armed", .gives = "gold -= 250, armed"},
 *     };
 *
 * Conditions and effects are lists, with commas or `and` between their items:
 *
 *     conditions   armed   not armed   gold >= 200   at == shop      also < <= > !=
 *     effects      armed   not armed   gold += 100   at = shop       gold -= 200
 *
 * `+=` stops at the fact's bounds. `-=` spends, so the action needs that much above the least.
 * docs/planning.md is the manual.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_PLANNING_H
#define LAMINA_TECHNIQUES_DECIDE_PLANNING_H

#include <lamina/base/archive.h>
#include <lamina/techniques/decide/task.h>

enum {
    LAM_PLAN_MAX_FACTS = 64,
    LAM_PLAN_MAX_ACTIONS = 64,
    LAM_PLAN_MAX_CONDITIONS = 512,   /* different ones, in a whole definition */
    LAM_PLAN_MAX_LENGTH = 255,       /* actions in a plan */
    LAM_PLAN_MAX_VALUE = 1000000000, /* of a fact, either side of 0 */
    LAM_PLAN_MAX_AMOUNT = 1000000,   /* that one effect adds or spends */
    LAM_PLAN_MAX_COST = 1000000,     /* of one action. Costs are rounded to thousandths */
};

/* A fact that has no bounds or values, and never stands beside a number, is a truth: 0 or 1. One
 * with values may sense a LAM_NAME; a name that is not among them counts as the first. */
typedef struct lam_plan_fact {
    const char *name;
    const char *sense; /* a task's expression for it, rounded down and held in bounds; its name */
    int32_t least;
    int32_t most;       /* no limit */
    const char *values; /* names for 0, 1, 2 and so on, in place of bounds: "home mine shop" */
    bool own;           /* not sensed: 0 when the task starts, and changed by its finished steps */
} lam_plan_fact;

typedef struct lam_plan_action {
    const char *name;
    const char *needs; /* conditions */
    const char *gives; /* effects */
    const char *cost;  /* an expression, which in a search alone must be constant; 1 */
    const char *when;  /* a task's expression: it can be planned and run only while this holds */
    lam_task_def task; /* carries it out; with none, it succeeds at once */
} lam_plan_action;

typedef struct lam_plan_domain {
    const lam_plan_fact *facts;
    uint32_t fact_count;
    const lam_plan_action *actions;
    uint32_t action_count;
    uint32_t length; /* the most actions in a plan; 32 */
    uint32_t effort; /* steps after which a search stops; 20,000 in a task, and no limit alone */

    /* For tasks only. */
    uint32_t budget; /* steps of search in a turn; 100 */
    float retry;     /* seconds that a failed action is left out, doubled for each in a row; 1 */
    uint32_t tries;  /* failures in a row that leave it out for good, up to 255; no limit */
    float settle;    /* seconds that its effects may take to show, once its task succeeds; 0.5 */
} lam_plan_domain;

typedef enum lam_plan_outcome {
    LAM_PLAN_IDLE, /* nothing was begun */
    LAM_PLAN_SEARCHING,
    LAM_PLAN_FOUND,
    LAM_PLAN_IMPOSSIBLE,  /* there is no plan, whatever the limits */
    LAM_PLAN_OUT_OF_ROOM, /* none was found within the limits; with wider ones there may be one */
} lam_plan_outcome;

typedef struct lam_plan_result {
    lam_plan_outcome outcome;
    /* Indices of actions, in order. They belong to the search, and last until it is next used. */
    const uint8_t *actions;
    uint32_t action_count;
    double cost;    /* in a network, 0 */
    uint64_t steps; /* since the search was begun */
    /* Found, but `effort` ran out before a planner had ruled out every cheaper plan. */
    bool unproven;
} lam_plan_result;

#endif
