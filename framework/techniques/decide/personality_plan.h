/* A personality table as compiled. */
#ifndef LAMINA_DECIDE_PERSONALITY_PLAN_H
#define LAMINA_DECIDE_PERSONALITY_PLAN_H

#include "chooser.h"

#include <lamina/techniques/decide/personality.h>

typedef struct weighted_action {
    const lam_expression *weight;
    uint32_t action;
    uint32_t tally; /* where it lies in the state, if the luck is fair */
} weighted_action;

typedef struct situation {
    const char *name;
    lam_name id;
    const lam_expression *when;
    const lam_expression *as_long_as;
    lam_news on;
    weighted_action *weights;
    uint32_t weight_count;
    uint32_t every; /* ticks */
    uint32_t round; /* where it lies in the state, if the luck is fair */
} situation;

typedef struct last_pick {
    lam_name situation;
    uint32_t tick;
    bool has_ended;
} last_pick;

typedef struct personality_plan {
    lami_chooser chooser;
    situation *situations;
    uint32_t situation_count;
    uint32_t last; /* where the last_pick lies in the state */
    lam_luck luck;
} personality_plan;

extern const lam_form lami_personality_form;

void lami_personality_compile(lam_compiler *compiler, const void *settings, void *memory);

lam_part_probe lami_situation_probe;

#endif
