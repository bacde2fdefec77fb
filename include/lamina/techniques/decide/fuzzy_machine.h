/* Fuzzy state machines: an agent is in many states at once, each to a degree from 0 to 1.
 *
 *     fuzzy_machine:
 *       outputs: {pace: 1}
 *       states:
 *         hunt: {degree: hunger, do: chase, outputs: {pace: 4}}
 *         hide: {degree: 1 - distance / 10, fall: 2, outputs: {pace: 0}}
 *
 * There are no transitions. In each turn the machine works out the degrees, exits the states that
 * have dropped out, enters those that have come in, blends the outputs, and runs each active
 * state's task with the turn's `degree` scaled by the state's. It never ends. docs/machines.md has
 * the rules in full.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_FUZZY_MACHINE_H
#define LAMINA_TECHNIQUES_DECIDE_FUZZY_MACHINE_H

#include <lamina/techniques/decide/leaves.h>

enum {
    LAM_MAX_FUZZY_STATES = 64,
    LAM_MAX_BLENDED_OUTPUTS = 32,
};

/* How an output is made from the values that active states give it. */
typedef enum lam_output_blend {
    LAM_OUTPUT_AVERAGE,   /* weighted by degree */
    LAM_OUTPUT_SUM,       /* of each value times its degree */
    LAM_OUTPUT_STRONGEST, /* that of the highest degree, or the first of those */
} lam_output_blend;

typedef struct lam_blended_output_def {
    const char *name; /* of the fact that gets it */
    float fallback;   /* while no active state gives a value; `default` in files */
    lam_output_blend blend;
} lam_blended_output_def;

/* How a degree moves and when it counts. In a state, each zero stands for the machine's. */
typedef struct lam_degree_inertia {
    float rise;      /* seconds for the degree to climb from 0 to 1; at once */
    float fall;      /* and to sink from 1 to 0; at once */
    float threshold; /* the state is entered at this degree; 0.05 */
    float release;   /* and exits below this one; half the threshold */
} lam_degree_inertia;

typedef struct lam_fuzzy_state_def {
    const char *name;
    const char *degree; /* an expression, clamped to between 0 and 1; 1 */
    lam_task_def task;  /* `do` in files. If it ends, it starts again */
    const lam_assignment *outputs;
    uint32_t output_count;
    lam_task_def enter; /* each of these two gets one turn */
    lam_task_def exit;
    const char *group; /* of the states in a group, only the strongest is active; none */
    lam_degree_inertia inertia;
    const char *publish; /* a fact that gets its degree, or 0 while it is not active; none */
} lam_fuzzy_state_def;

typedef struct lam_fuzzy_machine_def {
    const lam_fuzzy_state_def *states;
    uint32_t state_count;
    const lam_blended_output_def *outputs;
    uint32_t output_count;
    uint32_t top;   /* only this many of the strongest are active; no limit */
    float margin;   /* by which a state must beat an active one to take its place; 0.1 */
    bool normalize; /* scales the active states' degrees to add up to 1 */
    lam_degree_inertia inertia;
} lam_fuzzy_machine_def;

LAM_API lam_task_def lam_fuzzy_machine_use(const lam_fuzzy_machine_def *def);

/* As of the agent's last turn, in the decider's first fuzzy machine that has the state. 0 if it is
 * not active, or there is none. Needs only the turn's `state`. */
LAM_API float lam_fuzzy_machine_degree(const lam_decider *decider, const lam_turn *turn,
                                       const char *state);

#endif
