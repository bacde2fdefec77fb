/* A pool of tokens, for agents that have no world: "only two attack at once".
 *
 *     lam_tokens *pool = lam_tokens_create(&(lam_tokens_def){0}, &error);
 *     lam_decider_update(decider, &(lam_turn){&wolf, state, tick, .holder = wolf.id,
 *                                             .broker = lam_tokens_broker(pool)});
 *
 * A claim is answered at once. One that is refused waits until it is released. A free place is kept
 * for the waiting holder with the highest bid, and among equal bids for the one who came first. A
 * token is never taken from its holder, even if its capacity shrinks. A pool is for one thread.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_TOKENS_H
#define LAMINA_TECHNIQUES_DECIDE_TOKENS_H

#include <lamina/base/archive.h>
#include <lamina/techniques/decide/task.h>

enum {
    LAM_MAX_CLAIMS = 1 << 16 /* in a pool */
};

typedef struct lam_tokens lam_tokens;

typedef struct lam_tokens_def {
    /* That may stand at once, held or waiting; 256. One more fails its turn. A claim takes time in
     * proportion to those that stand, so give each squad a pool of its own. */
    uint32_t claims;
    lam_allocator allocator;
} lam_tokens_def;

/* Makes all of the pool's allocations. `def` may be NULL. */
LAM_API lam_tokens *lam_tokens_create(const lam_tokens_def *def, lam_error *error);
LAM_API void lam_tokens_destroy(lam_tokens *pool);

/* For a turn's `broker`. It lives as long as the pool. */
LAM_API const lam_broker *lam_tokens_broker(lam_tokens *pool);

/* Whether the holder has the token, and how many have. */
LAM_API bool lam_tokens_is_held(const lam_tokens *pool, lam_name token, uint64_t holder);
LAM_API uint32_t lam_tokens_holders(const lam_tokens *pool, lam_name token);

/* Drops every claim of an agent that is gone, or has stopped, without lam_decider_halt(). */
LAM_API void lam_tokens_forget(lam_tokens *pool, uint64_t holder);

/* Hashes, saves or loads the claims. A load that fails leaves the pool empty. */
LAM_API void lam_tokens_transfer(lam_tokens *pool, lam_archive *archive);

#endif
