/* A compiled fuzzy state machine, and what each agent keeps for it. */
#ifndef LAMINA_DECIDE_FUZZY_MACHINE_PLAN_H
#define LAMINA_DECIDE_FUZZY_MACHINE_PLAN_H

#include <lamina/techniques/decide/fuzzy_machine.h>
#include <lamina/techniques/decide/parts.h>

typedef struct lami_blended_output {
    lam_variable variable;
    float fallback;
    lam_output_blend blend;
} lami_blended_output;

typedef struct lami_fuzzy_state {
    const char *name;
    const lam_expression *degree;
    lam_degree_inertia inertia;
    uint64_t rivals; /* a bit for each state of its group, itself included */
    const lam_task *enter;
    const lam_task *task;
    const lam_task *exit;          /* runs the definition's `exit` as it is halted */
    const lam_expression **values; /* for each of the machine's outputs, or NULL */
    bool publishes;
    lam_variable published;
    uint32_t record; /* where its lami_fuzzy_record lies */
    uint32_t strand;
} lami_fuzzy_state;

typedef struct lami_fuzzy_machine {
    lami_fuzzy_state *states;
    uint32_t state_count;
    lami_blended_output *outputs;
    uint32_t output_count;
    uint32_t top; /* 0 for no limit */
    bool has_groups;
    bool normalize;
    float margin;
    float tick_seconds;
    uint32_t last_tick; /* where the tick of the last turn lies */
} lami_fuzzy_machine;

typedef struct lami_fuzzy_record {
    float level; /* the degree after smoothing, and before limits and normalizing */
    bool known;  /* false until its first turn */
    bool active;
} lami_fuzzy_record;

extern const lam_form lami_fuzzy_machine_form;
void lami_fuzzy_machine_compile(lam_compiler *compiler, const void *settings, void *plan);

lam_part_probe lami_fuzzy_state_probe, lami_blended_output_probe;

#endif
