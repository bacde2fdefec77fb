/* The tactics layer answers "what should I do now?". It runs any task, such as a state machine or a
 * tree, whose leaves ask the behavior layer for its entries. docs/tactics.md has the whole account.
 *
 *     const lam_entry_def entries[] = {
 *         {"flinch", "health < 0.1", "evade", "intruder"},   // a reflex, which outranks requests
 *         {"chase", .action = "pursue", .requested = true},
 *     };
 *     const lam_request_def chase = {"chase", "intruder"};
 *     const lam_tactics_def mind = {lam_request_use(&chase), .interval = 0.1f};
 *     ... .layers = {lam_tactics_use(&mind), lam_behavior_use(&stack)} ...
 *
 * A task that is given by a name alone is a request for that entry. The layer takes orders
 * (core/orders.h), and its tasks' tokens come from the agent's group (core/claims.h).
 */
#ifndef LAMINA_LAYERS_TACTICS_H
#define LAMINA_LAYERS_TACTICS_H

#include <lamina/core/archetype.h>
#include <lamina/core/claims.h>
#include <lamina/core/orders.h>

typedef struct lam_tactics_def {
    lam_task_def task; /* with none, the layer only keeps the facts of its orders */
    const lam_variable_def *variables;
    uint32_t variable_count;
    float interval; /* seconds between updates; every tick. News wakes it sooner */
    lam_morale_def morale;
    int32_t priority; /* of its requests, against the game's own sources of them */
} lam_tactics_def;

LAM_API const lam_layer_def *lam_tactics_layer(void);

/* For an archetype's `layers`. */
LAM_API lam_layer_use lam_tactics_use(const lam_tactics_def *def);

/* ---- Its tasks ---- */

/* `request` asks for a `requested` entry, and succeeds or fails as that does. It waits while the
 * entry is suppressed or cooling down. It fails if its target is not known, or the entry's own
 * condition is false. Each start of the task starts the entry afresh.
 *
 * Requests for different entries stand at once, and the stack decides which run. Of two for one
 * entry, the first of the highest degree gives the target, and both end with it. */
typedef struct lam_request_def {
    const char *entry;
    const char *target; /* a percept or a vector fact; "order" is the order's */
    const lam_vec2 *point;
    bool keep; /* it never ends: it waits for what is lacking, and asks again after each end */
    /* Seconds. The task succeeds at once, and the request stands this long: for where a task gets
     * one turn, as on entering a state. */
    float linger;
} lam_request_def;

LAM_API lam_task_def lam_request_use(const lam_request_def *def);

/* `steer` pulls the agent one way, by its weight times its degree, and never ends. All pulls are
 * summed into a share of top speed, which is requested of an entry whose action is "steer". While
 * its target is not known it adds nothing. Give one of the first three. */
typedef struct lam_pull_def {
    const char *toward; /* a percept or a vector fact */
    const char *away;
    const lam_vec2 *point; /* toward */
    const char *weight;    /* an expression; 1 */
    float lead;            /* the most seconds that it looks ahead */
    /* A pull toward fades to nothing within this distance, and a push away by it; neither fades. */
    float range;
    const char *entry; /* "steer" */
} lam_pull_def;

LAM_API lam_task_def lam_pull_use(const lam_pull_def *def);

/* `obey` requests the entry that the agent's order names, at the order's target, and reports "done"
 * or "failed" as it ends. It goes on to any order that replaces that one, and fails with none. */
LAM_API lam_task_def lam_obey_use(void);

/* ---- Seeing what it does. Not for use within a layer's update ---- */

/* The fact `tactics`. */
typedef struct lam_tactics_summary {
    lam_name request;  /* of those that stand, the first of the highest degree */
    uint32_t requests; /* how many stand */
    lam_vec2 course;   /* the sum of the pulls, of length 1 at most */
} lam_tactics_summary;

/* Zeros if the agent has no such layer. */
LAM_API lam_tactics_summary lam_tactics_summarize(const lam_world *world, lam_agent agent);

/* Appends a line for each running task, indented within those that run it. */
LAM_API void lam_tactics_describe(const lam_world *world, lam_agent agent, lam_writer *text);

#endif
