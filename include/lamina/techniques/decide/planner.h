/* Goal-oriented planning: the cheapest list of actions that makes a goal true.
 *
 *     static const lam_plan_goal goals[] = {{"arm", "armed"}};
 *     const lam_planner_def def = {{facts, 2, actions, 2}, goals, 1};    // see planning.h
 *
 *     lam_planner *planner = lam_planner_create(&def, NULL, &error);
 *     lam_planner_begin(planner, &(lam_planner_request){(int32_t[]){50, false}}, &error);
 *     lam_plan_result plan = lam_planner_run(planner, 100);              // again next frame
 *     if (plan.outcome == LAM_PLAN_FOUND) { ... mine, mine, buy ... }
 *
 * No plan of at most `length` actions is cheaper than the one found. How the steps are sliced
 * changes nothing. Only creating allocates.
 *
 * As a task, lam_planner_use(), it senses its facts, picks a goal, plans, runs each action's task
 * and repairs the plan. It succeeds when its goal is met or none is wanted, and fails when no
 * wanted goal has a plan.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_PLANNER_H
#define LAMINA_TECHNIQUES_DECIDE_PLANNER_H

#include <lamina/techniques/decide/planning.h>

enum {
    LAM_PLANNER_MAX_GOALS = 32,
    LAM_PLANNER_MAX_MEMORY = 16384,
};

typedef struct lam_plan_goal {
    const char *name;
    const char *wants; /* conditions */

    /* For tasks only. */
    const char *when;       /* an expression: it is wanted only while this holds */
    const char *priority;   /* an expression; 0. Of equals, the first listed goes first */
    float dwell;            /* seconds for which no other goal takes its place */
    const char *as_long_as; /* `while` in files: asked in place of `when` while it is in hand */
} lam_plan_goal;

typedef struct lam_planner_def {
    lam_plan_domain domain;
    const lam_plan_goal *goals;
    uint32_t goal_count;
    float margin; /* by which a higher priority must pass that of the goal in hand */
    /* States that a search remembers so as not to explore them twice, at 16 bytes each. It saves
     * steps on hard problems. 1,024 alone; none in a task, where each agent pays for it. */
    uint32_t memory;
} lam_planner_def;

LAM_API lam_task_def lam_planner_use(const lam_planner_def *def);

/* ---- The search alone. It is for one thread at a time ---- */

typedef struct lam_planner lam_planner;

typedef struct lam_planner_request {
    const int32_t *start; /* a value for each fact, in order; each as near 0 as it can be */
    uint32_t goal;        /* an index */
    const float *costs;   /* one for each action; the definition's */
    uint64_t barred;      /* bit i leaves out action i */
} lam_planner_request;

/* The definition is not kept. `allocator` may be NULL. */
LAM_API lam_planner *lam_planner_create(const lam_planner_def *def, const lam_allocator *allocator,
                                        lam_error *error);
LAM_API void lam_planner_destroy(lam_planner *planner);

/* Drops any search under way and starts another. `request` may be NULL, and is not kept. After a
 * failure nothing is under way. */
LAM_API lam_status lam_planner_begin(lam_planner *planner, const lam_planner_request *request,
                                     lam_error *error);

/* Goes on for at most `steps`, and says how things stand; 0 only asks. A step visits one state. */
LAM_API lam_plan_result lam_planner_run(lam_planner *planner, uint64_t steps);

/* Hashes, saves or loads the work under way, so that a loaded search goes on step for step. Loading
 * refuses a search of another definition; if it fails, nothing is under way. */
LAM_API void lam_planner_transfer(lam_planner *planner, lam_archive *archive);

#endif
