/* A compiled state machine, and what each agent keeps for it. */
#ifndef LAMINA_DECIDE_MACHINE_PLAN_H
#define LAMINA_DECIDE_MACHINE_PLAN_H

#include <lamina/techniques/decide/machine.h>
#include <lamina/techniques/decide/parts.h>

typedef struct lami_state lami_state;
typedef struct lami_region lami_region;

/* ---- The plan ---- */

typedef struct lami_target {
    const lami_state *state;
    const lam_expression *weight;
} lami_target;

typedef struct lami_transition {
    const lam_expression *when;
    const lam_expression *after;
    const lam_expression *spread;
    lam_news news;    /* with no name if it waits for none */
    uint32_t results; /* a bit for each lam_result that it waits for */
    uint32_t lasting; /* ticks */
    uint32_t held;    /* with `lasting`: where one more than the tick that `when` began lies */
    const lami_state **from;
    uint32_t from_count;
    lami_target *targets;
    uint32_t target_count;
    int32_t priority;
    bool interrupt;
    bool resume;
    bool urgent;
    const char *caption;
    lam_name reason; /* of the caption */
} lami_transition;

/* The transitions of a state, a region or the machine, by falling priority. */
typedef struct lami_transitions {
    lami_transition *items;
    uint32_t count;
    bool has_lasting;
    const lami_state *state;   /* whose they are; NULL for those from any state */
    const lami_region *region; /* that state's, or whose they are; NULL over several regions */
    uint32_t part;
} lami_transitions;

/* What lies within a state or the machine. */
typedef struct lami_body {
    lami_region *regions;
    uint32_t region_count;
} lami_body;

struct lami_state {
    const char *text;
    lam_name name;
    uint32_t index;
    const lami_region *region;
    lami_body body;
    lami_transitions transitions;
    const lam_task *enter;
    const lam_task *task;
    const lam_task *exit; /* runs the definition's `exit` as it is halted */
    const lam_expression *stay;
    uint32_t dwell;
    uint32_t cooldown;
    uint32_t left;   /* with a cooldown: where one more than the tick of its exit lies */
    lam_result end;  /* LAM_RESULT_RUNNING unless it is final */
    bool passes_on;  /* a transition leaves it as soon as it is entered */
    bool needs_luck; /* a transition that it times has a spread */
    uint32_t part;
    const lam_state_def *def;            /* only while compiling */
    uint64_t gotos[LAM_MAX_STATES / 64]; /* the states that its tasks lead to */
};

struct lami_region {
    const char *text; /* NULL for plain `states` */
    lam_name key;     /* of its place in the machine */
    uint64_t bit;
    uint64_t subtree;        /* the bits of it and of all regions within it */
    const lami_state *owner; /* NULL at the top */
    lami_state *states;
    uint32_t state_count;
    const lami_state *start;
    lam_history history;
    lami_transitions transitions;
    bool publishes;
    lam_variable published;
    uint32_t record;          /* where its lami_place lies */
    uint32_t strand;          /* none if it is the machine's only region */
    lam_state_region_def def; /* only while compiling */
};

struct lam_machine {
    lami_body body;
    lami_transitions transitions;
    lami_state *states; /* all of them; those of a region lie together */
    uint32_t state_count;
    const lami_region *regions[LAM_MAX_STATE_REGIONS];
    uint32_t region_count;
    float tick_seconds;
    uint32_t stack; /* where its lami_waiting items lie, oldest first */
    uint32_t stack_size;
    uint32_t stacked; /* where the count of those lies, which outlives a stack that an edit cuts */
    uint32_t log;     /* where its lami_logged items lie, newest first */
    uint32_t log_size;
    uint32_t wish; /* where its lami_wish lies */

    /* For the tasks within it, while they compile. */
    lam_machine *outer;
    lami_state *compiling;
    bool interrupts;
};

/* ---- An agent's state. States are kept by name, so they may move in an edited list ---- */

/* Where a region stands. */
typedef struct lami_place {
    lam_name state; /* the current one, or once it has been left, the last */
    uint32_t since;
    bool entered;
    uint8_t result;  /* of the state's task, while that matters */
    uint16_t luck;   /* how much of each spread applies */
    bool interrupts; /* the state was entered by an interrupt */
    bool answered;   /* it is final, and a transition has answered the end of its task */
    bool reported;   /* it is final, and a transition has answered the end of the state around it */
} lami_place;

typedef struct lami_waiting {
    lam_name region; /* its key; none for a free item */
    uint32_t paused;
    lami_place place;
} lami_waiting;

typedef struct lami_logged {
    uint32_t tick;
    lam_name from;
    lam_name to;
    lam_name reason;
} lami_logged;

/* A change that code asked for between turns. */
typedef struct lami_wish {
    lam_name state;
    bool interrupt;
    bool resume;
} lami_wish;

