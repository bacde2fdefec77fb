/* State machines: an agent is in one state at a time, and transitions lead it to others.
 *
 *     machine:
 *       states:
 *         patrol:
 *           do: walk
 *           transitions: {when: distance < 5, to: chase}
 *         chase:
 *           do: pursue
 *           dwell: 1
 *           transitions: {when: distance > 8, for: 2, to: patrol}
 *         flinch:
 *           do: {wait: 0.3}
 *           transitions: {on: succeeded, resume: true}
 *       transitions: {on: hit, to: flinch, interrupt: true}    # from any state
 *
 * States nest, run side by side in regions, and wait on a stack while they are interrupted. In each
 * turn the machine takes its transitions, and then runs the task of each state that it is in,
 * outermost first. docs/machines.md has the rules in full.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_MACHINE_H
#define LAMINA_TECHNIQUES_DECIDE_MACHINE_H

#include <lamina/techniques/decide/task.h>

enum {
    LAM_MAX_STATES = 256,       /* in a machine, nested ones included */
    LAM_MAX_STATE_REGIONS = 64, /* sets of states in a machine: its own, and those within states */
    LAM_MAX_TRANSITIONS = 256,  /* in one list */
    LAM_MAX_STATE_DEPTH = 16,   /* states within each other */
    LAM_MAX_INTERRUPTED_STATES = 16, /* the most for `stack` */
    LAM_MAX_LOGGED_CHANGES = 64,     /* the most for `log` */
    LAM_MAX_GOTOS = 16,              /* waiting to be followed within a turn */
};

typedef struct lam_state_odds {
    const char *state;
    const char *weight; /* an expression; 1. At 0 or below, the state is not picked */
} lam_state_odds;

/* It is taken when all that it gives of `on`, `when`, `after` and `from` are so. With none of them
 * it is taken at once, so its state only passes the agent on. Give `to`, `pick` or `resume`. */
typedef struct lam_transition_def {
    const char *to;
    const char *when; /* a condition */
    /* News, such as "alarm" or "noticed.intruder". Or how the state's task or inner states ended:
     * "succeeded", "failed", or "ended" for either. */
    const char *on;
    const char *after;  /* an expression: seconds in the state */
    const char *spread; /* an expression: up to this much longer, drawn as the state is entered */
    float lasting;      /* seconds for which `when` must hold without a break; `for` in files */
    const char *from;   /* names of states, one of which the agent must be in; any */

    const lam_state_odds *pick; /* one of these, at random */
    uint32_t pick_count;
    bool interrupt; /* the state that is left waits on the stack, and does not exit */
    bool resume;    /* back to the state that waits. If none does: `to`, or else the start */

    int32_t priority; /* the highest wins, then the outermost, then the first */
    bool urgent;      /* it ignores `dwell` and `stay` */
} lam_transition_def;

/* Where a set of states begins when it is entered again. */
typedef enum lam_history {
    LAM_HISTORY_NONE,    /* at its start */
    LAM_HISTORY_SHALLOW, /* in the state that it was last in */
    LAM_HISTORY_DEEP,    /* and so do all the sets within that */
} lam_history;

typedef enum lam_state_end {
    LAM_END_NEVER,
    LAM_END_SUCCEEDED,
    LAM_END_FAILED,
} lam_state_end;

typedef struct lam_state_def lam_state_def;

/* States of which the agent is in one, beside those of other regions. */
typedef struct lam_state_region_def {
    const char *name;
    const lam_state_def *states;
    uint32_t state_count;
    const lam_transition_def *transitions; /* from any of its states */
    uint32_t transition_count;
    const char *start; /* the first state */
    lam_history history;
    const char *publish; /* a LAM_NAME fact that gets the current state's name; none */
} lam_state_region_def;

struct lam_state_def {
    const char *name;  /* unique in the whole machine */
    lam_task_def task; /* `do` in files. If it ends and the state stays, it starts again */
    const lam_transition_def *transitions;
    uint32_t transition_count;
    lam_task_def enter; /* each of these two gets one turn */
    lam_task_def exit;

