/* Looking ahead in a layer's `update`. The world fetches an agent's body, facts and state into the
 * cache some turns early. A layer that goes on from those to other memory can fetch that too:
 *
 *     while (lam_self_next(self)) {
 *         lam_ahead next;
 *         if (lam_self_look_ahead(self, 2, &next)) {
 *             const errand *coming = (const void *)(next.state + plan->errand.offset);
 *             lam_prefetch(&shops[coming->shop], sizeof *shops);
 *         }
 *         ...
 *     }
 *
 * It is only a hint. What it sees depends on the thread count, so no result may depend on it.
 */
#ifndef LAMINA_CORE_AHEAD_H
#define LAMINA_CORE_AHEAD_H

#include <lamina/core/self.h>

/* What the lam_self of an agent's turn will hold. */
typedef struct lam_ahead {
    const lam_body *body;
    const uint8_t *facts;
    const uint8_t *state;
} lam_ahead;

/* The agent whose turn is likely to come so many after the current one, from 1. False near the end
 * of the update, and beyond a few turns. */
LAM_API bool lam_self_look_ahead(const lam_self *self, uint32_t turns, lam_ahead *ahead);

#endif