/* ---- A turn ---- */

typedef struct lami_change {
    const lami_state *target;
    bool interrupt;
    bool resume;
    const lami_state *asker;  /* whose task asked. If it exits first, the change is dropped */
    const lami_region *scope; /* where `resume` begins to look; NULL for everywhere */
    const char *cause;        /* for the log, unless there is a transition */
    const lami_transition *transition;
    const lam_news *news;
} lami_change;

/* The data of the machine's lam_frame. */
typedef struct lami_run {
    const lam_machine *machine;
    lam_turn *turn;
    const lami_state *acting; /* whose task is running */
    bool exiting;             /* that task is its `exit`, or is being halted */
    uint64_t changed;         /* the regions that have entered or resumed a state in this turn */
    uint64_t ran[LAM_MAX_STATES / 64]; /* the states whose tasks have had their turn */
    uint32_t changes;
    uint32_t asked_count;
    lami_change *asked; /* room for LAM_MAX_GOTOS; NULL as the machine stops */
} lami_run;

static inline bool lami_states_have(const uint64_t *set, const lami_state *state) {
    return (set[state->index / 64] >> (state->index % 64)) & 1U;
}

static inline void lami_states_add(uint64_t *set, const lami_state *state) {
    set[state->index / 64] |= (uint64_t)1 << (state->index % 64);
}

static inline lami_place *lami_region_place(const lam_turn *turn, const lami_region *region) {
    return lam_turn_state(turn, region->record);
}

static inline const lami_state *lami_region_find(const lami_region *region, lam_name name) {
    for (uint32_t i = 0; i < region->state_count; i++) {
        if (lam_name_equal(region->states[i].name, name)) {
            return &region->states[i];
        }
    }
    return NULL;
}

/* NULL if the region is not entered, or its state has been edited away. */
static inline const lami_state *lami_region_current(const lam_turn *turn,
                                                    const lami_region *region) {
    const lami_place *place = lami_region_place(turn, region);
    return place->entered ? lami_region_find(region, place->state) : NULL;
}

/* Whether only its condition, if any, decides it. */
static inline bool lami_transition_is_polled(const lami_transition *transition) {
    return transition->news.name.id == 0 && transition->results == 0 && !transition->after;
}

static inline bool lami_transition_is_unconditional(const lami_transition *transition) {
    return lami_transition_is_polled(transition) && !transition->when && !transition->from;
}

/* machine_form.c */
extern const lam_form lami_machine_form;
extern const lam_form lami_goto_form;

/* machine_compile.c */
void lami_machine_compile(lam_compiler *compiler, const void *settings, void *plan);

/* machine_transitions.c. `lami_machine_state` reports a name that is no state's. */
const lami_state *lami_machine_state(lam_compiler *compiler, const lam_machine *machine,
                                     const char *name, const void *about);
void lami_transitions_compile(lam_compiler *compiler, lam_machine *machine, lami_transitions *list,
                              const lam_transition_def *defs, uint32_t count);
void lami_transitions_link(lam_compiler *compiler, const lami_transitions *list);

/* machine_check.c */
bool lami_state_passes_on(const lami_state *state);
void lami_machine_check(lam_compiler *compiler, const lam_machine *machine);

/* machine_change.c */
const lami_state *lami_machine_named(const lam_machine *machine, lam_name name);
bool lami_state_is_active(const lam_turn *turn, const lami_state *state);
bool lami_state_is_waiting(const lam_machine *machine, const lam_turn *turn,
                           const lami_state *state);
/* The outermost state that going to `target` enters. Its region is the one that changes. */
const lami_state *lami_state_entry(const lam_turn *turn, const lami_state *target);
/* The region that would resume a state, or NULL. */
const lami_region *lami_machine_resumable(const lam_machine *machine, const lam_turn *turn,
                                          const lami_region *scope);
/* Makes the stack agree with an edited definition. */
void lami_machine_mend_stack(lami_run *run);
/* Forgets that the agent is in, or waits in, the states that `next` lacks. They have exited. */
void lami_machine_retire(lam_turn *turn, const void *plan, const void *next);
void lami_region_begin(lami_run *run, const lami_region *region, const lami_state *wanted);
void lami_region_leave(lami_run *run, const lami_region *region, lam_result why);
void lami_machine_apply(lami_run *run, const lami_change *change);

/* machine_select.c. Later rounds of a turn consider only what the turn itself has brought about. */
bool lami_machine_select(lami_run *run, bool first_round, lami_change *change);
lam_result lami_body_result(const lam_turn *turn, const lami_body *body);
bool lami_state_awaits_timer(const lami_run *run, const lami_state *state);

/* machine_access.c */
void lami_machine_describe(const lam_turn *turn, const void *plan, lam_writer *text);

lam_part_probe lami_state_probe;

#endif
