/* Utility scoring: each option is scored from the facts, and the best one runs.
 *
 *     utility:
 *       options:
 *         eat: {do: graze, consider: {hunger: power, grass.distance: {range: [30, 0]}}}
 *         flee: {do: run, when: wolf.known, consider: {wolf.distance: {range: [12, 3]}}}
 *         rest: {do: lie_down, weight: 0.1}
 *
 * The running option keeps its place until a rival clearly beats it, so scores that jitter cause no
 * flapping. It loses that place at once if it scores 0. docs/utility.md has the rules in full.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_UTILITY_H
#define LAMINA_TECHNIQUES_DECIDE_UTILITY_H

#include <lamina/techniques/decide/choosing.h>
#include <lamina/techniques/decide/curve.h>

enum {
    LAM_MAX_UTILITY_OPTIONS = 255,
    LAM_MAX_CONSIDERATIONS = 32, /* of one option */
};

/* How the values of an option's considerations become one. */
typedef enum lam_combination {
    LAM_COMBINATION_USUAL,     /* in an option, the whole's way; in the whole, a product */
    LAM_COMBINATION_PRODUCT,   /* of each to the power of its importance */
    LAM_COMBINATION_GEOMETRIC, /* the product's mean, so that having many costs nothing */
    LAM_COMBINATION_AVERAGE,   /* weighted by importance */
    LAM_COMBINATION_SUM,       /* of each times its importance */
    LAM_COMBINATION_LEAST,
    LAM_COMBINATION_MOST,
} lam_combination;

typedef struct lam_consideration_def {
    const char *input; /* an expression */
    lam_curve curve;   /* in a file, its keys stand beside `input` */
    float importance;  /* from 0.01 to 100; 1 */
} lam_consideration_def;

typedef struct lam_utility_option_def {
    const char *name;
    lam_task_def task; /* `do` in files. If it succeeds, it starts again; none */
    const lam_consideration_def *considerations; /* `consider` in files */
    uint32_t consideration_count;
    const char *weight; /* an expression that multiplies the score; 1 */
    const char *when;   /* unless this holds, the score is 0; always */
    lam_combination combine;
    int32_t rank;           /* an option of a higher rank wins at once, whatever the scores */
    float cooldown;         /* seconds for which it is left out after it ends or is halted; none */
    const char *as_long_as; /* `while` in files: asked in place of `when` while it runs */
} lam_utility_option_def;

typedef struct lam_utility_def {
    const lam_utility_option_def *options;
    uint32_t option_count;
    lam_combination combine;
    float margin;    /* by which a rival must beat the running option; 0.05 */
    float bonus;     /* a share of its own score that the running option gains besides; none */
    float delay;     /* seconds for which it must be beaten without a break; none */
    float threshold; /* the least score at which one whose score can vary is taken up; `margin` */
    float retry;     /* seconds for which an option that failed is left out; 1 */
    lam_choosing choosing;
} lam_utility_def;

LAM_API lam_task_def lam_utility_use(const lam_utility_def *def);

/* An option's score on the turn's `facts`, whether or not it is left out, in the decider's first
 * utility task that has it. NaN if there is none, or an input is NaN. */
LAM_API float lam_utility_score(const lam_decider *decider, const lam_turn *turn,
                                const char *option);

#endif
