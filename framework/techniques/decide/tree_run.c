/* Running a tree. enter() goes down into nodes that were not running; resume() picks up at the leaf
 * that was, and climb() carries a result up from there. */
#include "tree_plan.h"

#include <string.h>

typedef struct tree_walk {
    lam_turn *turn;
    /* While an earlier child of a reactive node is tried: the running one, until it is halted. */
    const tree_node *displaced;
} tree_walk;

static lam_result enter(tree_walk *walk, const tree_node *node);
static lam_result resume(lam_turn *turn, const tree_lane *lane);

/* ---- Ending ---- */

static lam_result reported(const tree_node *node, lam_result result) {
    const bool succeeded = result == LAM_RESULT_SUCCEEDED;
    const bool succeeds = node->result == LAM_NODE_AS_IT_IS ? succeeded
                          : node->result == LAM_NODE_INVERT ? !succeeded
                                                            : node->result == LAM_NODE_SUCCEED;
    return succeeds ? LAM_RESULT_SUCCEEDED : LAM_RESULT_FAILED;
}

static void close_node(lam_turn *turn, const tree_node *node) {
    *phase_of(turn, node) = PHASE_IDLE;
    if (node->claim) {
        lam_task_halt(node->claim->task, turn, LAM_RESULT_SUCCEEDED);
    }
    if (node->cooldown && *stamp_of(turn, node->cooldown) == ARMED) {
        *stamp_of(turn, node->cooldown) = turn->tick + 1;
    }
}

static void halt(lam_turn *turn, const tree_node *node, lam_result why);

static void halt_children(lam_turn *turn, const tree_node *node, lam_result why) {
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (is_live(turn, &node->children[i])) {
            halt(turn, &node->children[i], why);
        }
    }
}

static void halt(lam_turn *turn, const tree_node *node, lam_result why) {
    halt_children(turn, node, why);
    if (node->task.kind) {
        lam_task_halt(&node->task, turn, why);
    }
    close_node(turn, node);
}

/* Backs out of nodes in which nothing has acted. Their claims stand, to be answered later. */
static void withdraw(const lam_turn *turn, const tree_node *node) {
    *phase_of(turn, node) = PHASE_IDLE;
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (is_live(turn, &node->children[i])) {
            withdraw(turn, &node->children[i]);
        }
    }
}

static void halt_displaced(tree_walk *walk) {
    const tree_node *node = walk->displaced;
    if (node) {
        const bool by_selector = node->parent->onward == LAM_RESULT_FAILED;
        walk->displaced = NULL;
        halt(walk->turn, node, by_selector ? LAM_RESULT_PREEMPTED : LAM_RESULT_ABANDONED);
    }
}

/* ---- Going down ---- */

/* The point of no return: the node is about to act, or to take up the rest of the turn. */
static void commit(tree_walk *walk, const tree_node *node) {
    halt_displaced(walk);
    lami_node_arrive(walk->turn, node);
}

static lam_result act(tree_walk *walk, const tree_node *node) {
    lam_turn *turn = walk->turn;
    if (turn->failed) {
        return LAM_RESULT_FAILED;
    }
    commit(walk, node);
    for (const tree_node *above = node; above; above = above->parent) {
        if (above->cooldown) {
            *stamp_of(turn, above->cooldown) = ARMED;
        }
    }
    return lam_task_run(&node->task, turn);
}

/* Carries on with a list whose `child` has just given `result`; from the start if that is NULL. */
static lam_result run_list(tree_walk *walk, const tree_node *list, const tree_node *child,
                           lam_result result) {
    while (result == list->onward) {
        if (list->order == ORDER_LISTED || list->order == ORDER_REACTIVE) {
            child = child ? child + 1 : list->children;
            child = child < list->children + list->child_count ? child : NULL;
        } else {
            if (child) {
                *phase_of(walk->turn, child) = PHASE_FAILED;
            }
            child = lami_node_pick(walk->turn, list);
        }
        if (!child) {
            break;
        }
        result = enter(walk, child);
    }
    return result;
}

