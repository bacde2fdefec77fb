/* Game search as a task, for a decider or a layer. Each game is a kind of task of its own:
 *
 *     static const lam_search_player nim_player = {&nim};
 *     const lam_task_kind kind = lam_search_kind("nim", &nim_player);
 *     lam_task_register(world, &kind);
 *
 *     tactics:
 *       facts: {take: 0}
 *       do: {nim: {position: {stones: pile}, move: take, budget: 200}}
 *
 * It searches a little in each turn, and succeeds once it has a move. It fails if there is none to
 * make, and begins afresh if the position changes. The whole search lies in the agent's state, so
 * it is saved with that, and agents may search on several threads. See docs/search.md.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_SEARCH_TASK_H
#define LAMINA_TECHNIQUES_DECIDE_SEARCH_TASK_H

#include <lamina/techniques/decide/compiler.h>
#include <lamina/techniques/decide/leaves.h>
#include <lamina/techniques/decide/search.h>

/* How an agent sits at a game. Both callbacks are optional, and get the game's `user`. */
typedef struct lam_search_player {
    const lam_search_game *game;

    /* Fills in the zeroed position, in every turn. False fails the task, as when it is not the
     * agent's move. In a layer, lam_turn_self() gives the agent. */
    bool (*observe)(void *user, lam_turn *turn, void *position);

    /* Gets the answer, just before the task succeeds. */
    void (*answer)(void *user, lam_turn *turn, const lam_search_result *result);
} lam_search_player;

typedef struct lam_search_task_def {
    /* Numbers in the position, by their paths in its table. They are set after `observe`. */
    const lam_assignment *position;
    uint32_t position_count;
    const char *move;  /* a variable that gets the move's id; none */
    const char *score; /* and one that gets its score, which is the first side's; none */
    uint32_t depth;    /* 8 */
    uint32_t budget;   /* steps in a turn; 1,000 */
    uint32_t limit;    /* steps in all, after which it takes the best move so far; none */
    uint32_t cache;    /* positions, rounded up to a power of two; 256 */
    bool exact;        /* as in lam_search_request */
} lam_search_task_def;

/* The name, the player and its game must outlive all that is compiled with the kind. From C, the
 * task is `(lam_task_def){&kind, &def}`. Set `serial` if a callback is not safe on threads. */
LAM_API lam_task_kind lam_search_kind(const char *name, const lam_search_player *player);

#endif
