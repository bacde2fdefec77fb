/* The plan that an agent has from a task network, and how far it has got. */
#ifndef LAMINA_NETWORK_COURSE_H
#define LAMINA_NETWORK_COURSE_H

#include "network_search.h"

typedef enum network_aim {
    AIM_NONE,
    AIM_PLAN, /* repair the plan, or make the first */
    AIM_IMPROVE,
} network_aim;

typedef struct course {
    uint32_t since;    /* the tick at which the plan was adopted */
    uint32_t seen;     /* the view's signature when no better plan was to be had */
    uint32_t hopeless; /* and when there was none at all */
    uint32_t actions;  /* a hash of their names, to tell whether an edit has changed the plan */
    uint8_t count;     /* of choices; 0 with no plan */
    uint8_t cursor;    /* actions completed */
    uint8_t aim;
    uint8_t revised; /* the choice that the search begins with */
} course;

uint32_t lami_network_hash_actions(const network_plan *plan, const network_outline *outline);

/* One turn. The agent's state must be sound, and `outline` its plan, which may be changed. */
lam_result lami_network_follow(const network_plan *plan, lam_turn *turn, network_outline *outline);

#endif