static lam_result verdict(const tree_node *parallel, uint32_t successes, uint32_t failures) {
    if (successes >= parallel->successes) {
        return LAM_RESULT_SUCCEEDED;
    }
    return failures >= parallel->failures ? LAM_RESULT_FAILED : LAM_RESULT_RUNNING;
}

static lam_result run_parallel(tree_walk *walk, const tree_node *node) {
    lam_turn *turn = walk->turn;
    uint32_t successes = 0;
    uint32_t failures = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        successes += *phase_of(turn, &node->children[i]) == PHASE_SUCCEEDED;
        failures += *phase_of(turn, &node->children[i]) == PHASE_FAILED;
    }
    lam_result result = verdict(node, successes, failures);
    for (uint32_t i = 0; i < node->child_count && result == LAM_RESULT_RUNNING; i++) {
        const tree_node *child = &node->children[i];
        uint8_t *phase = phase_of(turn, child);
        if (*phase == PHASE_SUCCEEDED || *phase == PHASE_FAILED) {
            continue;
        }
        const uint64_t outer = lam_strand_enter(turn, child->lane->strand);
        const lam_result own =
            *phase == PHASE_IDLE ? enter(walk, child) : resume(turn, child->lane);
        lam_strand_leave(turn, child->lane->strand, outer);
        if (own != LAM_RESULT_RUNNING) {
            *phase = own == LAM_RESULT_SUCCEEDED ? PHASE_SUCCEEDED : PHASE_FAILED;
            successes += own == LAM_RESULT_SUCCEEDED;
            failures += own != LAM_RESULT_SUCCEEDED;
            result = verdict(node, successes, failures);
        }
    }
    if (result != LAM_RESULT_RUNNING) {
        halt_children(turn, node, LAM_RESULT_ABANDONED);
    }
    return result;
}

lam_result lami_parallel_update(lam_turn *turn, const void *parallel) {
    return run_parallel(&(tree_walk){turn}, parallel);
}

static lam_result begin_round(tree_walk *walk, const tree_node *node) {
    lam_turn *turn = walk->turn;
    *phase_of(turn, node) = node->body == BODY_LIST ? PHASE_OPEN : PHASE_ACTING;
    if (node->body == BODY_ACTION) {
        return act(walk, node);
    }
    if (node->body == BODY_CHECK) {
        return lam_turn_holds(turn, node->check) ? LAM_RESULT_SUCCEEDED : LAM_RESULT_FAILED;
    }
    if (node->body == BODY_TEST) {
        const lam_result result = lam_task_run_once(&node->task, turn);
        return result == LAM_RESULT_SUCCEEDED ? result : LAM_RESULT_FAILED;
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        *phase_of(turn, &node->children[i]) = PHASE_IDLE;
        if (node->body == BODY_PARALLEL) {
            lam_strand_begin(turn, node->children[i].lane->strand);
        }
    }
    return node->body == BODY_LIST ? run_list(walk, node, NULL, node->onward)
                                   : run_parallel(walk, node);
}

static lam_result finish(lam_turn *turn, const tree_node *node, lam_result result) {
    close_node(turn, node);
    return reported(node, result);
}

/* If the round ends at once, the next waits for the next turn. So no loop can hang a turn. */
static lam_result run_round(tree_walk *walk, const tree_node *node) {
    const lam_result result = begin_round(walk, node);
    if (result == LAM_RESULT_RUNNING) {
        return result;
    }
    if (!lami_node_goes_again(walk->turn, node, result)) {
        return finish(walk->turn, node, result);
    }
    *phase_of(walk->turn, node) = PHASE_RESTING;
    commit(walk, node);
    return LAM_RESULT_RUNNING;
}

