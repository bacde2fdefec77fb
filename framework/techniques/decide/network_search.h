/* A compiled task network, and its search.
 *
 * A plan, whole or unfinished, is kept as nothing but the methods chosen, in order. Its actions,
 * its stack of tasks and its state are got by replaying those from the root.
 */
#ifndef LAMINA_NETWORK_SEARCH_H
#define LAMINA_NETWORK_SEARCH_H

#include "planning_model.h"

#include <lamina/techniques/decide/network.h>

enum {
    FIRST_TASK = LAM_PLAN_MAX_ACTIONS /* a method's step is an action, or this plus a task */
};

typedef struct network_method {
    const char *name; /* with its task's */
    plan_needs needs;
    const uint8_t *steps;
    uint32_t step_count;
    uint32_t task;
    const lam_expression *when;
    uint64_t gate; /* its bit among the methods that have a `when`, or 0 */
} network_method;

typedef struct network_task {
    const char *name;
    uint32_t first; /* of its methods */
    uint32_t end;
} network_task;

typedef struct network_plan {
    plan_model model;
    network_task *tasks;
    network_method *methods;
    uint32_t task_count;
    uint32_t method_count;
    uint32_t root;
    uint32_t depth;
    uint32_t choices;
    uint32_t dwell; /* ticks */
    struct {
        uint32_t progress;
        uint32_t start;
        uint32_t trial;  /* the search's choices */
        uint32_t course; /* this and the next are a task's */
        uint32_t chosen;
    } state;
} network_plan;

/* Each method is counted from its task's first, so a record outlasts edits to other tasks. */
typedef struct network_record {
    const uint8_t *methods;
    uint32_t count;
} network_record;

/* A whole plan, laid out. */
typedef struct network_outline {
    uint8_t actions[LAM_PLAN_MAX_LENGTH];
    uint32_t action_count;
    /* For each choice: its method among all, the actions within it, from `first` up to `end`, and
     * the last choice within it. */
    uint8_t methods[LAM_NETWORK_MAX_CHOICES];
    uint8_t first[LAM_NETWORK_MAX_CHOICES];
    uint8_t end[LAM_NETWORK_MAX_CHOICES];
    uint8_t last[LAM_NETWORK_MAX_CHOICES];
} network_outline;

typedef struct network_request {
    const plan_state *start; /* the state after the first `done` actions */
    plan_set available;
    uint64_t closed;     /* gates */
    network_record kept; /* choices that stand */
    uint32_t done;
    uint32_t below; /* the next choice must be one of so many first methods of its task */
} network_request;

/* Compiles what a search needs. Returns false if the rest cannot be checked. */
bool lami_network_compile(lam_compiler *compiler, const lam_network_def *def, network_plan *plan);

/* False unless the record is a whole plan. */
bool lami_network_outline(const network_plan *plan, network_record record,
                          network_outline *outline);

void lami_network_declare_search(lam_compiler *compiler, network_plan *plan);
void lami_network_begin(const network_plan *plan, void *state, const network_request *request);

/* Takes the steps that it uses from `budget`. A plan is given in `found`, not in the result. */
lam_plan_result lami_network_run(const network_plan *plan, void *state, uint64_t *budget,
                                 network_record *found);

#endif
