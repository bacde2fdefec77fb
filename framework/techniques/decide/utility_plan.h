/* Utility scoring as compiled. */
#ifndef LAMINA_DECIDE_UTILITY_PLAN_H
#define LAMINA_DECIDE_UTILITY_PLAN_H

#include "chooser.h"

#include <lamina/techniques/decide/utility.h>

typedef struct utility_consideration {
    const lam_expression *input;
    lam_curve curve;
    float importance; /* for the two means, its share of the option's total */
} utility_consideration;

/* A time that is being counted, or not. */
typedef struct utility_clock {
    uint32_t began;
    uint8_t reason; /* a utility_reason */
} utility_clock;

typedef enum utility_reason {
    CLOCK_STOPPED,
    CLOCK_COOLING,
    CLOCK_FAILED,
    CLOCK_BEATEN,
} utility_reason;

typedef struct utility_option {
    const lam_expression *when;
    const lam_expression *as_long_as;
    const lam_expression *weight;
    utility_consideration *considerations;
    uint32_t consideration_count;
    lam_combination combine;
    int32_t rank;
    float threshold;
    uint32_t cooldown; /* ticks */
    uint32_t clock;    /* where it lies in the state */
} utility_option;

typedef struct utility_plan {
    lami_chooser chooser;
    utility_option *options; /* one for each course */
    float margin;
    float bonus;
    uint32_t delay; /* ticks */
    uint32_t retry;
} utility_plan;

extern const lam_form lami_utility_form;

void lami_utility_compile(lam_compiler *compiler, const void *settings, void *memory);

lam_part_probe lami_option_probe;

#endif
