/* Taking orders. The tactics and strategy layers do so through a follower, as a game's own layer
 * can. It hears LAM_TOPIC_ORDER and LAM_TOPIC_ROLE, answers on LAM_TOPIC_REPORT, and keeps these
 * facts:
 *
 *     order             a lam_percept of the order's target, so `target: order` works
 *     order.name        the order that it is under, or none
 *     order.role        the role that it was given to
 *     order.urgency     0 to 1
 *     order.number      as its sender counts
 *     order.listening   true while the layer runs; a group passes over a member without it
 *     role              the standing role that its group has given it, or none
 *
 * An agent is under one order at most. The game's replaces a group's, and a group's replaces the
 * game's only if it is more urgent. docs/strategy.md has the whole account.
 */
#ifndef LAMINA_CORE_ORDERS_H
#define LAMINA_CORE_ORDERS_H

#include <lamina/core/decision.h>
#include <lamina/core/standard.h>

/* The chance that an order is refused is (1 - morale / steady) * (1 - urgency), and none at or
 * above `steady`. The dice are thrown once for each order, so one that was accepted is given up
 * only if morale falls. */
typedef struct lam_morale_def {
    const char *level; /* an expression, such as a trait's name; it never refuses */
    float steady;      /* 0.5 */
} lam_morale_def;

LAM_API const lam_form *lam_morale_form(void);

/* The task `report` tells the sender of the agent's order, or else its group, and succeeds. It
 * fails if there is nobody to tell. "done", "failed" and "refused" also end the order. */
typedef struct lam_report_def {
    const char *name;
    const char *amount; /* an expression; 1 */
} lam_report_def;

LAM_API lam_task_def lam_report_use(const lam_report_def *def);

/* ---- For a layer ---- */

typedef struct lam_follower lam_follower;

/* In `declare`. NULL if an earlier layer of the archetype has one; all that follow ignore NULL. */
LAM_API lam_follower *lam_follower_declare(lam_builder *builder, const char *layer);
LAM_API void lam_follower_bind(lam_builder *builder, lam_follower *follower,
                               const lam_morale_def *morale);

/* In `bind`: says that something acts on orders without reading their facts. Where nothing does
 * either, an order from a group gets a warning, as it would be accepted and never end. */
LAM_API void lam_follower_heed(lam_builder *builder);

/* As the layer starts, and ahead of each update's mail. */
LAM_API void lam_follower_refresh(lam_self *self, const lam_follower *follower);

/* For each message, as in lam_decision_turn. A refused or repeated order is no news. */
LAM_API bool lam_follower_hear(lam_self *self, const lam_follower *follower,
                               const lam_message *message, lam_news *news);

/* The order that the agent is under, with no name if none. `taken` grows with each new one. */
typedef struct lam_duty {
    lam_order order;
    uint32_t taken;
    lam_cause cause;
} lam_duty;

LAM_API lam_duty lam_follower_duty(const lam_self *self, const lam_follower *follower);

/* As the task `report`. */
LAM_API bool lam_follower_report(lam_self *self, const lam_follower *follower, const char *name,
                                 float amount);

#endif
