/* For a layer that acts on a condition: which part of it, and so which cause, to give as the
 * reason.
 *
 *     lam_reason reason = {"began", "flee", .kind = LAM_REASON_BEGAN};
 *     lam_self_ground(self, plan->when, (lam_cause){0}, &reason);
 *     state->cause = lam_self_because(self, &reason);
 */
#ifndef LAMINA_CORE_GROUNDS_H
#define LAMINA_CORE_GROUNDS_H

#include <lamina/core/self.h>

/* Only the clauses that settle the expression count (techniques/decide/clauses.h). Of those it
 * takes the first there is of:
 *
 *  1. one that reads a fact whose cause is `kept`, so that a reason stands for as long as it holds;
 *  2. one that reads the name of the order in force, so that a chain goes on to who gave it;
 *  3. a flag, name or percept that has changed since the layer last ran;
 *  4. the comparison of changing numbers that is nearest to its bound;
 *  5. the one that changed last.
 *
 * The cause of its fact, if any, becomes the reason's `parent`. Where the reason has none yet, the
 * clause becomes its `detail`, and the number compared its `measure` and `value`. Without tracing,
 * or with no expression, it does nothing. */
LAM_API void lam_self_ground(const lam_self *self, const lam_expression *expression, lam_cause kept,
                             lam_reason *reason);

/* As lam_self_explain(), for the layer's own fact that holds a byte, such as a lam_variable's. */
LAM_API void lam_self_explain_at(lam_self *self, uint32_t offset);

#endif
