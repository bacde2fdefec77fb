/* What the files of the look-ahead share. */
#ifndef LAMINA_NAVIGATE_LOOKAHEAD_ROOM_H
#define LAMINA_NAVIGATE_LOOKAHEAD_ROOM_H

#include <lamina/techniques/navigate/lookahead.h>

typedef struct lookahead_node {
    uint64_t key;
    lam_lookahead_move move; /* that led here */
    uint32_t parent;
    uint32_t time;
    float cost, estimate;
    uint8_t depth; /* in moves */
    bool arrived;
    bool closed; /* expanded, or outdone by another of its key */
    bool unsafe; /* it was tried as an end */
} lookahead_node;

typedef struct lookahead_entry {
    float rank;
    uint32_t node;
} lookahead_entry;

struct lam_lookahead {
    lam_allocator allocator;
    size_t state_size, stride;
    uint32_t capacity, slot_count;
    lookahead_node *nodes;
    uint8_t *states; /* one for each node, and a spare */
    lookahead_entry *heap;
    uint32_t *slots; /* by key: one more than a node's index, or 0 */
};

/* One call. */
typedef struct lookahead_run {
    lam_lookahead *room;
    const lam_lookahead_problem *problem;
    lam_lookahead_effort effort; /* with its defaults filled in */
    uint32_t spent;
    uint32_t node_count, heap_count;
    uint32_t hardiest, hardiest_time; /* the end that puts off failure for longest, and till when */
} lookahead_run;

/* Whether the plan can still be followed, and ends safely. */
bool lami_lookahead_holds(lookahead_run *run, const lam_lookahead_plan *plan);

/* Replaces the plan's moves, status and cost. */
void lami_lookahead_search(lookahead_run *run, uint32_t steps, lam_lookahead_plan *plan);

#endif
