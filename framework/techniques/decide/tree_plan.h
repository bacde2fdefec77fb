/* A behavior tree, compiled.
 *
 * A turn does not walk down from the root. It goes straight to the running leaf, checks that leaf's
 * watches, which are all that the nodes above it would have looked at, and runs it. Only when a
 * watch trips or the leaf ends do those nodes get a say.
 *
 * What runs is recorded in a byte for each node, which keeps its meaning when the tree is edited.
 * The cursor that leads to the leaf is only a hint, and is checked against that byte.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_TREE_PLAN_H
#define LAMINA_TECHNIQUES_DECIDE_TREE_PLAN_H

#include "quantity.h"

#include <lamina/techniques/decide/tree.h>

/* The numbers are stored in saves. */
typedef enum node_phase {
    PHASE_IDLE,
    PHASE_SUCCEEDED, /* these two are remembered for a parallel, random or scored parent */
    PHASE_FAILED,
    PHASE_QUEUED,  /* waiting for its token */
    PHASE_RESTING, /* its next round begins in the next turn */
    PHASE_OPEN,    /* a list, one of whose children runs */
    PHASE_ACTING,  /* a leaf or a parallel node that runs */
} node_phase;

typedef enum node_body {
    BODY_ACTION,
    BODY_CHECK,
    BODY_TEST,
    BODY_LIST,
    BODY_PARALLEL,
} node_body;

typedef enum node_order {
    ORDER_LISTED,
    ORDER_REACTIVE,
    ORDER_RANDOM,
    ORDER_SCORED,
} node_order;

/* How a node might end, as bits. "Idly" is with no action run. */
enum {
    MAY_SUCCEED = 1,
    MAY_SUCCEED_IDLY = 2,
    MAY_FAIL = 4,
    MAY_FAIL_IDLY = 8,
    ANY_SUCCESS = MAY_SUCCEED | MAY_SUCCEED_IDLY,
    ANY_FAILURE = MAY_FAIL | MAY_FAIL_IDLY,
};

typedef enum watch_duty {
    WATCH_GUARD,
    WATCH_TOKEN,
    WATCH_TIMEOUT,
    WATCH_RIVAL, /* an earlier child of a reactive node */
} watch_duty;

/* A quick test that, when it passes, shows that a watch has nothing to do. */
typedef enum watch_glance {
    GLANCE_FLAG,
    GLANCE_RANGE,
    GLANCE_TIMER,
    GLANCE_NONE,
} watch_glance;

typedef struct tree_node tree_node;

typedef struct tree_watch {
    uint8_t glance;
    uint8_t duty;
    bool inside; /* whether a quiet flag is set, or a quiet value in its range */
    bool holds;  /* the watch is also quiet if `condition` gives this */
    uint32_t offset;
    float least;
    float most;
    uint32_t ticks;
    const lam_expression *condition;
    const tree_node *node;
} tree_watch;

/* Nodes of which one leaf runs at a time: those under the root, or a child of a parallel node. */
typedef struct tree_lane {
    uint32_t cursor; /* state: the number of the node that last acted, or 0 */
    uint32_t count;
    const tree_node **nodes; /* by number; the first two are the lane's root */
    const tree_node *owner;  /* the parallel node */
    uint32_t strand;
} tree_lane;

/* A cooldown's stamp from when its node acts until that ends. */
#define ARMED UINT32_MAX

typedef struct tree_timer {
    quantity seconds;
    float tick_seconds;
    uint32_t stamp; /* state: one more than the tick at which it began; 0 if it never has */
} tree_timer;

typedef struct tree_loop {
    quantity rounds;
    uint32_t done; /* state */
} tree_loop;

/* A claim is a task, so that it is released even when an edit takes its node away. */
typedef struct tree_claim {
    const lam_task *task; /* whose plan is the lam_token */
    const lam_expression *bid;
    uint32_t asked; /* state: whether it was made in this turn */
    bool queue;
    const struct tree_claim *next;
} tree_claim;

struct tree_node {
    const tree_watch *watches;
    uint32_t watch_count;
    uint32_t phase; /* state */
    lam_task task;  /* of an action or a test; a parallel node's runs its lanes */