/* From the token on, which is where a queued node picks up. */
static lam_result admit(tree_walk *walk, const tree_node *node) {
    lam_turn *turn = walk->turn;
    const lam_claim answer = node->claim ? lami_claim_ask(turn, node->claim) : LAM_CLAIM_GRANTED;
    if (answer == LAM_CLAIM_GRANTED) {
        if (node->timeout) {
            *stamp_of(turn, node->timeout) = turn->tick + 1;
        }
        clear_count(turn, node->repeat);
        clear_count(turn, node->retry);
        return run_round(walk, node);
    }
    if (answer == LAM_CLAIM_REFUSED && !node->claim->queue) {
        *phase_of(turn, node) = PHASE_IDLE;
        return reported(node, LAM_RESULT_FAILED);
    }
    *phase_of(turn, node) = PHASE_QUEUED;
    if (node->claim->queue) {
        commit(walk, node);
    }
    return LAM_RESULT_RUNNING;
}

static lam_result enter(tree_walk *walk, const tree_node *node) {
    if (!lam_turn_holds(walk->turn, node->when) ||
        (node->cooldown && lami_timer_is_counting(walk->turn, node->cooldown))) {
        return reported(node, LAM_RESULT_FAILED);
    }
    if (node->hold) {
        *stamp_of(walk->turn, node->hold) = 0;
    }
    return admit(walk, node);
}

/* ---- Coming back up ---- */

/* For a round that began in an earlier turn, so that the next may follow at once. */
static lam_result end_round(tree_walk *walk, const tree_node *node, lam_result result) {
    return lami_node_goes_again(walk->turn, node, result) ? run_round(walk, node)
                                                          : finish(walk->turn, node, result);
}

/* Given what a node reported, returns what its lane does. */
static lam_result climb(tree_walk *walk, const tree_node *node, lam_result result) {
    while (result != LAM_RESULT_RUNNING && node->number > 1) {
        result = run_list(walk, node->parent, node, result);
        node = node->parent;
        if (result != LAM_RESULT_RUNNING) {
            result = end_round(walk, node, result);
        }
    }
    return result;
}

/* Tries an earlier child while the later one, in which `place` lies, still runs. */
static bool rival_takes_over(tree_walk *walk, const tree_node *rival, const tree_node *place,
                             lam_result *result) {
    while (place->parent != rival->parent) {
        place = place->parent;
    }
    walk->displaced = place;
    *result = enter(walk, rival);
    if (walk->displaced && *result == LAM_RESULT_RUNNING) {
        /* It only awaits the answer to a claim, which is no reason to halt anything. */
        withdraw(walk->turn, rival);
        return false;
    }
    if (walk->displaced && *result == rival->parent->onward) {
        return false;
    }
    halt_displaced(walk);
    return true;
}

/* Returns true, with the lane's result, if what ran at `place` has been halted. */
static bool attend(lam_turn *turn, const tree_watch *watch, const tree_node *place,
                   lam_result *result) {
    tree_walk walk = {turn};
    if (watch->duty == WATCH_RIVAL) {
        if (!rival_takes_over(&walk, watch->node, place, result)) {
            return false;
        }
    } else if (lami_watch_trips(turn, watch)) {
        const bool late = watch->duty == WATCH_TIMEOUT;
        halt(turn, watch->node, late ? LAM_RESULT_TIMED_OUT : LAM_RESULT_ABANDONED);
        *result = reported(watch->node, LAM_RESULT_FAILED);
    } else {
        return false;
    }
    *result = climb(&walk, watch->node, *result);
    return true;
}

/* ---- Picking up where the last turn left off ---- */

static inline bool is_quiet(const lam_turn *turn, const tree_watch *watch) {
    if (watch->glance == GLANCE_FLAG) {
        return (((const uint8_t *)turn->facts)[watch->offset] != 0) == watch->inside;
    }
    if (watch->glance == GLANCE_RANGE) {
        float value;
        memcpy(&value, (const uint8_t *)turn->facts + watch->offset, sizeof value);
        return ((value >= watch->least) & (value <= watch->most)) == watch->inside;
    }
    if (watch->glance == GLANCE_TIMER) {
        const uint32_t stamp = *(const uint32_t *)lam_turn_state(turn, watch->offset);
        return has_begun(stamp) && turn->tick + 1 - stamp < watch->ticks;
    }
    return false;
}

