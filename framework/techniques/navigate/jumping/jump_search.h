/* A search's insides, which a pilot uses too. */
#ifndef LAMINA_JUMP_SEARCH_H
#define LAMINA_JUMP_SEARCH_H

#include "jump_graph.h"

#include <lamina/techniques/navigate/graph.h>

struct lam_jump_search {
    const lam_jumps *jumps;
    lam_allocator allocator;
    lam_graph_search *search; /* its nodes are sites, and its labels attempts; 0 for a walk */

    /* The question, while it is being answered. */
    bool backward;
    const lam_jump_goal *goals;
    uint32_t goal_count;
    const uint32_t *shunned; /* pairs of an attempt's `from` and `target` */
    uint32_t shunned_count;

    uint32_t stale; /* the first such site that it met */
    uint32_t site_count;
    float *costs; /* for each site */
    uint32_t *reached;
    uint32_t reached_count, reached_capacity;
};

/* A question of a pilot's own. It leaves the costs as they were. */
lam_graph_route lami_jump_search_ask(lam_jump_search *search, const lam_graph_query *query,
                                     lam_error *error);

#endif