    float dwell;      /* seconds before a transition may leave it; the machine's */
    const char *stay; /* a condition: no transition leaves it while this holds */
    float cooldown;   /* seconds from its exit until a transition may lead to it again */
    /* Makes it final: once its task, if any, has ended, so has what the state is in. */
    lam_state_end end;
    bool manual; /* code leads here, so it is no mistake that no transition does */

    /* What is within it: states, as in lam_state_region_def, or else regions. */
    const lam_state_def *states;
    uint32_t state_count;
    const char *start;
    lam_history history;
    const char *publish;
    const lam_state_region_def *regions;
    uint32_t region_count;
};

/* Give states, as in lam_state_region_def, or else regions. */
typedef struct lam_machine_def {
    const lam_state_def *states;
    uint32_t state_count;
    const lam_transition_def *transitions; /* from any state */
    uint32_t transition_count;
    const char *start;
    lam_history history; /* applies when the machine starts again after being halted */
    const char *publish;
    const lam_state_region_def *regions;
    uint32_t region_count;

    float dwell; /* for each state that gives none */
    /* How many states may wait at once; 4 if the definition interrupts, and otherwise none. When
     * the stack is full, an interrupt is an ordinary transition. */
    uint32_t stack;
    uint32_t log; /* how many changes each agent remembers, at 16 bytes each; none */
} lam_machine_def;

LAM_API lam_task_def lam_machine_use(const lam_machine_def *def);

/* ---- Changing state from a task or from code ---- */

/* The task `goto`, which succeeds. The nearest machine around it that has the state goes there as
 * soon as the running `enter`, `do` or `exit` returns, whatever any `dwell`, `stay` or `cooldown`.
 * States that send each other on for ever fail the turn. */
typedef struct lam_goto_def {
    const char *state;
    bool interrupt;
    bool resume; /* as in a transition */
} lam_goto_def;

LAM_API lam_task_def lam_goto_use(const lam_goto_def *def);

/* A compiled machine. It lives as long as its decider. Functions that take one accept NULL, and
 * need only `state` and `tick` of the turn. */
typedef struct lam_machine lam_machine;

/* The decider's first machine that has the state, or with NULL its first machine. NULL if none. */
LAM_API const lam_machine *lam_machine_find(const lam_decider *decider, const char *state);

/* The same for a running task: the nearest machine around it. */
LAM_API const lam_machine *lam_machine_around(const lam_turn *turn, const char *state);

/* From a task within the machine, as `goto`. From elsewhere, the change comes first in the
 * machine's next turn, and replaces any that was waiting. False if there is no such state. */
LAM_API bool lam_machine_change(const lam_machine *machine, lam_turn *turn,
                                const lam_goto_def *change);

/* ---- Questions ---- */

/* True of the states around the current one too, and false of one that is interrupted. */
LAM_API bool lam_machine_is_in(const lam_machine *machine, const lam_turn *turn, const char *state);

/* Since it was entered, less the time for which it was interrupted. 0 unless the agent is in it. */
LAM_API float lam_machine_seconds_in(const lam_machine *machine, const lam_turn *turn,
                                     const char *state);

/* Each state that the agent is in, outermost first, from `index` 0 until NULL. */
LAM_API const char *lam_machine_current(const lam_machine *machine, const lam_turn *turn,
                                        uint32_t index);

/* A text is "" for nothing, and "?" for what an edit has since removed. */
typedef struct lam_state_change {
    uint32_t tick;
    const char *from;
    const char *to;
    const char *reason; /* "when health < 0.25", "on hit", "goto", "start" */
} lam_state_change;

/* Reads the log: `age` 0 is the newest change. False past the oldest that is kept. */
LAM_API bool lam_machine_log(const lam_machine *machine, const lam_turn *turn, uint32_t age,
                             lam_state_change *change);

#endif
