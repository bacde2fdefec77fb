/* Sharing effort among goals: each gets a share of a budget by its weight, and saves it up until it
 * can pay for what it wants, so that cheap purchases never starve a dear one. It needs no world and
 * allocates nothing.
 *
 *     lam_effort_goal goals[] = {{3, .price = 50}, {1, .price = 400}};   // kept from call to call
 *     lam_effort_fund(goals, 2, gold, &error);
 *     for (uint32_t next; (next = lam_effort_next(goals, 2)) != 0;) {
 *         gold -= buy(next);
 *         goals[next - 1].credit -= goals[next - 1].price;
 *     }
 *
 * With several currencies, add them up at a rate of exchange, or keep a list of goals for each.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_EFFORT_H
#define LAMINA_TECHNIQUES_DECIDE_EFFORT_H

#include <lamina/techniques/decide/task.h>

enum {
    LAM_MAX_EFFORT_GOALS = 32
};

/* No number may be negative, NaN or infinite. */
typedef struct lam_effort_goal {
    float weight; /* on any scale, such as a fuzzy state's degree */
    float least;  /* its share's floor, from 0 to 1, whatever its weight */
    float most;   /* and its cap; 1 */
    float price;  /* of what it would buy next; 0 if it wants nothing */
    /* The most credit that it may hold, though always its price. By default there is no limit while
     * it has a price, and it holds none while it has not. */
    float limit;
    float credit; /* what it has saved. Take off what it spends */
    float share;  /* a result */
} lam_effort_goal;

/* For hashing and saving. */
LAM_API const lam_table *lam_effort_goal_table(void);

/* Sets each `share`: in proportion to weight, but within its floor and cap. They add up to 1 unless
 * every goal is at its cap or has no weight. Floors that add up to more are scaled down. After a
 * failure nothing has changed. */
LAM_API lam_status lam_effort_share(lam_effort_goal *goals, uint32_t count, lam_error *error);

/* The same, and then squares the credits with `funds`, which is all that is in hand. What is no
 * goal's yet is dealt by share, and what a goal has no room for goes to the others that have a
 * share. If there is less than the credits add up to, they all shrink alike. */
LAM_API lam_status lam_effort_fund(lam_effort_goal *goals, uint32_t count, float funds,
                                   lam_error *error);

/* Of the goals whose credit covers their price, the one with the greatest share, from 1; or 0. */
LAM_API uint32_t lam_effort_next(const lam_effort_goal *goals, uint32_t count);

/* ---- As the task `effort`, which never ends ----
 *
 *     effort:
 *       funds: gold
 *       goals:
 *         farms: {weight: urge.farm, least: 0.2, price: 50, do: sow, publish: effort.farms}
 *         keep: {weight: urge.hide, price: 400, do: build_keep}
 */

/* The texts but for `name` and the facts are expressions. A value below 0 counts as 0. */
typedef struct lam_effort_goal_def {
    const char *name;
    const char *weight; /* 1 */
    const char *least;
    const char *most;
    const char *price;
    const char *limit;
    /* `do` in files. With a `price` it starts once the credit covers that, and the price is taken
     * off as the funds fall or as it succeeds. With none it runs while the goal has a share, with
     * the turn's `degree` scaled by that. */
    lam_task_def task;
    const char *publish; /* a fact that gets its share; none */
    const char *credit;  /* and one that gets its credit; none */
} lam_effort_goal_def;

typedef struct lam_effort_def {
    const lam_effort_goal_def *goals;
    uint32_t goal_count;
    const char *funds; /* an expression: what is in hand. Needed if any goal has a price */
} lam_effort_def;

LAM_API lam_task_def lam_effort_use(const lam_effort_def *def);

#endif
