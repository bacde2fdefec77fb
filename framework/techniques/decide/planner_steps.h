/* The plan that an agent is following: checking it against the world, and editing it. */
#ifndef LAMINA_PLANNER_STEPS_H
#define LAMINA_PLANNER_STEPS_H

#include "planner_search.h"

/* If an action is under way, it is the first step. */
typedef struct planner_steps {
    const plan_model *model;
    lam_turn *turn;
    plan_view view;
    uint8_t *actions;
    uint8_t *count;
} planner_steps;

enum {
    STEPS_SOUND = LAM_PLAN_MAX_LENGTH + 1
};

/* The first step that cannot be done, or the count if all can but the goal is missed, or else
 * STEPS_SOUND. `state` is left as it would be there. An action that cannot go on is halted. */
uint32_t lami_planner_find_gap(planner_steps *steps, plan_needs goal, plan_state *state);

/* Drops every step that the goal can be reached without. */
void lami_planner_trim(planner_steps *steps, plan_needs goal);

void lami_planner_remove(planner_steps *steps, uint32_t at);

/* There must be room. */
void lami_planner_insert(planner_steps *steps, uint32_t at, const lam_plan_result *added);

#endif
