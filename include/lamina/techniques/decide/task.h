/* Every way of deciding is a task: something that starts, runs for some turns, and succeeds, fails
 * or is halted. A state machine is one, and so is what each of its states does, so techniques nest
 * as one likes. A decider is a task compiled once, which any number of agents run, each with a few
 * bytes of state. It needs no world.
 *
 *     const lam_decider_def def = {lam_machine_use(&patrol), &soldier_table};
 *     lam_decider *decider = lam_decider_create(&def, &error);
 *     void *state = calloc(1, lam_decider_state(decider)->size);
 *     for (uint32_t tick = 1; playing; tick++) {
 *         lam_decider_update(decider, &(lam_turn){&soldier, state, tick});
 *     }
 *
 * docs/deciding.md helps to choose a technique. compiler.h is for writing a kind of task.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_TASK_H
#define LAMINA_TECHNIQUES_DECIDE_TASK_H

#include <lamina/base/field.h>
#include <lamina/base/form.h>
#include <lamina/base/random.h>
#include <lamina/techniques/decide/chart.h>
#include <lamina/techniques/decide/expression.h>

/* A task returns one of the first three. The others are why it was halted. */
typedef enum lam_result {
    LAM_RESULT_RUNNING,
    LAM_RESULT_SUCCEEDED,
    LAM_RESULT_FAILED,
    LAM_RESULT_TIMED_OUT,
    LAM_RESULT_PREEMPTED,
    LAM_RESULT_ABANDONED, /* its condition ended, or its layer stopped */
} lam_result;

typedef struct lam_turn lam_turn;
typedef struct lam_task_kind lam_task_kind;
typedef struct lam_decider lam_decider;

/* A task that is one function. `settings` is its definition's. */
typedef lam_result lam_task_call(lam_turn *turn, const void *settings);

/* Give one of `kind`, `call` and `name`. With none, there is no task. Each technique has a function
 * that makes one, such as lam_tree_use(). */
typedef struct lam_task_def {
    const lam_task_kind *kind;
    const void *settings; /* a kind's is read only while compiling; a call's is kept */
    lam_task_call *call;
    /* A built-in or registered kind. In the tactics layer, any other name is a request for that
     * behavior. Beside `call`, it only names the call in charts. */
    const char *name;
} lam_task_def;

static inline bool lam_task_is_given(const lam_task_def *def) {
    return def->kind || def->call || def->name;
}

/* ---- Running ---- */

/* Somebody, as a LAM_HANDLE. In a world it is a lam_agent. */
typedef struct lam_who {
    uint32_t index;
    uint32_t generation; /* 0 is nobody */
} lam_who;

/* Something that happened since the last turn. Definitions name it "alarm", or with its detail,
 * "noticed.intruder". In a layer each message is one: its topic, and its payload's first name. */
typedef struct lam_news {
    lam_name name;
    lam_name detail;
    float amount;       /* how much of it, as of damage; 1 */
    const void *source; /* the host's own: in a layer, the lam_message */
    lam_who who;        /* who did it: in a layer, the payload's first handle, or else the sender */
} lam_news;

/* A limited right that agents share, such as being one of the two who attack. */
typedef struct lam_token {
    lam_name name;
    uint32_t capacity; /* how many may hold it at once */
    uint32_t claimant; /* tells one agent's claims apart; it holds the token while any stands */
    float bid;         /* of those who wait, the highest goes first */
} lam_token;

typedef enum lam_claim {
    LAM_CLAIM_REFUSED,
    LAM_CLAIM_PENDING, /* ask again in the next turn */
    LAM_CLAIM_GRANTED,
} lam_claim;

/* Who hands out tokens: a pool (tokens.h), or in a layer the agent's group. */
typedef struct lam_broker {
    lam_claim (*claim)(void *user, lam_turn *turn, const lam_token *token); /* in every turn */
    void (*release)(void *user, lam_turn *turn, const lam_token *token);
    void *user;
} lam_broker;

typedef enum lam_choice_kind {
    LAM_CHOICE_BEGINS, /* the state, option or plan `name` */
    LAM_CHOICE_ENDS,
    LAM_CHOICE_NOTES, /* something that it may act on later */
} lam_choice_kind;

/* A change of mind, and what brought it about. The texts live as long as the decider. */
typedef struct lam_choice {
    const char *verb; /* "entered", "chose" */
    const char *name; /* "chase" */
    const lam_expression *condition;
    const lam_news *news;
    const char *measure; /* what `value` is, if anything: "score" */
    float value;
    lam_choice_kind kind;
    const char *detail; /* what prompted it, if not a condition: "after 2 s" */
} lam_choice;

