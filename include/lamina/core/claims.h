/* Tokens within a world: the broker that the tactics and strategy layers give their tasks.
 *
 * A token is shared among the members of an agent's group, or of the nearest group above it whose
 * strategy lists that token. Agents in no group share with the rest of their team that have none.
 *
 * A claim is pending until the barrier, where free places go to the highest bids, then to the
 * longest wait, then by agent index. So the thread count changes nothing. A token is never taken
 * from its holder. It is freed when its task ends or is halted, when the holder is removed or
 * leaves the group, and when it goes unclaimed for two of the layer's intervals.
 */
#ifndef LAMINA_CORE_CLAIMS_H
#define LAMINA_CORE_CLAIMS_H

#include <lamina/core/decision.h>

/* ---- Queries. Not for use within a layer's update ---- */

LAM_API bool lam_agent_holds_token(const lam_world *world, lam_agent agent, const char *token);

/* How many of those who share the token with this agent hold it, the agent included. */
LAM_API uint32_t lam_agent_token_holders(const lam_world *world, lam_agent agent,
                                         const char *token);

/* ---- For a layer ---- */

/* A group's fact of this name, a list of lam_token_limit, overrides what tasks say of capacity. */
#define LAM_TOKEN_LIMITS "strategy.tokens"

typedef struct lam_token_limit {
    lam_name name;
    uint32_t capacity;
} lam_token_limit;

LAM_API const lam_table *lam_token_limit_table(void);

/* Call the first from the layer's `attach`, and make the second its `after`. */
LAM_API lam_status lam_claims_attach(lam_world *world);
LAM_API void lam_claims_settle(lam_world *world, void *user);

/* In `bind`: the broker for the layer's lam_decision_turn. */
LAM_API const lam_broker *lam_claims_bind(lam_builder *builder, const char *layer);

#endif
