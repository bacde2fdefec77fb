/* A decider as compiled, and while it compiles. */
#ifndef LAMINA_TECHNIQUES_DECIDE_DECIDER_H
#define LAMINA_TECHNIQUES_DECIDE_DECIDER_H

#include <lamina/techniques/decide/parts.h>

/* The name of the state that says whether a task runs. */
#define RUNNING_FLAG "is running"

/* What a part has beyond its entry in the chart. */
typedef struct part_detail {
    const lam_task *task; /* if the part is a task */
    uint64_t identity;    /* of its parent, kind and name */
    uint64_t label;       /* of those, its place among its namesakes, and its shape */
    uint32_t previous;    /* sibling */
    uint32_t depth;       /* in tasks */
    lam_part_probe *probe;
    const void *item;
} part_detail;

typedef struct link_condition {
    uint32_t link;
    const lam_expression *condition;
    const struct link_condition *next;
} link_condition;

struct lam_decider {
    lam_arena arena;
    const lam_task *root;
    lam_table state;
    lam_chart chart;
    bool serial;
    bool needs_facts;

    lam_field *fields;
    uint32_t *field_parts; /* the part that declared each */
    const link_condition *conditions;
    lam_chart_part *parts;
    part_detail *details;
    lam_chart_link *links;
    uint32_t field_capacity, field_part_capacity, part_capacity, detail_capacity, link_capacity;
};

typedef struct task_parameter {
    const char *name;
    const char *argument;
    const struct task_parameter *next;
} task_parameter;

/* A part that has been entered and not yet left. */
typedef struct open_part {
    uint32_t number; /* 0 for the whole */
    uint32_t last_child;
    uint32_t task_depth;
    uint64_t label;
    const void *about;
    const lam_task_kind *kind;
    void *plan;
    const task_parameter *parameters;
} open_part;

struct lam_compiler {
    const lam_decider_def *def;
    lam_decider *decider;
    lam_draft *draft;
    uint32_t failures; /* that the draft had before */
    float tick_rate;

    open_part open[LAM_TASK_DEPTH + 1];
    uint32_t depth;
    uint32_t refused; /* parts entered past a limit, and not yet left */
    bool exhausted;   /* a limit was passed, so no more parts are made */
    bool once;        /* the current task gets a single turn */

    uint32_t alignment;          /* of the state */
    uint32_t gap_begin, gap_end; /* padding in it that small parts can use */
    lam_error where;
};

static inline open_part *current_part(lam_compiler *compiler) {
    return &compiler->open[compiler->depth];
}

void lami_compiler_out_of_memory(lam_compiler *compiler);

/* A kind that a draft's registry has, or else a built-in one; or NULL, with a hint. */
const lam_task_kind *lami_task_kind_find(const lam_draft *draft, const char *name, lam_hint *hint);

#endif
