/* Personality tables: for each situation, the odds of each action. Characters that share their
 * actions differ by their weights, which may be traits.
 *
 *     personality:
 *       actions: [strike, block, circle]
 *       situations:
 *         struck: {on: hit, weights: {block: 3, strike: temper}}
 *         close: {when: foe.distance < 2, weights: {strike: 7, block: 3}}
 *         otherwise: {weights: circle}
 *
 * The first situation that applies is the current one. It picks an action as it begins, and again
 * whenever that ends. docs/utility.md has the rules in full.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_PERSONALITY_H
#define LAMINA_TECHNIQUES_DECIDE_PERSONALITY_H

#include <lamina/techniques/decide/choosing.h>
#include <lamina/techniques/decide/fair.h>

enum {
    LAM_MAX_PERSONALITY_SITUATIONS = 64,
    LAM_MAX_PERSONALITY_ACTIONS = LAM_MAX_FAIR_OUTCOMES,
};

typedef struct lam_weight_def {
    const char *action;
    const char *weight; /* an expression; 1. At 0 or less the action is left out */
} lam_weight_def;

/* It applies only while some action has weight in it. */
typedef struct lam_personality_situation_def {
    const char *name;
    const lam_weight_def *weights;
    uint32_t weight_count;
    const char *when;       /* always */
    const char *as_long_as; /* `while` in files: what must hold once it has begun; `when` */
    const char *on;         /* news that begins it, for one pick. Only `as_long_as` cuts it short */
    float every;            /* seconds after which it picks again; the table's */
} lam_personality_situation_def;

typedef struct lam_personality_def {
    const lam_named_task *actions;
    uint32_t action_count;
    const lam_personality_situation_def *situations;
    uint32_t situation_count;
    lam_luck luck;
    float every; /* seconds after which it picks again, though the action runs on; never */
    lam_choosing choosing;
} lam_personality_def;

LAM_API lam_task_def lam_personality_use(const lam_personality_def *def);

#endif
