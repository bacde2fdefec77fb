/* What an agent that runs a planner is after, and how far it has got. */
#ifndef LAMINA_PLANNER_PURSUIT_H
#define LAMINA_PLANNER_PURSUIT_H

#include "planner_search.h"

enum {
    NO_GOAL = UINT8_MAX,
    MOST_PATCHES = 4, /* with no step completed; a plan that needs more is better made afresh */
};

typedef enum search_aim {
    AIM_AFRESH,
    AIM_BRIDGE, /* over a gap in the plan */
    AIM_SEQUEL, /* all that is to follow the action under way */
} search_aim;

typedef struct pursuit {
    lam_name goal_name; /* by which it is found again after an edit */
    uint32_t since;     /* the tick at which the goal was taken up */
    uint32_t seen;      /* the view's signature when the plan was last trimmed */
    uint32_t set_aside; /* a bit for each goal that was found to have no plan */
    uint32_t set_aside_at;
    uint8_t goal;
    uint8_t sought; /* the goal that the search is for */
    uint8_t count;  /* of steps */
    uint8_t patches;
    uint8_t aim;
} pursuit;

/* One turn. The agent's state must be sound. */
lam_result lami_planner_pursue(const planner_plan *plan, lam_turn *turn);

#endif
