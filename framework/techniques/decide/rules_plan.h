/* Rules as compiled, and what an agent keeps of them. */
#ifndef LAMINA_DECIDE_RULES_PLAN_H
#define LAMINA_DECIDE_RULES_PLAN_H

#include "quantity.h"

#include <lamina/techniques/decide/rules.h>

/* Until something throws it, a switch is as the definition has it, even an edited one. */
typedef enum rule_switch {
    SWITCH_UNTOUCHED,
    SWITCH_ON,
    SWITCH_OFF,
} rule_switch;

enum {
    RULE_HOLDS = 1 << 0,  /* its condition did, when last looked at */
    RULE_SPENT = 1 << 1,  /* it has fired since the condition came to hold */
    RULE_FIRED = 1 << 2,  /* ever */
    RULE_ACTING = 1 << 3, /* its task is running */
};

typedef struct rule_record {
    uint32_t held_since;
    uint32_t fired_at;
    uint32_t stamp; /* the count of stamps when it came to hold, or fired, as `resolve` needs */
    uint8_t flags;
    uint8_t setting; /* a rule_switch */
} rule_record;

typedef struct timer_record {
    uint32_t began;
    uint8_t setting; /* a rule_switch */
} timer_record;

typedef struct rule_timer {
    quantity seconds;
    bool running;
    uint32_t record; /* where it lies in the state */
} rule_timer;

/* Indices of timers, or of rules. */
typedef struct rule_targets {
    uint16_t *items;
    uint32_t count;
} rule_targets;

typedef struct rule {
    const char *name;
    const lam_expression *when;
    const lam_expression *as_long_as;
    const rule_timer *after;
    lam_news on;
    const lam_task *set;
    const lam_task *task;
    rule_targets stop, start, disable, enable;
    lam_firing fires;
    int32_t priority;
    uint32_t specificity;
    uint32_t held_for; /* ticks */
    uint32_t cooldown;
    uint32_t strand;
    uint32_t record; /* where it lies in the state */
    bool disabled;
} rule;

typedef struct rules_plan {
    rule *rules;
    uint32_t rule_count;
    rule_timer *timers;
    uint32_t timer_count;
    lam_rule_resolution resolve;
    uint32_t limit;
    uint32_t stamps; /* where their count lies in the state */
    float tick_seconds;
    bool once;
} rules_plan;

extern const lam_form lami_rules_form;

void lami_rules_compile(lam_compiler *compiler, const void *settings, void *memory);

lam_part_probe lami_rule_probe, lami_rule_timer_probe;

#endif
