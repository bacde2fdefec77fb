/* Looking ahead in a layer's `update`. Staggered turns touch memory too sparsely for the processor
 * to guess what comes next, so a layer that waits for memory can fetch it a few turns early:
 *
 *     lam_ahead ahead = {0};
 *     lam_self_look_ahead(self, &ahead);
 *     while (lam_self_next(self)) {
 *         if (lam_self_look_ahead(self, &ahead)) {
 *             lam_prefetch(ahead.state + plan->notes.offset, sizeof(notes));
 *         }
 *         ...
 *     }
 *
 * It is only a hint. How far it sees depends on the thread count, so no result may depend on it.
 */
#ifndef LAMINA_CORE_AHEAD_H
#define LAMINA_CORE_AHEAD_H

#include <lamina/core/self.h>

/* What the lam_self of an agent's turn will hold. */
typedef struct lam_ahead {
    const lam_body *body;
    const uint8_t *facts;
    const uint8_t *state;
    uint32_t progress; /* private; 0 to begin */
} lam_ahead;

/* Moves on to the next agent that seems to have a turn in this update, beyond both the current one
 * and the last that was looked at. False if there is none, and then only `progress` changes. */
LAM_API bool lam_self_look_ahead(const lam_self *self, lam_ahead *ahead);

#endif