    node_body body;
    node_order order;
    lam_result onward; /* the result of a child after which a list tries the next */
    lam_node_result result;
    const tree_node *parent;
    tree_node *children;
    uint32_t child_count;
    uint32_t successes;
    uint32_t failures;
    uint32_t outcomes;

    tree_lane *lane;
    uint32_t number; /* those within it, in its lane, follow up to `end` */
    uint32_t end;

    const lam_expression *check;
    const lam_expression *when;
    const lam_expression *as_long_as; /* `when`, unless it has one of its own */
    const lam_expression *score;
    const tree_timer *hold; /* it runs from when the guard lapses */
    const tree_timer *cooldown;
    const tree_claim *claim;
    const tree_timer *timeout;
    const tree_loop *repeat;
    const tree_loop *retry;
    quantity weight;
    const char *label;
};

typedef struct tree_plan {
    tree_lane lane;
    const tree_claim *claims;
    tree_node root;
} tree_plan;

/* tree.c */
lam_part_probe lami_node_probe;

/* tree_form.c */
extern const lam_form lami_tree_form;
const char *lami_node_kind_text(lam_node_kind kind);

/* tree_compile.c */
void lami_tree_compile(lam_compiler *compiler, const void *settings, void *plan);

/* tree_decorators.c */
void lami_node_decorate(lam_compiler *compiler, tree_plan *plan, const lam_node_def *def,
                        tree_node *node);
bool lami_timer_is_counting(lam_turn *turn, const tree_timer *timer);
lam_claim lami_claim_ask(lam_turn *turn, const tree_claim *claim);

/* Counts a round that ended, and says whether another is due. */
bool lami_node_goes_again(lam_turn *turn, const tree_node *node, lam_result result);

/* Whether a guard, token or time-out calls for its running node to be halted. */
bool lami_watch_trips(lam_turn *turn, const tree_watch *watch);

/* tree_watch.c. The first needs the node's children done, and the second the whole tree. */
void lami_node_foresee(lam_compiler *compiler, const lam_node_def *def, tree_node *node);
void lami_tree_set_watches(lam_compiler *compiler, tree_plan *plan);

/* The condition that must hold for a node to get anywhere, or NULL. */
const lam_expression *lami_node_gate(const tree_node *node);

/* tree_run.c */
lam_result lami_tree_update(lam_turn *turn, const void *plan);
lam_result lami_parallel_update(lam_turn *turn, const void *parallel);
void lami_tree_stop(lam_turn *turn, const void *plan, lam_result result);

/* tree_choose.c */

/* The next child of a random or scored list, or NULL. */
const tree_node *lami_node_pick(lam_turn *turn, const tree_node *list);

/* Moves the cursors to a node, and tells of the choices that led there. */
void lami_node_arrive(lam_turn *turn, const tree_node *node);

static inline uint8_t *phase_of(const lam_turn *turn, const tree_node *node) {
    return lam_turn_state(turn, node->phase);
}

static inline bool is_live(const lam_turn *turn, const tree_node *node) {
    return *phase_of(turn, node) >= PHASE_QUEUED;
}

static inline uint16_t *cursor_of(const lam_turn *turn, const tree_lane *lane) {
    return lam_turn_state(turn, lane->cursor);
}

static inline uint32_t *stamp_of(const lam_turn *turn, const tree_timer *timer) {
    return lam_turn_state(turn, timer->stamp);
}

static inline bool has_begun(uint32_t stamp) {
    return stamp != 0 && stamp != ARMED;
}

static inline void clear_count(const lam_turn *turn, const tree_loop *loop) {
    if (loop) {
        *(uint16_t *)lam_turn_state(turn, loop->done) = 0;
    }
}

static inline uint32_t declare(lam_compiler *compiler, const char *name, lam_type type) {
    return lam_compiler_state(compiler, name, lam_type_table(type), 1);
}

static inline uint32_t timer_ticks(const tree_timer *timer, float seconds) {
    return timer->seconds.endless ? UINT32_MAX : lam_ticks_in(seconds, timer->tick_seconds);
}

#endif
