/* Rules: when a condition holds, set facts and act. What one rule sets can fire the next.
 *
 *     rules:
 *       spot: {when: intruder.visible, for: 0.5, set: {alarm: 1}, start: calm}
 *       ring: {when: alarm, do: sound_bell, fires: once}
 *       stand_down: {after: calm, set: {alarm: 0}}
 *     timers: {calm: 20}
 *
 * In each turn, the tasks of rules that fired earlier run on. Then the foremost ready rule fires,
 * and all are looked at afresh, until none is ready. docs/rules.md has the whole of it.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_RULES_H
#define LAMINA_TECHNIQUES_DECIDE_RULES_H

#include <lamina/techniques/decide/leaves.h>

enum {
    LAM_MAX_RULES = 512,
    LAM_MAX_RULE_TIMERS = 64,
    LAM_MAX_FIRINGS = 1000, /* in a turn, besides those on news. One more fails the turn */
};

/* How often a rule fires while its condition holds. One with `on` fires for each news instead. */
typedef enum lam_firing {
    LAM_FIRES_RISE, /* once, and again when the condition has lapsed and come back */
    LAM_FIRES_ONCE, /* once, and it disables itself */
    LAM_FIRES_TURN, /* once in every turn */
    LAM_FIRES_LOOP, /* over and over within the turn, so it must undo its own condition */
} lam_firing;

/* Which of the ready rules of the highest priority fires first. Ties go to the first listed. */
typedef enum lam_rule_resolution {
    LAM_RESOLVE_ORDER,
    LAM_RESOLVE_SPECIFIC, /* the one whose condition looks at the most facts, news and timers */
    LAM_RESOLVE_RECENT,   /* the one whose condition came to hold last */
    LAM_RESOLVE_ROTATE,   /* the one that fired longest ago, or never */
    LAM_RESOLVE_RANDOM,
} lam_rule_resolution;

typedef struct lam_rule_def {
    const char *name;
    const char *when;  /* always */
    lam_task_def task; /* `do` in files. It runs until it ends, and the rule waits for that */
    const lam_assignment *assignments; /* `set` in files */
    uint32_t assignment_count;

    const char *on;         /* news that it needs too */
    const char *after;      /* a timer that must have run out too */
    float held_for;         /* `for` in files: seconds for which `when` and `after` must hold */
    const char *as_long_as; /* `while` in files: the task is halted unless this holds; always */
    lam_firing fires;
    int32_t priority;
    float cooldown; /* seconds from one firing to the next, at least */
    bool disabled;  /* until another rule enables it */

    /* Lists of names, such as "raid retreat". They apply in this order, after the assignments. */
    const char *stop;    /* timers */
    const char *start;   /* timers, from zero */
    const char *disable; /* rules. The tasks of any but this one are halted */
    const char *enable;  /* rules */
} lam_rule_def;

/* Once it has run out it stays so, until it is started again or stopped. */
typedef struct lam_rule_timer_def {
    const char *name;
    const char *seconds; /* an expression. It lasts at least a tick */
    bool running;        /* from the first turn */
} lam_rule_timer_def;

typedef struct lam_rules_def {
    const lam_rule_def *rules;
    uint32_t rule_count;
    const lam_rule_timer_def *timers;
    uint32_t timer_count;
    lam_rule_resolution resolve;
    uint32_t limit; /* firings in a turn, after which the rest wait for the next; none */
    bool once;      /* it succeeds as soon as no rule is ready or acting, rather than running on */
} lam_rules_def;

LAM_API lam_task_def lam_rules_use(const lam_rules_def *def);

#endif
