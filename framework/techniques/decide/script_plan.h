/* A pattern script, compiled. An agent is at one step, so its state does not grow with the script,
 * but for two bytes a counted loop and whatever its tasks keep. */
#ifndef LAMINA_TECHNIQUES_DECIDE_SCRIPT_PLAN_H
#define LAMINA_TECHNIQUES_DECIDE_SCRIPT_PLAN_H

#include "quantity.h"

#include <lamina/techniques/decide/script.h>

/* Where the script stands at its step. The numbers are stored in saves. */
typedef enum step_phase {
    STEP_REACHED,
    STEP_ROUND_DUE,
    STEP_YIELDED, /* a round is due, and the last one took no time */
    STEP_MOVING,
    STEP_LINGERING, /* the task has ended, but not the move */
    STEP_ROUND_DONE,
    STEP_DONE,
} step_phase;

/* Steps are known by their identities, which an edit keeps. */
typedef struct script_state {
    uint32_t step;
    uint32_t block;    /* the list that the step is in, to fall back on if an edit removes it */
    uint32_t began;    /* the script's clock: when the step was due to begin */
    uint32_t last;     /* the tick of the last turn */
    uint16_t fraction; /* of a tick, after `began` */
    uint8_t share;     /* of its spread that the move drew */
    uint8_t phase;
} script_state;

typedef struct script_step {
    const struct script_step *parent;
    const struct script_step *next; /* NULL for the last of a list, and in a random one */
    const struct script_step *otherwise;
    const struct script_step *steps;
    uint32_t step_count;
    bool random;
    bool is_named;
    bool wraps_loop; /* its task is its own rounds, which `until` may cut short */
    uint32_t identity;
    uint32_t depth;
    uint32_t rounds_done; /* state, if `rounds` is a count */

    const lam_task *task;
    const lam_expression *condition;
    const lam_expression *as_long_as;
    const lam_expression *until;
    quantity seconds;
    quantity spread;
    quantity rounds;
    quantity weight;
    const char *label;
} script_step;

typedef struct script_entry {
    uint32_t identity;
    const script_step *step;
} script_entry;

typedef struct script_plan {
    script_step root;
    script_entry *index; /* ordered by identity */
    uint32_t count;
    uint32_t state;
    float tick_seconds;
} script_plan;

/* script.c */
lam_part_probe lami_script_step_probe;

/* script_form.c */
extern const lam_form lami_script_form;

/* script_compile.c */
void lami_script_compile(lam_compiler *compiler, const void *settings, void *memory);

static inline bool is_counted(const script_step *step) {
    return step->rounds.given && !step->rounds.endless;
}

#endif