static lam_result leaf_ended(lam_turn *turn, const tree_node *node, lam_result result) {
    tree_walk walk = {turn};
    return climb(&walk, node, end_round(&walk, node, result));
}

/* Sees to the watches from `first` on, and then to the node itself. */
static lam_result carry_on(lam_turn *turn, const tree_node *node, uint32_t first) {
    lam_result result = LAM_RESULT_RUNNING;
    for (uint32_t i = first; i < node->watch_count; i++) {
        const tree_watch *watch = &node->watches[i];
        const bool quiet = is_quiet(turn, watch) ||
                           (watch->condition &&
                            lam_expression_holds(watch->condition, turn->facts) == watch->holds);
        if (!quiet && attend(turn, watch, node, &result)) {
            return result;
        }
    }
    const uint8_t phase = *phase_of(turn, node);
    if (phase == PHASE_ACTING && node->task.update) {
        result = lam_task_run(&node->task, turn);
        return result == LAM_RESULT_RUNNING ? result : leaf_ended(turn, node, result);
    }
    /* An open list gets here if an edit took its running child away. It starts again. */
    tree_walk walk = {turn};
    return climb(&walk, node, phase == PHASE_QUEUED ? admit(&walk, node) : run_round(&walk, node));
}

/* Finds the place without the cursor. */
static lam_result search(lam_turn *turn, const tree_lane *lane) {
    const tree_node *node = lane->nodes[0];
    if (!is_live(turn, node)) {
        return enter(&(tree_walk){turn}, node);
    }
    for (uint32_t i = 0; node->body == BODY_LIST && i < node->child_count;) {
        if (is_live(turn, &node->children[i++])) {
            node = &node->children[i - 1];
            i = 0;
        }
    }
    if (*phase_of(turn, node) == PHASE_ACTING && node->body == BODY_ACTION) {
        *cursor_of(turn, lane) = (uint16_t)node->number;
    }
    return carry_on(turn, node, 0);
}

/* Nearly every turn goes through here and no further. */
static inline lam_result resume(lam_turn *turn, const tree_lane *lane) {
    const uint32_t cursor = *cursor_of(turn, lane);
    const tree_node *node = lane->nodes[cursor < lane->count ? cursor : 0];
    if (*phase_of(turn, node) != PHASE_ACTING || !node->task.update) {
        return search(turn, lane);
    }
    for (uint32_t i = 0; i < node->watch_count; i++) {
        if (!is_quiet(turn, &node->watches[i])) {
            return carry_on(turn, node, i);
        }
    }
    const lam_result result = lam_task_run(&node->task, turn);
    return result == LAM_RESULT_RUNNING ? result : leaf_ended(turn, node, result);
}

/* A claim stands for as long as it is made in every turn, so that one who is refused keeps a place
 * in the queue. */
static void release_unasked(lam_turn *turn, const tree_plan *tree) {
    for (const tree_claim *claim = tree->claims; claim; claim = claim->next) {
        uint8_t *asked = lam_turn_state(turn, claim->asked);
        if (!*asked) {
            lam_task_halt(claim->task, turn, LAM_RESULT_ABANDONED);
        }
        *asked = false;
    }
}

lam_result lami_tree_update(lam_turn *turn, const void *plan) {
    const tree_plan *tree = plan;
    const lam_result result = resume(turn, &tree->lane);
    if (tree->claims) {
        release_unasked(turn, tree);
    }
    return result;
}

void lami_tree_stop(lam_turn *turn, const void *plan, lam_result result) {
    const tree_plan *tree = plan;
    if (is_live(turn, &tree->root)) {
        halt(turn, &tree->root, result);
        *cursor_of(turn, &tree->lane) = 0;
    }
    release_unasked(turn, tree);
}