/* A running task that lets those within it reach it, as a state's action changes the state. */
typedef struct lam_frame {
    const lam_task_kind *kind;
    void *data;
    const struct lam_frame *outer;
} lam_frame;

/* One agent's turn. Only `state` is needed; start from zeros for the rest. */
struct lam_turn {
    void *facts;   /* the struct that expressions read, and variables lie in */
    void *state;   /* the agent's own: zeros at first, aligned for any type */
    uint32_t tick; /* game time. It never goes back; while it stands still, so does every timer */
    lam_random *random; /* needed if anything is left to chance */
    const lam_news *news;
    uint32_t news_count;
    void *user;      /* for the game's own tasks */
    uint64_t holder; /* tells this agent from the others that share a broker */
    const lam_broker *broker;
    void (*on_choice)(lam_turn *turn, const lam_choice *choice);
    lam_error *error; /* gets the reason if the turn fails */

    /* The decider's own. */
    bool failed;
    float degree; /* how far the running task is active: below 1 within a fuzzy state */
    const lam_frame *frame;
    lam_random spare;
    void *host;

    /* The host's, while it traces: what it knows the newest choice by, and whom to tell that the
     * variable at an offset has changed. */
    uint64_t *cause;
    void (*on_set)(lam_turn *turn, uint32_t offset);
};

/* Gives up on the agent, for a fault such as NaN or an endless loop. The first reason is kept. */
LAM_API void lam_turn_fail(lam_turn *turn, const char *format, ...) LAM_PRINTF(2, 3);

/* Never NULL; but if the turn has no stream, it fails. */
LAM_API lam_random *lam_turn_random(lam_turn *turn);

/* ---- Deciders ---- */

typedef struct lam_decider_def {
    lam_task_def task;
    const lam_table *facts; /* of the struct that each turn's `facts` points to; none */
    float tick_rate;        /* ticks a second; 60. To count milliseconds, give 1,000 */
    lam_allocator allocator;
    lam_draft *draft; /* that the task was read in, if any: it gets every fault, with its place */
    const struct lam_decider_host *host; /* for layers, in place of `facts` (compiler.h) */
} lam_decider_def;

LAM_API lam_decider *lam_decider_create(const lam_decider_def *def, lam_error *error);
LAM_API void lam_decider_destroy(lam_decider *decider);

/* Describes an agent's state, for its size and for base/archive.h. Parts are named by where they
 * are in the definition, so state loads into an edited one and keeps what still applies. */
LAM_API const lam_table *lam_decider_state(const lam_decider *decider);

/* Runs the task for a turn. One that has ended starts again in the next. If the turn fails, the
 * result is LAM_RESULT_FAILED and the task is halted. Any number of threads may run one decider,
 * each on its own agents. */
LAM_API lam_result lam_decider_update(const lam_decider *decider, lam_turn *turn);

/* Stops whatever is running, innermost first. Call it before an agent's state is thrown away. */
LAM_API void lam_decider_halt(const lam_decider *decider, lam_turn *turn);

/* Before an agent's state moves to `next`, an edited decider: halts just the tasks that it lacks.
 */
LAM_API void lam_decider_retire(const lam_decider *decider, lam_turn *turn,
                                const lam_decider *next);

/* Appends a line for each running task, indented within those that run it. */
LAM_API void lam_decider_describe(const lam_decider *decider, const lam_turn *turn,
                                  lam_writer *text);

LAM_API const lam_chart *lam_decider_chart(const lam_decider *decider);

/* ---- From a file ---- */

/* Reads a lam_task_def. A task is written as one of:
 *
 *     chase                              a name
 *     {wait: 2}                          a kind and its main setting
 *     {request: chase, target: noise}    with more settings beside it
 *     {machine: {states: ...}}           or within it, unless its main setting is a struct
 *     [aim, {wait: 1}, fire]             steps in order
 */
LAM_API const lam_form *lam_task_form(void);

/* The leading members of a lam_setting whose member is a lam_task_def. */
#define LAM_SETTING_TASK(key, owner, member)                                                       \
    LAM_SETTING_AS(key, owner, member, LAM_SET_STRUCT), .form_of = lam_task_form

/* Reads a map whose keys are some of `form`'s, into `target`, and otherwise a task's. */
LAM_API void lam_task_read_among(lam_draft *draft, const lam_value *value, const lam_form *form,
                                 void *target, lam_task_def *task);

/* Whether any key of the map names a kind of task. */
LAM_API bool lam_task_is_named_in(const lam_draft *draft, const lam_value *map);

/* The built-in kinds, from `index` 0 until NULL. */
LAM_API const lam_task_kind *lam_task_kind_at(uint32_t index);

#endif
