/* Hierarchical task networks: a task is broken down, by the first of its methods that works, until
 * only actions are left.
 *
 *     static const lam_network_method ways[] = {
 *         {.needs = "gold >= 250", .steps = "buy"},
 *         {.steps = "mine get_armed"},
 *     };
 *     static const lam_network_task tasks[] = {{"get_armed", ways, 2}};
 *     const lam_network_def def = {{facts, 2, actions, 2}, tasks, 1};    // see planning.h
 *
 *     lam_network *network = lam_network_create(&def, NULL, &error);
 *     lam_network_begin(network, &(lam_network_request){(int32_t[]){50, false}}, &error);
 *     lam_plan_result plan = lam_network_run(network, 100);              // again next frame
 *
 * The plan is the first, in the order of the methods, that keeps within the limits. A dead end goes
 * back to the latest choice of method. How the steps are sliced changes nothing. Only creating
 * allocates.
 *
 * As a task, lam_network_use(), it senses its facts, plans, runs each action's task, moves to an
 * earlier method when one becomes possible, and repairs the plan. It succeeds at the plan's end,
 * and fails when there is no plan.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_NETWORK_H
#define LAMINA_TECHNIQUES_DECIDE_NETWORK_H

#include <lamina/techniques/decide/planning.h>

enum {
    LAM_NETWORK_MAX_TASKS = 128,
    LAM_NETWORK_MAX_METHODS = 255, /* in all */
    LAM_NETWORK_MAX_GATES = 64,    /* methods that have a `when` */
    LAM_NETWORK_MAX_DEPTH = 255,
    LAM_NETWORK_MAX_CHOICES = 255,
};

typedef struct lam_network_method {
    const char *name;  /* for charts and causes; its number */
    const char *needs; /* conditions, on the state at its start */
    const char *steps; /* names of tasks and actions, in order; there may be none */
    const char *when;  /* a task's expression, which must hold from planning it to its end */
} lam_network_method;

typedef struct lam_network_task {
    const char *name;
    const lam_network_method *methods; /* the best first */
    uint32_t method_count;
} lam_network_task;

typedef struct lam_network_def {
    lam_plan_domain domain; /* its actions are the primitive tasks, and have no cost */
    const lam_network_task *tasks;
    uint32_t task_count;
    const char *root; /* the task to plan; the first */
    uint32_t depth;   /* tasks within each other, at most; 32 */
    uint32_t choices; /* methods in one plan, at most; twice the domain's `length` */
    float dwell;      /* seconds for which a sound plan is not exchanged for a better one */
} lam_network_def;

LAM_API lam_task_def lam_network_use(const lam_network_def *def);

/* ---- The search alone. It is for one thread at a time ---- */

typedef struct lam_network lam_network;

typedef struct lam_network_request {
    const int32_t *start; /* a value for each fact, in order; each as near 0 as it can be */
    uint64_t barred;      /* bit i leaves out action i */
} lam_network_request;

/* The definition is not kept. `allocator` may be NULL. */
LAM_API lam_network *lam_network_create(const lam_network_def *def, const lam_allocator *allocator,
                                        lam_error *error);
LAM_API void lam_network_destroy(lam_network *network);

/* Drops any search under way and starts another. `request` may be NULL, and is not kept. After a
 * failure nothing is under way. */
LAM_API lam_status lam_network_begin(lam_network *network, const lam_network_request *request,
                                     lam_error *error);

/* Goes on for at most `steps`, and says how things stand; 0 only asks. A step tries one method, or
 * goes back from a task that has none left. */
LAM_API lam_plan_result lam_network_run(lam_network *network, uint64_t steps);

/* Hashes, saves or loads the work under way, so that a loaded search goes on step for step. Loading
 * refuses a search of another definition; if it fails, nothing is under way. */
LAM_API void lam_network_transfer(lam_network *network, lam_archive *archive);

#endif
